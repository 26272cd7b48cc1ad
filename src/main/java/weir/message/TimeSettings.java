package weir.message;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.value.Length;
import weir.value.Path;
import weir.value.TimeFormat;
import weir.value.Times;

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
        @Nullable Length interval,
        @Nullable Path end,
        boolean marksEnd) {
    public static final long DEFAULT_MAX_AHEAD = Times.DAY;
    public static final ZoneId DEFAULT_ZONE = ZoneOffset.UTC;
}
