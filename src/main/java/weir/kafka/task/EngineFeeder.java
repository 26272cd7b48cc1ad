package weir.kafka.task;

import java.util.Arrays;
import java.util.List;
import weir.engine.Engine;
import weir.message.Reading;
import weir.message.ReadingColumns;
import weir.message.Rejection;
import weir.time.Times;

/** Gives a task's engine its readings: at once or, in a backlog of very many series, by way of {@link SpillBuffer}. */
final class EngineFeeder {
    /** For how long waiting readings are worked off in one go. */
    private static final long TURN_NANOS = 100_000_000;

    private final Engine<?> engine;
    private final SpillBuffer spillBuffer;
    private final DeadLetters deadLetters;
    private final MergeOutcomes outcomes;
    private final byte[] fingerprint;
    private boolean spilling;
    private long reached = -Times.NEVER;

    EngineFeeder(
            Engine<?> engine,
            SpillBuffer spillBuffer,
            DeadLetters deadLetters,
            MergeOutcomes outcomes,
            byte[] fingerprint) {
        this.outcomes = outcomes;
        this.fingerprint = fingerprint;
        this.engine = engine;
        this.spillBuffer = spillBuffer;
        this.deadLetters = deadLetters;
        spilling = spillBuffer.readings() > 0;
    }

    /** See {@link Engine#prefetch}. */
    void prefetch(List<Reading> readings, int next, long now) {
        if (next == 0 && engine.isThrashing(now)) {
            defer();
        } else if (!spilling) {
            engine.prefetch(readings, next);
        }
    }

    void prefetch(ReadingColumns readings, int from) {
        engine.prefetch(readings, from);
    }

    /** See {@link Engine#tryAccept}. */
    boolean tryAccept(ReadingColumns readings, int at, int partition, long now) {
        return !spilling && engine.tryAccept(readings, at, partition, now);
    }

    /** Sends readings to the spill buffer from now on, until that is empty again. */
    void defer() {
        spilling = true;
    }

    /**
     * Returns false if the reading is refused. A spilled reading counts as accepted here, and may be refused later.
     *
     * @param inMessage from {@link MergeOutcomes#inMessage}
     * @param parsedWith the aggregate fingerprint of the config that parsed it
     */
    boolean accept(Reading reading, int inMessage, byte[] parsedWith, long now) {
        if (spilling) {
            spillBuffer.add(reading, inMessage, parsedWith, now, reached);
            return true;
        }
        return offer(reading, inMessage, parsedWith, now);
    }

    private boolean offer(Reading reading, int inMessage, byte[] parsedWith, long now) {
        Rejection rejection = engine.accept(reading, Arrays.equals(parsedWith, fingerprint) ? null : parsedWith, now);
        if (rejection != null) {
            deadLetters.refuse(reading, rejection, MergeOutcomes.readings(inMessage));
        }
        outcomes.offered(reading, inMessage, rejection != null);
        return rejection == null;
    }

    /**
     * Works off waiting readings if the input leaves time for that, or if they have waited long enough.
     *
     * @param watermark all that reached Kafka before this time has been given to {@link #accept}
     * @return whether readings are left that it would work off at once
     */
    boolean catchUp(long now, long watermark, boolean inputIsLive) {
        reached = watermark;
        if (!spilling || !(inputIsLive || spillBuffer.isOverdue(now))) {
            return false;
        }
        long began = System.nanoTime();
        while (spillBuffer.readings() > 0 && System.nanoTime() - began < TURN_NANOS) {
            if (spillBuffer.takeNext((reading, inMessage, parsedWith) -> offer(reading, inMessage, parsedWith, now))) {
                engine.cache().evictAll();
            }
        }
        deadLetters.flush();
        spilling = spillBuffer.readings() > 0;
        return spilling;
    }

    /** All that reached Kafka before this time has been given to the engine. */
    long watermark() {
        return spillBuffer.watermark(reached);
    }

    long waiting() {
        return spillBuffer.readings();
    }

    void save() {
        spillBuffer.save();
    }
}
