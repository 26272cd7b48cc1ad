package weir.faults;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** What befalls a {@link Site}. */
enum Fault {
    KILL,
    RESTART,
    JOIN,
    LEAVE,
    PAUSE,
    DELETE_STATE,
    RESTART_BROKER,
    MOVE_LEADERS,
    LOSE_INPUT,
    RECREATE_INPUT,
    BACKFILL_TOPIC,
    BACKFILL_FILE,
    CHANGE_CONFIG;

    /** The others change what a backfill reads or must match, so that its result would not be known. */
    boolean mayStrikeDuringBackfill() {
        return switch (this) {
            case KILL, RESTART, JOIN, LEAVE, PAUSE, DELETE_STATE, RESTART_BROKER, MOVE_LEADERS -> true;
            case LOSE_INPUT, RECREATE_INPUT, BACKFILL_TOPIC, BACKFILL_FILE, CHANGE_CONFIG -> false;
        };
    }

    /**
     * Each once. One instance joins before one leaves, so that there are always two or three.
     * {@code -Dweir.fault=BACKFILL_FILE,KILL} gives the round instead.
     */
    static List<Fault> round(Random random) {
        List<Fault> faults = new ArrayList<>(List.of(values()));
        Collections.shuffle(faults, random);
        if (faults.indexOf(LEAVE) < faults.indexOf(JOIN)) {
            Collections.swap(faults, faults.indexOf(LEAVE), faults.indexOf(JOIN));
        }
        String chosen = System.getProperty("weir.fault");
        return chosen == null
                ? faults
                : Arrays.stream(chosen.split(",")).map(Fault::valueOf).toList();
    }
}
