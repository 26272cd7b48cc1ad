package weir.faults;

import java.util.ArrayList;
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
    RESTART_BROKER;

    /** Each once. One instance joins before one leaves, so that there are always two or three. {@code -Dweir.fault=KILL} picks one kind. */
    static List<Fault> round(Random random) {
        List<Fault> faults = new ArrayList<>(List.of(values()));
        Collections.shuffle(faults, random);
        if (faults.indexOf(LEAVE) < faults.indexOf(JOIN)) {
            Collections.swap(faults, faults.indexOf(LEAVE), faults.indexOf(JOIN));
        }
        String only = System.getProperty("weir.fault");
        return only == null ? faults : List.of(valueOf(only));
    }
}
