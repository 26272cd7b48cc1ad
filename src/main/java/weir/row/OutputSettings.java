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
 * @param format that of the topic; null for JSON
 */
public record OutputSettings(
        @Nullable String topic,
        Filter filter,
        List<Path> fields,
        Map<Path, Path> rename,
        TimeStyle timeStyle,
        @Nullable OutputFormat format,
        @Nullable DeclaredTypes types) {
    public static final OutputSettings DEFAULT =
            new OutputSettings(null, Filter.NONE, List.of(), Map.of(), TimeStyle.ISO, null, null);

    /** Whether values are converted, so that rows have {@link Row#RESCUED}. */
    public boolean isTyped() {
        return types != null || format == OutputFormat.AVRO;
    }

    public boolean sendsAvro() {
        return topic != null && format == OutputFormat.AVRO;
    }
}
