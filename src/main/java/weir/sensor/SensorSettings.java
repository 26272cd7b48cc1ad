package weir.sensor;

import org.jspecify.annotations.Nullable;
import weir.value.Path;

/**
 * A pipeline's {@code sensors}.
 *
 * @param device which field of the key is the device, from 0
 * @param name which field of the key is the name of the device's input
 * @param value where a record has its raw value
 */
public record SensorSettings(Sources sources, int device, int name, Path value) {
    /** Where the catalog comes from: a file or a topic, never both. */
    public record Sources(
            java.nio.file.@Nullable Path catalog,
            @Nullable String topic,
            java.nio.file.@Nullable Path objects,
            java.nio.file.@Nullable Path descriptions) {}
}
