package weir.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.stream.Collectors;

/** An endless, seeded stream of messages from a few devices: out of order, mostly unkeyed, and some of them bad. */
final class Traffic {
    static final int PARTITIONS = 3;
    static final Instant START = Instant.parse("2020-07-01T00:00:00Z");
    static final Duration LONGEST_DELAY = Duration.ofMinutes(20);

    private static final int DEVICES = 12;
    private static final int STEP_SECONDS = 5;
    private static final int MESSAGES_IN_DELAY = (int) LONGEST_DELAY.toSeconds() / STEP_SECONDS * DEVICES;
    private static final int STEPS_IN_CYCLE = 30 * 60 / STEP_SECONDS;

    /**
     * @param key null, or the device; a message with a key has no partition of its own choice
     * @param rejections the reason for each pipeline that must write a dead letter
     * @param units what it adds to the totals; 0 if it does not count
     */
    record Sent(
            String device,
            String key,
            Integer partition,
            Instant time,
            String text,
            Map<String, String> rejections,
            int units) {
        boolean counts() {
            return units > 0;
        }
    }

    private record Delayed(long until, long serial, Sent message) {}

    private final Random random;
    private final long[] counters = new long[DEVICES];
    private final PriorityQueue<Delayed> underWay =
            new PriorityQueue<>(Comparator.comparingLong(Delayed::until).thenComparingLong(Delayed::serial));
    private long serial;
    private boolean idle;

    Traffic(long seed) {
        random = new Random(seed);
    }

    static String lines(List<Sent> messages) {
        return messages.stream().map(Sent::text).collect(Collectors.joining("\n"));
    }

    /** The devices' clock. No message so far is later. */
    Instant now() {
        return START.plusSeconds(serial / DEVICES * STEP_SECONDS);
    }

    /** From now on the devices make so few units that their runs end. */
    void idle() {
        idle = true;
    }

    Sent next() {
        while (underWay.isEmpty() || underWay.peek().until > serial) {
            // One in ten is late.
            long delay = random.nextInt(10) == 0 ? random.nextInt(MESSAGES_IN_DELAY) : 0;
            underWay.add(new Delayed(serial + delay, serial, message((int) (serial % DEVICES), serial / DEVICES)));
            serial++;
        }
        return underWay.remove().message;
    }

    /** No two of a device have the same time, since equal times in different partitions have no order in a file. */
    private Sent message(int device, long step) {
        boolean restarts = (step + device - DEVICES / 2) % STEPS_IN_CYCLE == 0;
        counters[device] = restarts ? 0 : counters[device] + 5 + random.nextInt(10);
        int units = idle ? 1 : 1 + random.nextInt(1000);
        String id = "\"id\":\"d" + device + "\"";
        String time = "\"ts\":\"" + now() + "\"";
        String values = "\"units\":" + units + ",\"counter\":" + (random.nextInt(200) == 0 ? 0 : counters[device]);
        String slow = random.nextInt(4) > 0
                ? "\"temperature\":" + random.nextInt(120) / 4.0
                : "\"mode\":\"m" + random.nextInt(5) + "\"";
        return switch (random.nextInt(100)) {
            case 0 -> sent(device, object(id, time).replace('}', ','), everywhere("malformed"), 0);
            case 1 -> sent(device, object(time, values), everywhere("no_key"), 0);
            case 2 -> sent(device, object(id, values), everywhere("no_time"), 0);
            case 3 -> sent(device, object(id, "\"ts\":\"soon\"", values), everywhere("bad_time"), 0);
            case 4 ->
                sent(
                        device,
                        object(id, time, values, "\"temperature\":\"warm\""),
                        Map.of("minutes", "bad_value"),
                        units);
            default -> sent(device, object(id, time, values, slow), Map.of(), units);
        };
    }

    private Sent sent(int device, String text, Map<String, String> rejections, int units) {
        return random.nextInt(4) == 0
                ? new Sent("d" + device, "d" + device, null, now(), text, rejections, units)
                : new Sent("d" + device, null, random.nextInt(PARTITIONS), now(), text, rejections, units);
    }

    private static String object(String... members) {
        return "{" + String.join(",", List.of(members)) + "}";
    }

    private static Map<String, String> everywhere(String reason) {
        return Configs.READING_THE_INPUT.stream().collect(Collectors.toMap(name -> name, name -> reason));
    }
}
