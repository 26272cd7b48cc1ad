package weir.kafka.repartition;

import org.jspecify.annotations.Nullable;
import weir.kafka.workarounds.ClientInternals;
import weir.value.SeriesKey;

/**
 * Where a message goes. It stands in for the message's key inside the topology, so that one sink serves every topic.
 *
 * @param hash its partition is this modulo their number
 */
public record Destination(String topic, int hash, byte @Nullable [] key) {
    /** As the Java producer hashes a key, so that a record keyed by its one key field is already where it belongs. */
    public static int hashOf(SeriesKey series) {
        byte[] only = series.onlyPart();
        return ClientInternals.hashOf(only != null ? only : series.bytes());
    }
}
