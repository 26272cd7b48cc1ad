package weir.time;

import java.time.ZoneId;

/**
 * A time as a device wrote it.
 *
 * @param micros since 1970 UTC or, if it is local, what they would be if its clock hung in UTC
 * @param local whether it named no zone
 */
public record WrittenTime(long micros, boolean local) {
    public long in(ZoneId zone) {
        return local ? Times.of(Times.local(micros), zone) : micros;
    }
}
