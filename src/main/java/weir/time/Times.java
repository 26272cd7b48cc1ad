package weir.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import weir.value.Num;

/** Every time and every fixed duration in weir is a long of microseconds; times count from 1970 UTC. */
public final class Times {
    public static final long MILLISECOND = 1000;
    public static final long SECOND = 1000 * MILLISECOND;
    public static final long MINUTE = 60 * SECOND;
    public static final long HOUR = 60 * MINUTE;
    public static final long DAY = 24 * HOUR;

    /** The years 1 to 9999. Sums of such times and of durations cannot overflow. */
    public static final long EARLIEST = -62_135_596_800L * SECOND;

    public static final long LATEST = 253_402_300_800L * SECOND - 1;

    /** Later than any time, and still safe to add a duration to. */
    public static final long NEVER = Long.MAX_VALUE / 4;

    private Times() {}

    public static long of(Instant instant) {
        return instant.getEpochSecond() * SECOND + instant.getNano() / 1000;
    }

    /** A local time in a zone. Of an hour that repeats this is the first pass; one that is skipped moves forward. */
    public static long of(LocalDateTime local, ZoneId zone) {
        return of(local.atZone(zone).toInstant());
    }

    public static Instant instant(long time) {
        return Instant.ofEpochSecond(Math.floorDiv(time, SECOND), Math.floorMod(time, SECOND) * 1000);
    }

    public static LocalDateTime local(long time, ZoneId zone) {
        return LocalDateTime.ofInstant(instant(time), zone);
    }

    /** The local date and time that the microseconds give when read as UTC. */
    public static LocalDateTime local(long time) {
        return local(time, ZoneOffset.UTC);
    }

    public static String iso(long time) {
        return instant(time).toString();
    }

    /** As a clock with that offset shows it: 2025-10-01T00:00:00+02:00. */
    public static String iso(long time, ZoneOffset offset) {
        String clock = iso(time + offset.getTotalSeconds() * SECOND);
        return offset.getTotalSeconds() == 0 ? clock : clock.substring(0, clock.length() - 1) + offset.getId();
    }

    /** A duration in seconds: an integer if it is one. */
    public static Num seconds(long micros) {
        return micros % SECOND == 0 ? Num.of(micros / SECOND) : Num.of((double) micros / SECOND);
    }
}
