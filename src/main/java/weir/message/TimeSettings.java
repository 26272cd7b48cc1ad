package weir.message;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.time.CalendarDuration;
import weir.time.TimeFormat;
import weir.time.Times;
import weir.value.Path;

/**
 * When a record happened.
 *
 * @param paths several are joined by a space
 * @param marksEnd whether the time is the end of the interval
 * @param notBefore null unless the config sets it; see {@link #earliest}
 * @param fallback where a record has another time, for when its own is missing or rejected
 */
public record TimeSettings(
        List<Path> paths,
        TimeFormat format,
        ZoneId zone,
        long maxAhead,
        @Nullable CalendarDuration interval,
        @Nullable Path end,
        boolean marksEnd,
        @Nullable Long notBefore,
        @Nullable Path fallback) {
    public static final long DEFAULT_MAX_AHEAD = Times.DAY;
    public static final ZoneId DEFAULT_ZONE = ZoneOffset.UTC;

    /** Unset clocks start in 1970, 1980 or 2000, and small numbers read as 1970. */
    private static final LocalDateTime DEFAULT_NOT_BEFORE = LocalDateTime.of(2001, 1, 1, 0, 0);

    /** The first time that a record may have. */
    public long earliest() {
        return notBefore == null ? Times.of(DEFAULT_NOT_BEFORE, zone) : notBefore;
    }
}
