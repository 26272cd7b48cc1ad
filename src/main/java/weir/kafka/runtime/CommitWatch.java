package weir.kafka.runtime;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.kafka.TopicNames;
import weir.kafka.Waiting;
import weir.kafka.store.CommittedStore;
import weir.kafka.store.Heartbeat;
import weir.query.Unavailable;

/**
 * Notices the tasks of one pipeline that run here and do not commit. It counts by partition and across restarts, so a
 * task whose transaction times out again and again does not look healthy each time that it starts. Idle tasks are asked to
 * commit when over half of the patience has passed. For one thread.
 */
final class CommitWatch {
    /** After this many times the patience, waiting longer will not help. */
    private static final int HOPELESS = 10;

    /** While all is well, the stores are read that often within the patience. */
    private static final int LOOKS = 16;

    /** By partition, the last commit that was seen. */
    private final Map<Integer, Heartbeat> commits = new HashMap<>();

    /** By partition, how long it has run since then. Time spent rebalancing or restoring does not count. */
    private final Map<Integer, Duration> silences = new HashMap<>();

    private long lookedAt = System.nanoTime();
    private boolean wasWell;

    /**
     * Returns why the pipeline is not ready, or null if it is. Call it often.
     *
     * @throws Waiting if the application should be started again
     */
    @Nullable
    String problemOf(StreamsApplication application) {
        Duration patience = application.commitPatience();
        long now = System.nanoTime();
        if (wasWell && application.isRunning() && now - lookedAt < patience.toNanos() / LOOKS) {
            return null;
        }
        wasWell = false;
        // A long gap between two calls comes from a silent cluster or a frozen process, and is not the tasks' fault.
        Duration elapsed = Duration.ofNanos(Math.min(now - lookedAt, patience.toNanos() / 2));
        lookedAt = now;
        if (!application.isRunning()) {
            return "joining its group or restoring its state";
        }
        for (int partition = 0; partition < application.layout().tasks(); partition++) {
            Long run = application.runOf(partition);
            if (run == null || hasCommitted(application, partition, run)) {
                silences.remove(partition);
            } else {
                silences.merge(partition, elapsed, Duration::plus);
            }
        }
        if (!silentFor(patience.multipliedBy(5).dividedBy(8)).isEmpty()) {
            application.requestCommit();
        }
        List<Integer> stalled = silentFor(patience);
        if (stalled.isEmpty()) {
            wasWell = true;
            return null;
        }
        String who = stalled.size() == 1 ? "partition " + stalled.get(0) + " has" : "partitions " + stalled + " have";
        String problem = who + " not committed for over " + patience.toSeconds() + " s";
        if (!silentFor(patience.multipliedBy(HOPELESS)).isEmpty()) {
            stalled.forEach(partition -> silences.put(partition, patience));
            throw new Waiting("starting again, because " + problem);
        }
        return problem;
    }

    private List<Integer> silentFor(Duration least) {
        return silences.entrySet().stream()
                .filter(silence -> silence.getValue().compareTo(least) >= 0)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** Since the last call. */
    private boolean hasCommitted(StreamsApplication application, int partition, long run) {
        try {
            Heartbeat beat = Heartbeat.in(
                    new CommittedStore(application.streams(), TopicNames.STATE_STORE, partition, () -> {}));
            return beat.run() == run && !beat.equals(commits.put(partition, beat));
        } catch (Unavailable e) {
            return false;
        }
    }
}
