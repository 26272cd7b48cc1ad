package weir.merge;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.time.CalendarDuration;
import weir.value.Path;
import weir.value.Value;

/**
 * A pipeline's {@code merge}.
 *
 * @param fields empty for every field but the key and the time
 * @param defaults in the config's order
 */
public record MergeSettings(
        List<Path> fields,
        Map<Path, Value> defaults,
        List<Path> trigger,
        @Nullable CalendarDuration within,
        boolean complete) {}
