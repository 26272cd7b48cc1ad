package weir.kafka.runtime;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import weir.config.ServiceSettings;
import weir.format.LogicalValues;
import weir.kafka.Failures;
import weir.kafka.TopicNames;
import weir.kafka.admin.ClientSettings;
import weir.plan.PipelineSettings;
import weir.query.Unavailable;
import weir.row.TimeStyle;
import weir.table.Utf8;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * One search of the dead-letter topic, from its end backwards and within limits. Nothing else stores them, so any
 * instance finds the same letters, and the pipeline does no extra work for a rejection.
 */
public final class RecentDeadLetters {
    static final int SHOWN_BYTES = 2048;

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int MOST_SEARCHED = 20_000;
    private static final long MOST_BYTES = 32 << 20;
    private static final int FIRST_STEP = 16;
    private static final int LONGEST_STEP = 1024;

    private record Letter(long time, int partition, long offset, Fields shown) {}

    /** By pipeline. Another service may have a pipeline of the same name, whose messages are not ours to show. */
    private final Map<String, List<String>> inputs;

    private final ServiceSettings settings;
    private final @Nullable String reason;
    private final int limit;
    private final long deadline = System.nanoTime() + PATIENCE.toNanos();
    private final NavigableSet<Letter> newest = new TreeSet<>(Comparator.comparingLong(Letter::time)
            .thenComparingInt(Letter::partition)
            .thenComparingLong(Letter::offset)
            .reversed());

    /** Of each partition, the letter with the least offset that has been read. */
    private final Map<Integer, Letter> reached = new HashMap<>();

    private long searched;
    private long bytes;

    /**
     * @param pipelines whose letters to find; the topic may serve other services too
     * @param reason null for any
     */
    public RecentDeadLetters(
            ServiceSettings settings, List<PipelineSettings> pipelines, @Nullable String reason, int limit) {
        this.settings = settings;
        inputs = pipelines.stream()
                .collect(Collectors.toMap(PipelineSettings::name, pipeline -> TopicNames.inputsOf(settings, pipeline)));
        this.reason = reason;
        this.limit = limit;
    }

    /** @throws Unavailable if the topic cannot be read */
    public Fields find() {
        Consumer<byte[], byte[]> consumer = new ClientSettings(settings).consumer();
        try {
            boolean complete = search(consumer, settings.deadLetters());
            return new Fields.Builder()
                    .put("topic", new Value.Text(settings.deadLetters()))
                    .put("letters", Value.Items.of(List.copyOf(newest), Letter::shown))
                    .put("searched", Num.of(searched))
                    .put("complete", Value.Bool.of(complete))
                    .build();
        } catch (KafkaException e) {
            throw new Unavailable("the dead letters cannot be read: " + Failures.describe(e, settings));
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** Returns false if a limit ended it. */
    private boolean search(Consumer<byte[], byte[]> consumer, String topic) {
        List<TopicPartition> all = consumer.partitionsFor(topic, PATIENCE).stream()
                .map(one -> new TopicPartition(topic, one.partition()))
                .toList();
        Map<TopicPartition, Long> starts = consumer.beginningOffsets(all, PATIENCE);
        Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(all, PATIENCE));
        consumer.assign(all);
        for (int step = FIRST_STEP; ; step = Math.min(4 * step, LONGEST_STEP)) {
            ends.entrySet()
                    .removeIf(end -> end.getValue() <= starts.getOrDefault(end.getKey(), 0L)
                            || hasOnlyOlder(end.getKey().partition()));
            if (ends.isEmpty()) {
                return true;
            }
            Map<TopicPartition, Long> earlier = new HashMap<>();
            for (Map.Entry<TopicPartition, Long> end : ends.entrySet()) {
                earlier.put(end.getKey(), Math.max(starts.getOrDefault(end.getKey(), 0L), end.getValue() - step));
            }
            consumer.pause(all);
            consumer.resume(earlier.keySet());
            earlier.forEach(consumer::seek);
            if (searched >= MOST_SEARCHED || bytes >= MOST_BYTES || !readUpTo(consumer, ends)) {
                return false;
            }
            ends.putAll(earlier);
        }
    }

    /** Whether enough letters have been found, and the unread rest of the partition is older than all of them. */
    private boolean hasOnlyOlder(int partition) {
        Letter least = reached.get(partition);
        return newest.size() == limit && least != null && newest.ceiling(least) == null;
    }

    private boolean readUpTo(Consumer<byte[], byte[]> consumer, Map<TopicPartition, Long> ends) {
        List<TopicPartition> open = new ArrayList<>(ends.keySet());
        while (!open.isEmpty()) {
            if (System.nanoTime() - deadline > 0 || bytes >= 4 * MOST_BYTES) {
                return false;
            }
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(20))) {
                if (record.offset() < ends.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L)) {
                    consider(record);
                }
            }
            List<TopicPartition> done = open.stream()
                    .filter(partition -> consumer.position(partition, PATIENCE) >= ends.getOrDefault(partition, 0L))
                    .toList();
            consumer.pause(done);
            open.removeAll(done);
        }
        return true;
    }

    private void consider(ConsumerRecord<byte[], byte[]> record) {
        searched++;
        bytes += Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
        boolean wanted = inputs.getOrDefault(header(record, "pipeline").text(), List.of())
                        .contains(header(record, "topic").text())
                && (reason == null || reason.equals(header(record, "reason").text()));
        Letter letter = new Letter(
                record.timestamp(), record.partition(), record.offset(), wanted ? show(record) : Fields.EMPTY);
        reached.merge(record.partition(), letter, (one, other) -> one.offset < other.offset ? one : other);
        if (wanted && newest.add(letter) && newest.size() > limit) {
            newest.pollLast();
        }
    }

    private static Fields show(ConsumerRecord<byte[], byte[]> record) {
        Fields.Builder letter =
                new Fields.Builder().put("time", TimeStyle.ISO.show(record.timestamp() * Times.MILLISECOND));
        for (String name : List.of("reason", "detail", "pipeline", "topic", "partition", "offset")) {
            letter.put(name, header(record, name));
        }
        int size = Math.max(0, record.serializedValueSize());
        boolean truncated =
                size > SHOWN_BYTES || header(record, "truncated").text().equals("true");
        return letter.put("key", start(record.key()))
                .put("message", start(record.value()))
                .put("key_hex", hexIfBinary(record.key()))
                .put("message_hex", hexIfBinary(record.value()))
                .put("bytes", Num.of(size))
                .put("partial", Value.Bool.of(header(record, "partial").text().equals("true")))
                .put("truncated", Value.Bool.of(truncated))
                .build();
    }

    private static Value header(ConsumerRecord<byte[], byte[]> record, String name) {
        Header header = record.headers().lastHeader("weir." + name);
        return header == null || header.value() == null ? new Value.Text("") : start(header.value());
    }

    private static Value hexIfBinary(byte @Nullable [] bytes) {
        byte[] shown = bytes == null ? new byte[0] : Arrays.copyOf(bytes, Math.min(bytes.length, SHOWN_BYTES));
        return Utf8.isBinary(shown) ? LogicalValues.ofBytes(shown, 0, shown.length) : Value.NULL;
    }

    private static Value start(byte @Nullable [] bytes) {
        return bytes == null
                ? Value.NULL
                : new Value.Text(new String(bytes, 0, Math.min(bytes.length, SHOWN_BYTES), StandardCharsets.UTF_8));
    }
}
