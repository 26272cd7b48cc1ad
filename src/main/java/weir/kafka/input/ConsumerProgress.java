package weir.kafka.input;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import weir.kafka.Failures;
import weir.kafka.TopicLayout;
import weir.kafka.admin.Cluster;
import weir.kafka.workarounds.StreamThreadConsumer;
import weir.time.Times;

/** One task's progress through its partitions of a real cluster. Only for the task's thread. */
public final class ConsumerProgress implements InputProgress {
    private static final Logger LOG = LoggerFactory.getLogger(ConsumerProgress.class);
    private static final int WARN_EVERY = 10;

    private final Cluster cluster;
    private final TopicLayout layout;
    private final EndOffsets ends;
    private final int partition;
    private final TrackedConsumer consumer = (TrackedConsumer) StreamThreadConsumer.ofThisThread();
    private final Map<String, InputCursor> cursors = new HashMap<>();
    private final Map<String, CompletableFuture<LogCheck.Result>> checks = new HashMap<>();

    /** Kept until it is reached: under load the latest sample would stay ahead for ever. */
    private EndOffsets.@Nullable Snapshot awaited;

    /** The newest that was reached. Times would not tell which are, since the clock may be set back. */
    private EndOffsets.@Nullable Snapshot lastReached;

    private long readBefore = -Times.NEVER;
    private int failedChecks;

    public ConsumerProgress(Cluster cluster, TopicLayout layout, EndOffsets ends, int partition) {
        this.cluster = cluster;
        this.layout = layout;
        this.ends = ends;
        this.partition = partition;
    }

    @Override
    public void start(Positions positions) {
        layout.topicIds().forEach((topic, id) -> {
            InputCursor cursor = consumer.follow(partitionOf(topic), positions.of(topic));
            cursors.put(topic, cursor);
            boolean vanished = positions.of(topic).next() >= 0
                    && partition >= layout.inputWidths().getOrDefault(topic, Integer.MAX_VALUE);
            if (vanished || !id.equals(positions.of(topic).topicId())) {
                cursor.hold();
            }
        });
    }

    @Override
    public void stop() {
        cursors.forEach((topic, cursor) -> consumer.unfollow(partitionOf(topic), cursor));
    }

    private TopicPartition partitionOf(String topic) {
        return new TopicPartition(topic, partition);
    }

    @Override
    public List<Discontinuity> follow(Positions positions) {
        List<Discontinuity> found = new ArrayList<>(0);
        cursors.forEach((topic, cursor) -> {
            Position position = positions.of(topic);
            LogCheck.Result checked =
                    cursor.needsCheck(position.offset()) ? check(topic, position.withNext(cursor.next())) : null;
            if (checked != null) {
                positions.set(topic, checked.position());
                cursor.resumeAt(checked.position());
                Optional.ofNullable(checked.found()).ifPresent(found::add);
            }
        });
        return found;
    }

    @Override
    public void skipMarkers(Positions positions) {
        cursors.keySet().forEach(topic -> positions.set(topic, pastMarkers(topic, positions)));
    }

    private Position pastMarkers(String topic, Positions positions) {
        return positions.of(topic).withNext(processedUntil(topic, positions));
    }

    /** Null until there is a result. The check has a thread of its own, since the task must go on committing. */
    private LogCheck.@Nullable Result check(String topic, Position position) {
        CompletableFuture<LogCheck.Result> check =
                checks.computeIfAbsent(topic, first -> startCheck(topic, position, ConsumerProgress::onNewThread));
        if (!check.isDone()) {
            return null;
        }
        checks.remove(topic);
        try {
            return check.join();
        } catch (CompletionException e) {
            if (Failures.isBug(e)) {
                throw e;
            }
            if (++failedChecks % WARN_EVERY == 0) {
                String place = layout.names().pipeline() + ": " + partitionOf(topic);
                LOG.warn("{} is not read until its log can be checked: {}", place, String.valueOf(e.getCause()));
            }
            Executor later = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, ConsumerProgress::onNewThread);
            checks.put(topic, startCheck(topic, position, later));
            return null;
        }
    }

    private CompletableFuture<LogCheck.Result> startCheck(String topic, Position position, Executor executor) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (LogCheck check = new LogCheck(cluster, partitionOf(topic), position)) {
                        return check.run(layout.names());
                    }
                },
                executor);
    }

    private static void onNewThread(Runnable work) {
        Thread thread = new Thread(work, "weir-log-check");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public boolean hasBuffered(Positions positions) {
        return cursors.entrySet().stream()
                .anyMatch(cursor -> cursor.getValue()
                        .hasBuffered(positions.of(cursor.getKey()).offset()));
    }

    private long processedUntil(String topic, Positions positions) {
        return Objects.requireNonNull(cursors.get(topic))
                .processedUntil(positions.of(topic).offset());
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public long readBefore(Positions positions) {
        List<EndOffsets.Snapshot> recent = ends.recent();
        if (recent.isEmpty()) {
            return readBefore;
        }
        EndOffsets.Snapshot latest = recent.get(0);
        if (awaited != null && hasReached(awaited, latest, positions)) {
            readBefore = awaited.time();
        }
        // After a sleep the latest has new input, and the one before it says that there was none until then.
        for (EndOffsets.Snapshot sample : recent) {
            if (sample == lastReached || hasReached(sample, latest, positions)) {
                lastReached = sample;
                readBefore = Math.max(readBefore, sample.time());
                break;
            }
        }
        if (awaited == null || awaited.time() <= readBefore) {
            awaited = latest.time() > readBefore ? latest : null;
        }
        return readBefore;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public List<EndOffsets.Snapshot> reached() {
        return ends.recent().stream().dropWhile(sample -> sample != lastReached).toList();
    }

    /** A log that has been truncated since the sample may never reach that end again. */
    private boolean hasReached(EndOffsets.Snapshot sample, EndOffsets.Snapshot latest, Positions positions) {
        for (String topic : layout.inputs()) {
            Long end = sample.ends().get(partitionOf(topic));
            if (end != null && processedUntil(topic, positions) < Math.min(end, endOf(topic, latest))) {
                return false;
            }
        }
        return true;
    }

    private long endOf(String topic, EndOffsets.@Nullable Snapshot sample) {
        return sample == null ? 0 : sample.ends().getOrDefault(partitionOf(topic), 0L);
    }

    @Override
    public long unread(Positions positions) {
        EndOffsets.Snapshot latest = ends.latest();
        long unread = 0;
        for (String topic : layout.inputs()) {
            long next = Math.max(0, pastMarkers(topic, positions).next());
            unread += Math.max(0, endOf(topic, latest) - next);
        }
        return unread;
    }

    @Override
    public boolean isAtEnds(Positions positions) {
        EndOffsets.Snapshot latest = ends.latest();
        return latest != null
                && cursors.keySet().stream()
                        .allMatch(topic -> processedUntil(topic, positions)
                                >= latest.ends().getOrDefault(partitionOf(topic), -1L));
    }

    @Override
    public OptionalLong appendedAfter(String topic, long offset) {
        return ends.appendedAfter(partitionOf(topic), offset);
    }
}
