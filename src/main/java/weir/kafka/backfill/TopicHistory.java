package weir.kafka.backfill;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import weir.backfill.Recomputation;
import weir.kafka.Waiting;
import weir.kafka.input.ConsumedMessages;
import weir.kafka.task.InputDispatcher;
import weir.kafka.task.LossNotices;
import weir.message.Parsed;
import weir.message.Reading;
import weir.plan.Pipeline;
import weir.time.Interval;
import weir.time.Times;
import weir.value.UserError;

/** Reads a pipeline's input from its start up to given offsets, and checks that it still covers a range. */
final class TopicHistory {
    private static final long PATIENCE_MILLIS = 60_000;

    /** How many first readings of a live series are checked, since one or two may be late and so look older than the loss. */
    private static final int FIRST_OF_LIVE_SERIES = 3;

    private static final long LIVE = Times.HOUR;

    private final Pipeline pipeline;
    private final Map<TopicPartition, Long> starts;
    private final Map<TopicPartition, Long> ends;

    /** The backfill needs every reading from this time on. */
    private final long needed;

    private final Map<TopicPartition, Long> stamps = new HashMap<>();

    /** Partitions that have lost records, until the Kafka timestamp of their first shows that those were earlier. */
    private final Set<TopicPartition> cut;

    /** How many readings each series has had in such a partition. If they start before the range, so does all that it lost. */
    private final Map<List<Object>, Integer> readingsSinceCut = new HashMap<>();

    TopicHistory(Pipeline pipeline, Interval range, Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
        this.pipeline = pipeline;
        this.starts = starts;
        this.ends = ends;
        needed = pipeline.widenForAll(range, pipeline.carries() ? pipeline.overlap() : 0)
                .start();
        cut = new HashSet<>(starts.keySet());
        cut.removeIf(partition -> starts.getOrDefault(partition, 0L) <= 0);
    }

    long needed() {
        return needed;
    }

    long size() {
        return ends.entrySet().stream()
                .mapToLong(end -> end.getValue() - starts.getOrDefault(end.getKey(), 0L))
                .sum();
    }

    /** Whether it is certain that no reading of the range was deleted, and not only of the series that it has. */
    boolean isWhole() {
        return cut.isEmpty();
    }

    /** @throws UserError if retention has taken part of the range */
    void read(KafkaConsumer<byte[], byte[]> consumer, Recomputation into, LongConsumer progress) {
        Set<TopicPartition> unread = new HashSet<>(ends.keySet());
        consumer.assign(unread);
        starts.forEach(consumer::seek);
        long count = 0;
        long heardAt = System.currentTimeMillis();
        while (!unread.isEmpty()) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(200));
            long now = System.currentTimeMillis();
            for (TopicPartition partition : records.partitions()) {
                for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                    if (record.offset() < ends.getOrDefault(partition, 0L)) {
                        take(partition, record, into, now * Times.MILLISECOND);
                        count++;
                    }
                }
                heardAt = now;
            }
            unread.removeIf(partition -> consumer.position(partition) >= ends.getOrDefault(partition, 0L));
            consumer.pause(ends.keySet().stream()
                    .filter(partition -> !unread.contains(partition))
                    .toList());
            progress.accept(count);
            if (now - heardAt > PATIENCE_MILLIS) {
                throw new Waiting("the input cannot be read to its end");
            }
        }
        for (TopicPartition partition : cut) {
            if (!stamps.containsKey(partition)) {
                throw uncovered(partition, "has lost all of its records");
            }
        }
    }

    private void take(TopicPartition partition, ConsumerRecord<byte[], byte[]> record, Recomputation into, long now) {
        long timestamp = Math.max(0, record.timestamp());
        boolean first = !stamps.containsKey(partition);
        if (first && timestamp * Times.MILLISECOND <= needed) {
            cut.remove(partition);
        }
        long stamp = stamps.merge(partition, timestamp, Math::max);
        Parsed parsed = InputDispatcher.parse(
                ConsumedMessages.of(record, stamp, pipeline.intake().readsHeaders()), pipeline, now);
        if (parsed == null) {
            return;
        }
        if (cut.contains(partition)) {
            for (Reading reading : parsed.readings()) {
                int number = readingsSinceCut.merge(List.of(partition, reading.key()), 1, Integer::sum);
                boolean live = timestamp * Times.MILLISECOND - reading.time() < LIVE;
                if (number <= (live ? FIRST_OF_LIVE_SERIES : 1) && reading.time() >= needed) {
                    String left = "what is left of " + reading.key() + " starts at " + Times.iso(reading.time());
                    throw uncovered(partition, "has lost its first records, and " + left);
                }
            }
        }
        into.accept(parsed, now);
    }

    private UserError uncovered(TopicPartition partition, String cause) {
        return LossNotices.uncovered(partition.topic(), Integer.toString(partition.partition()), needed, cause);
    }
}
