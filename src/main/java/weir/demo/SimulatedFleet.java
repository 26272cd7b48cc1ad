package weir.demo;

import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The devices of fleet.yaml, and what goes wrong with them. What they send depends only on the time.
 *
 * @param start the second, since 1970, from which on things go wrong
 */
record SimulatedFleet(long start, FleetListener listener) {
    /** The mishaps come round again after this many seconds. */
    static final int ROUND = 120;

    /** Far enough back that its window has been sent: a window and its grace are 12 seconds. */
    static final int LATENESS = 13;

    private static final List<String> ROOMS = List.of("cold-store", "greenhouse", "workshop");
    private static final int OFFLINE_FROM = 16;
    private static final int OFFLINE_UNTIL = 41;
    private static final int RESET_DELAY = 4;

    /** The attic's last reading is so many seconds before the start. */
    static final int ATTIC_SILENT = 241;

    /** The cold store sends one warm reading, and those that follow it are held up. */
    private static final int SPIKE = 55;

    private static final int HELD_UP_UNTIL = 67;
    private static final int DOOR_OPEN_FROM = 92;
    private static final int DOOR_OPEN_UNTIL = 106;
    private static final int METRES_A_SECOND = 15;

    interface FleetListener {
        void message(String topic, String key, String value);

        void mishap(String story);
    }

    /** Sends what reaches the broker in that second. */
    void play(long second) {
        int step = stepAt(second);
        long ago = start - second;
        for (String room : ROOMS) {
            boolean offline = room.equals("greenhouse") && step >= OFFLINE_FROM && step <= OFFLINE_UNTIL;
            boolean withoutPower = room.equals("cold-store") && ago > 330 && ago <= 385;
            boolean heldUp = room.equals("cold-store") && step > SPIKE && step <= HELD_UP_UNTIL;
            if (!offline && !withoutPower && !heldUp) {
                climate(room, second);
            }
        }
        past(ago, second);
        mishaps(step, second);
        if (second % 2 == 0) {
            send("totalizers", "line", "filler-1", second, "\"bottles\":" + 5 * ((second - RESET_DELAY) % 60));
            truck(second);
        }
        if (second % 10 == 0) {
            send("meters", "meter", "hall", second - 10, "\"wh\":" + (50 + noise(second, 9)));
            if ((step < 50 || step >= 70) && (ago <= 200 || ago > 240)) {
                send("meters", "meter", "pumps", second - 10, "\"wh\":" + (20 + noise(second + 1, 5)));
            }
        }
        if (second % 5 == 0) {
            probe("truck-7", second, 3900 - second % 1800 * 2);
            probe("generator", second, 3700 - second % 3600);
        }
    }

    /** The second of the round; -1 before the start. */
    private int stepAt(long second) {
        return second < start ? -1 : (int) ((second - start) % ROUND);
    }

    /** It drives for the first minute of every two on the clock, but for six seconds at a red light. */
    private void truck(long second) {
        long into = second % ROUND;
        long driven = Math.min(into, 24) + Math.max(0, Math.min(into, 60) - 30);
        boolean moves = into < 24 || (into >= 30 && into < 60);
        long odometer = METRES_A_SECOND * (54 * (second / ROUND - start / ROUND) + driven) + 1_200_000;
        send("trackers", "vehicle", "truck-7", second, "\"speed\":" + (moves ? 54 : 0) + ",\"odometer_m\":" + odometer);
    }

    /** What went wrong before the start, so that the console has it to show at once. */
    private void past(long ago, long second) {
        if (ago >= ATTIC_SILENT) {
            room("attic", second, "\"temperature\":" + (30 + noise(second, 5) / 4.0));
        }
        if (ago == 150 || ago == 460) {
            room("cold-store", second - 2 * LATENESS, "\"temperature\":9.5");
        }
    }

    private void mishaps(int step, long second) {
        switch (step) {
            case 3 -> {
                listener.mishap("A reading of cold-store arrives " + LATENESS + " seconds late: its door stood open.");
                room("cold-store", second - LATENESS, "\"temperature\":15.0");
            }
            case 10 -> {
                listener.mishap("workshop sends three bad messages. They become dead letters, and spoil nothing.");
                listener.message("telemetry", "workshop", "{\"device\":\"workshop\",\"temperatu");
                listener.message(
                        "telemetry", "workshop", "{\"device\":\"workshop\",\"ts\":\"soon\",\"temperature\":19.5}");
                room("workshop", second, "\"temperature\":\"E04\"");
            }
            case OFFLINE_FROM ->
                listener.mishap(
                        "greenhouse goes offline. Its last window is sent all the same, and 15 seconds later a silence opens.");
            case OFFLINE_UNTIL -> {
                listener.mishap(
                        "greenhouse is back with its backlog. Each reading counts in its own window, and the silence is withdrawn.");
                for (long past = second - (OFFLINE_UNTIL - OFFLINE_FROM); past <= second; past++) {
                    climate("greenhouse", past);
                }
            }
            case 50 -> listener.mishap("The meter pumps loses 20 seconds of readings. Watch \"covered\" in its rows.");
            case SPIKE ->
                listener.mishap(
                        "cold-store reports 12 degrees, and then its link fails. The wall clock raises an alarm.");
            case HELD_UP_UNTIL -> {
                listener.mishap(
                        "The late readings of cold-store show that it was warm for one second. The alarm is withdrawn.");
                for (long past = second - (HELD_UP_UNTIL - SPIKE) + 1; past <= second; past++) {
                    climate("cold-store", past);
                }
            }
            case DOOR_OPEN_FROM ->
                listener.mishap("The door of cold-store stands open for 14 seconds. This alarm is real.");
            case 75 ->
                listener.mishap("filler-1 resets " + RESET_DELAY
                        + " seconds after each minute. Its cycles follow, so each has its 290 bottles.");
            default -> {}
        }
    }

    private void climate(String room, long second) {
        int which = ROOMS.indexOf(room);
        // Quarters of a degree, so that means have few digits.
        long quarters = List.of(16, 104, 78).get(which)
                + Math.round(6 * Math.sin(second / 40.0 + which))
                + noise(second + which, 7);
        int step = stepAt(second);
        boolean warm =
                room.equals("cold-store") && (step == SPIKE || (step >= DOOR_OPEN_FROM && step < DOOR_OPEN_UNTIL));
        room(room, second, "\"temperature\":" + (warm ? 12.0 : quarters / 4.0));
        if (second % 5 == which) {
            room(room, second, "\"humidity\":" + (80 - 15 * which + Math.round(4 * Math.cos(second / 70.0))));
        }
        if (second % 30 == which) {
            room(room, second, "\"pressure\":" + (1012 + Math.round(3 * Math.sin(second / 300.0))));
        }
    }

    private void room(String room, long second, String reading) {
        send("telemetry", "device", room, second, reading);
    }

    private void probe(String device, long second, long level) {
        String reading = "\"sensor_name\":\"lls_1\",\"value\":" + (level + noise(second, 20));
        send("probes", "device_id", device, second, reading);
    }

    private void send(String topic, String keyField, String key, long second, String fields) {
        String keyAndTime = "\"" + keyField + "\":\"" + key + "\",\"ts\":\"" + Instant.ofEpochSecond(second) + "\"";
        listener.message(topic, key, "{" + keyAndTime + "," + fields + "}");
    }

    private static int noise(long seed, int bound) {
        return new SplittableRandom(seed).nextInt(bound);
    }
}
