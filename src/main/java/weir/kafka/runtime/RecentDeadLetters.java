package weir.kafka.runtime;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import weir.config.ServiceSettings;
import weir.kafka.Failures;
import weir.kafka.TopicNames;
import weir.kafka.admin.ClientSettings;
import weir.plan.PipelineSettings;
import weir.query.Unavailable;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * One search of the dead-letter topic, backwards and within limits. Nothing else stores them, so any instance finds
 * the same letters, and the pipeline does no extra work for a rejection.
 */
public final class RecentDeadLetters {
    static final int SHOWN_BYTES = 2048;

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int MOST_SEARCHED = 20_000;
    private static final long MOST_BYTES = 32 << 20;
    private static final int FIRST_STEP = 16;
    private static final int LONGEST_STEP = 1024;

    /**
     * @param pipelines whose letters to find; the topic may serve other services too
     * @param reason null for any
     * @param with texts that a letter must all have, in lower case
     * @param without texts of which it must have none
     */
    public record Wanted(
            List<PipelineSettings> pipelines, @Nullable String reason, List<String> with, List<String> without) {}

    private record Match(long time, long offset, Fields shown) {}

    /** How far back one partition has been read. */
    private static final class Cursor {
        private final TopicPartition partition;
        private final long start;

        /** Those that are not on the page yet, the last first. */
        private final Deque<Match> matches = new ArrayDeque<>();

        private long readFrom;
        private long timeReached = Long.MAX_VALUE;

        Cursor(TopicPartition partition, long start, long end) {
            this.partition = partition;
            this.start = start;
            readFrom = end;
        }

        /** The offset before which the next page goes on. */
        long rest() {
            return matches.isEmpty() ? readFrom : matches.getFirst().offset + 1;
        }

        /** Of its next match, or else the latest that one can have. */
        long time() {
            return matches.isEmpty() ? timeReached : matches.getFirst().time;
        }
    }

    /** By pipeline. Another service may have a pipeline of the same name, whose messages are not ours to show. */
    private final Map<String, List<String>> inputs;

    private final ServiceSettings settings;
    private final Wanted wanted;
    private final long deadline = System.nanoTime() + PATIENCE.toNanos();
    private long searched;
    private long bytes;

    public RecentDeadLetters(ServiceSettings settings, Wanted wanted) {
        this.settings = settings;
        this.wanted = wanted;
        inputs = wanted.pipelines.stream()
                .collect(Collectors.toMap(PipelineSettings::name, pipeline -> TopicNames.inputsOf(settings, pipeline)));
    }

    /**
     * @param before by partition, the offset before which to search; null to start at the topic's end
     * @throws Unavailable if the topic cannot be read
     */
    public Fields page(@Nullable Map<Integer, Long> before, int limit) {
        return reading(consumer -> {
            List<Cursor> cursors = cursors(consumer, before);
            List<Value> letters = new ArrayList<>();
            boolean complete = search(consumer, cursors, letters, limit);
            String next = cursors.stream()
                    .filter(cursor -> cursor.rest() > cursor.start)
                    .map(cursor -> cursor.partition.partition() + "-" + cursor.rest())
                    .collect(Collectors.joining("."));
            return new Fields.Builder()
                    .put("topic", new Value.Text(settings.deadLetters()))
                    .put("letters", new Value.Items(letters))
                    .put("next", next.isEmpty() ? Value.NULL : new Value.Text(next))
                    .put("searched", Num.of(searched))
                    .put("complete", Value.Bool.of(complete))
                    .build();
        });
    }

    /** The letter at that place with all of its message, if it is a wanted one. */
    public Optional<Fields> whole(int partition, long offset) {
        return reading(consumer -> {
            List<Fields> found = new ArrayList<>();
            List<Cursor> cursors = cursors(consumer, Map.of(partition, offset + 1));
            boolean inTime = readBack(consumer, cursors, 1, letter -> {
                if (letter.record().offset() == offset && isWanted(letter)) {
                    found.add(letter.show(Integer.MAX_VALUE));
                }
            });
            if (!inTime) {
                throw new Unavailable("the dead letter could not be read in " + PATIENCE.toSeconds() + " s");
            }
            return found.stream().findFirst();
        });
    }

