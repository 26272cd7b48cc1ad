package weir.kafka.admin;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.TopicConfig;
import weir.aggregate.Aggregates;
import weir.kafka.TopicNames;
import weir.row.RowFitter;
import weir.time.Times;

/**
 * A topic that weir creates if it is missing.
 *
 * @param required the settings that weir depends on
 * @param smallSegments whether it should shrink soon: a broker deletes and compacts only whole, closed segments
 */
public record TopicSpec(String name, int partitions, Map<String, String> required, boolean smallSegments) {
    private static final long HOUR_MILLIS = Duration.ofHours(1).toMillis();

    public static final Map<String, String> CHANGELOG = Map.ofEntries(
            Map.entry(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT),
            Map.entry(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime"),
            Map.entry(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(RowFitter.DEFAULT_MESSAGE_BYTES)));

    /** Nothing expires by age; what has been read is deleted. */
    private static final Map<String, String> ROUTED = Map.ofEntries(
            Map.entry(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE),
            Map.entry(TopicConfig.RETENTION_MS_CONFIG, "-1"),
            Map.entry(TopicConfig.RETENTION_BYTES_CONFIG, "-1"),
            Map.entry(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(RowFitter.DEFAULT_MESSAGE_BYTES)));

    private static final Map<String, String> ROWS = Map.ofEntries(
            Map.entry(TopicConfig.CLEANUP_POLICY_CONFIG, "compact,delete"),
            Map.entry(TopicConfig.RETENTION_MS_CONFIG, Long.toString(400 * Times.DAY / Times.MILLISECOND)),
            Map.entry(TopicConfig.RETENTION_BYTES_CONFIG, "-1"),
            Map.entry(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(Aggregates.LARGEST_ROW)));

    /** Best first. Some managed clusters refuse the first, or both. */
    private static final List<Map<String, String>> SEGMENTS = List.of(
            Map.of(TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(64 << 20)),
            Map.of(TopicConfig.SEGMENT_MS_CONFIG, Long.toString(HOUR_MILLIS)),
            Map.of());

    private static final Set<String> RETENTION = Set.of(
            TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.RETENTION_MS_CONFIG, TopicConfig.RETENTION_BYTES_CONFIG);

    /** One with no needs of its own, such as an output. */
    static TopicSpec plain(String name, int partitions) {
        return new TopicSpec(name, partitions, Map.of(), false);
    }

    static TopicSpec routed(TopicNames names, int partitions) {
        return new TopicSpec(names.routed(), partitions, ROUTED, true);
    }

    static TopicSpec rows(TopicNames names, int partitions) {
        return new TopicSpec(names.rows(), partitions, ROWS, true);
    }

    static TopicSpec changelog(String name, int partitions) {
        return new TopicSpec(name, partitions, CHANGELOG, true);
    }

    static TopicSpec settings(String name) {
        return new TopicSpec(
                name, 1, Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT), false);
    }

    /** Whether a user's {@code topic.*} setting is left out, because it could lose records or have them refused. */
    static boolean ignores(String setting, String value) {
        return RETENTION.contains(setting)
                || setting.startsWith("message.timestamp.")
                // A restore that outlasts it can read a value and then miss its tombstone.
                || (setting.equals(TopicConfig.DELETE_RETENTION_MS_CONFIG) && isBelow(value, HOUR_MILLIS))
                || (setting.equals(TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG)
                        && Boolean.parseBoolean(value.strip()))
                || (setting.equals(TopicConfig.MAX_MESSAGE_BYTES_CONFIG)
                        && isBelow(value, RowFitter.DEFAULT_MESSAGE_BYTES));
    }

    /** A value that is not a number is left for the broker to refuse. */
    private static boolean isBelow(String value, long least) {
        return value.strip().matches("[0-9]{1,10}") && Long.parseLong(value.strip()) < least;
    }

    /**
     * The settings to create it with, best first.
     *
     * @param chosen the user's {@code topic.*} settings
     */
    List<Map<String, String>> settingsToTry(Map<String, String> chosen) {
        List<Map<String, String>> choices = smallSegments ? SEGMENTS : List.of(Map.of());
        return choices.stream()
                .map(segments -> settingsWith(segments, chosen))
                .distinct()
                .toList();
    }

    private Map<String, String> settingsWith(Map<String, String> segments, Map<String, String> chosen) {
        Map<String, String> settings = new HashMap<>(segments);
        settings.putAll(required);
        int leastBytes = Integer.parseInt(required.getOrDefault(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, "0"));
        chosen.forEach((setting, value) -> {
            boolean tooSmall = setting.equals(TopicConfig.MAX_MESSAGE_BYTES_CONFIG) && isBelow(value, leastBytes);
            if (!tooSmall && !ignores(setting, value)) {
                settings.put(setting, value);
            }
        });
        return settings;
    }
}
