package weir.time;

import java.time.ZoneId;

/**
 * A time as a device wrote it.
 *
 * @param micros since 1970 UTC or, if it is local, as if its zone were UTC
 * @param local whether it named no zone
 */
public record WrittenTime(long micros, boolean local) {
    public long in(ZoneId zone) {
        return local ? Times.of(Times.local(micros), zone) : micros;
    }
}
