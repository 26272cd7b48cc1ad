package weir.row;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.filter.Filter;
import weir.value.Path;

/**
 * A pipeline's {@code output}.
 *
 * @param fields empty to keep all
 * @param rename old to new, in the config's order
 */
public record OutputSettings(
        @Nullable String topic, Filter filter, List<Path> fields, Map<Path, Path> rename, TimeStyle timeStyle) {
    public static final OutputSettings DEFAULT =
            new OutputSettings(null, Filter.NONE, List.of(), Map.of(), TimeStyle.ISO);
}
