package weir.kafka.task;

import java.util.Arrays;
import java.util.List;
import weir.message.Reading;
import weir.message.Rejection;
import weir.pipeline.Engine;
import weir.value.Times;

/** Gives a task's engine its readings: at once or, in a backlog of very many series, by way of {@link Deferred}. */
final class Feeder {
    /** For how long waiting readings are worked off in one go. */
    private static final long TURN_NANOS = 100_000_000;

    private final Engine engine;
    private final Deferred deferred;
    private final DeadLetters deadLetters;

    private final byte[] labels;
    private boolean deferring;
    private long reached = -Times.NEVER;

    Feeder(Engine engine, Deferred deferred, DeadLetters deadLetters, byte[] labels) {
        this.labels = labels;
        this.engine = engine;
        this.deferred = deferred;
        this.deadLetters = deadLetters;

        deferring = deferred.readings() > 0;
    }

    /** These come next. */
    void announce(List<Reading> readings, long now) {
        if (engine.isScattered(now)) {
            defer();
        } else if (!deferring) {
            engine.prefetch(readings);
        }
    }

    /** Readings wait from now on, until none is left waiting. */
    void defer() {
        deferring = true;
    }

    /**
     * Returns false if the reading is refused. One that waits may yet be, as one that is routed may.
     *
     * @param inMessage how many readings its message has
     * @param parsedFor the labels of the config that parsed it
     */
    boolean accept(Reading reading, int inMessage, byte[] parsedFor, long now) {
        if (deferring) {
            deferred.add(reading, inMessage, parsedFor, now, reached);
            return true;
        }
        return offer(reading, inMessage, parsedFor, now);
    }

    private boolean offer(Reading reading, int inMessage, byte[] parsedFor, long now) {
        Rejection rejection = engine.accept(reading, Arrays.equals(parsedFor, labels) ? null : parsedFor, now);
        if (rejection != null) {
            deadLetters.refuse(reading, rejection, inMessage);
        }
        return rejection == null;
    }

    /**
     * Works off waiting readings if the input leaves time for that, or if they have waited long enough.
     *
     * @param horizon all that reached Kafka before this time has been given to {@link #accept}
     * @return whether it would do more
     */
    boolean catchUp(long now, long horizon, boolean inputIsLive) {
        reached = horizon;
        if (!deferring || !(inputIsLive || deferred.isOverdue(now))) {
            return false;
        }
        long began = System.nanoTime();
        while (deferred.readings() > 0 && System.nanoTime() - began < TURN_NANOS) {
            if (deferred.takeNext((reading, inMessage, parsedFor) -> offer(reading, inMessage, parsedFor, now))) {
                engine.putAway();
            }
        }
        deadLetters.flush();
        deferring = deferred.readings() > 0;
        return deferring;
    }

    /** All that reached Kafka before this time has been given to the engine. */
    long horizon() {
        return deferred.horizon(reached);
    }

    long waiting() {
        return deferred.readings();
    }

    void save() {
        deferred.save();
    }
}
