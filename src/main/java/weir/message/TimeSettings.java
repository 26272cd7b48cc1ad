package weir.message;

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
 */
public record TimeSettings(
        List<Path> paths,
        TimeFormat format,
        ZoneId zone,
        long maxAhead,
        @Nullable CalendarDuration interval,
        @Nullable Path end,
        boolean marksEnd) {
    public static final long DEFAULT_MAX_AHEAD = Times.DAY;
    public static final ZoneId DEFAULT_ZONE = ZoneOffset.UTC;
}
