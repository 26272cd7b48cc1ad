package weir.faults;

import java.util.Locale;

/** How a process is ended: with SIGKILL or with SIGTERM. */
enum Ending {
    KILLED,
    STOPPED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
