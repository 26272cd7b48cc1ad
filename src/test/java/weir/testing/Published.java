package weir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.header.Header;
import weir.row.Row;
import weir.value.Fields;

/** One message that weir sent. Key and value may be null. */
public record Published(int partition, String key, String value, Map<String, String> headers) {
    public static Published of(int partition, String key, String value, Iterable<Header> headers) {
        Map<String, String> byName = new LinkedHashMap<>();
        headers.forEach(header -> byName.put(header.key(), new String(header.value(), StandardCharsets.UTF_8)));
        return new Published(partition, key, value, byName);
    }

    /** Null for a tombstone. */
    public Fields row() {
        return value == null ? null : (Fields) Messages.json(value);
    }

    /** Of a dead letter, without the prefix: {@code header("reason")}. */
    public String header(String name) {
        return headers.get("weir." + name);
    }

    /**
     * The last row for each key, without those withdrawn, ordered by window start and then by key. It fails unless each
     * key stays in one partition and its revisions only rise.
     */
    public static List<Fields> lastRows(List<Published> messages) {
        Map<String, Fields> last = new TreeMap<>();
        Map<String, Long> revisions = new HashMap<>();
        Map<String, Integer> partitions = new HashMap<>();
        for (Published message : messages) {
            Fields row = message.row();
            assertThat(partitions.computeIfAbsent(message.key, key -> message.partition))
                    .as("the partition of %s", message.key)
                    .isEqualTo(message.partition);
            if (row != null && row.has(Row.REVISION)) {
                long revision = Long.parseLong(row.get(Row.REVISION).text());
                assertThat(revision)
                        .as("the revision of %s", message.key)
                        .isGreaterThan(revisions.getOrDefault(message.key, -1L));
                revisions.put(message.key, revision);
            }
            last.compute(message.key, (key, before) -> row);
        }
        return last.values().stream()
                .sorted(Comparator.comparing(row -> row.get(Row.WINDOW_START).text()))
                .toList();
    }
}