    private <T> T reading(Function<Consumer<byte[], byte[]>, T> work) {
        Consumer<byte[], byte[]> consumer = new ClientSettings(settings).consumer();
        try {
            return work.apply(consumer);
        } catch (KafkaException e) {
            throw new Unavailable("the dead letters cannot be read: " + Failures.describe(e, settings));
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private List<Cursor> cursors(Consumer<byte[], byte[]> consumer, @Nullable Map<Integer, Long> before) {
        List<TopicPartition> all = consumer.partitionsFor(settings.deadLetters(), PATIENCE).stream()
                .map(one -> new TopicPartition(one.topic(), one.partition()))
                .toList();
        Map<TopicPartition, Long> starts = consumer.beginningOffsets(all, PATIENCE);
        Map<TopicPartition, Long> ends = consumer.endOffsets(all, PATIENCE);
        consumer.assign(all);
        List<Cursor> cursors = new ArrayList<>();
        for (TopicPartition partition : all) {
            long start = starts.getOrDefault(partition, 0L);
            long asked = before == null ? Long.MAX_VALUE : before.getOrDefault(partition.partition(), 0L);
            long end = Math.min(asked, ends.getOrDefault(partition, 0L));
            if (end > start) {
                cursors.add(new Cursor(partition, start, end));
            }
        }
        return cursors;
    }

    /**
     * Merges the partitions by time, but keeps the order within each, so that pages neither repeat nor skip a letter.
     * Returns false if a limit ended it.
     */
    private boolean search(Consumer<byte[], byte[]> consumer, List<Cursor> cursors, List<Value> letters, int limit) {
        boolean mayRead = true;
        int step = FIRST_STEP;
        while (letters.size() < limit) {
            List<Cursor> open = new ArrayList<>();
            for (Cursor cursor : cursors) {
                if (!cursor.matches.isEmpty() || (mayRead && cursor.readFrom > cursor.start)) {
                    open.add(cursor);
                }
            }
            if (open.isEmpty()) {
                break;
            }
            Cursor newest = Collections.max(open, Comparator.comparingLong(Cursor::time));
            if (newest.matches.isEmpty()) {
                open.removeIf(cursor -> !cursor.matches.isEmpty());
                mayRead = searched < MOST_SEARCHED && bytes < MOST_BYTES && findMatches(consumer, open, step);
                step = Math.min(4 * step, LONGEST_STEP);
            } else {
                letters.add(newest.matches.removeFirst().shown);
            }
        }
        return mayRead;
    }

    /** Takes one step back. If a limit ends it, the cursors stay where they were. */
    private boolean findMatches(Consumer<byte[], byte[]> consumer, List<Cursor> cursors, int step) {
        Map<Integer, Deque<Match>> matches = new HashMap<>();
        Map<Integer, Long> firstTimes = new HashMap<>();
        boolean inTime = readBack(consumer, cursors, step, letter -> {
            ConsumerRecord<byte[], byte[]> record = letter.record();
            firstTimes.putIfAbsent(record.partition(), record.timestamp());
            if (isWanted(letter)) {
                matches.computeIfAbsent(record.partition(), first -> new ArrayDeque<>())
                        .addFirst(new Match(record.timestamp(), record.offset(), letter.show(SHOWN_BYTES)));
            }
        });
        if (inTime) {
            for (Cursor cursor : cursors) {
                cursor.readFrom = Math.max(cursor.start, cursor.readFrom - step);
                cursor.timeReached = firstTimes.getOrDefault(cursor.partition.partition(), cursor.timeReached);
                cursor.matches.addAll(matches.getOrDefault(cursor.partition.partition(), new ArrayDeque<>()));
            }
        }
        return inTime;
    }

    /** Reads so many offsets before each cursor. Returns false if a limit ended it. */
    private boolean readBack(
            Consumer<byte[], byte[]> consumer,
            List<Cursor> cursors,
            int step,
            java.util.function.Consumer<DeadLetter> visitor) {
        Map<TopicPartition, Long> ends = new HashMap<>();
        for (Cursor cursor : cursors) {
            ends.put(cursor.partition, cursor.readFrom);
            consumer.seek(cursor.partition, Math.max(cursor.start, cursor.readFrom - step));
        }
        consumer.pause(consumer.assignment());
        consumer.resume(ends.keySet());
        while (!ends.isEmpty()) {
            if (System.nanoTime() - deadline > 0 || bytes >= 4 * MOST_BYTES) {
                return false;
            }
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(20))) {
                if (record.offset() < ends.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L)) {
                    searched++;
                    bytes += Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
                    visitor.accept(new DeadLetter(record));
                }
            }
            List<TopicPartition> done = ends.keySet().stream()
                    .filter(partition -> consumer.position(partition, PATIENCE) >= ends.getOrDefault(partition, 0L))
                    .toList();
            consumer.pause(done);
            done.forEach(ends::remove);
        }
        return true;
    }

    private boolean isWanted(DeadLetter letter) {
        if (!inputs.getOrDefault(letter.header("pipeline"), List.of()).contains(letter.header("topic"))
                || (wanted.reason != null && !wanted.reason.equals(letter.header("reason")))) {
            return false;
        }
        String text = wanted.with.isEmpty() && wanted.without.isEmpty() ? "" : letter.searchable();
        return wanted.with.stream().allMatch(text::contains)
                && wanted.without.stream().noneMatch(text::contains);
    }
}
