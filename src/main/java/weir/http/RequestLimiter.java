package weir.http;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import weir.kafka.runtime.Partitions;
import weir.query.Unavailable;

/**
 * Limits the requests in progress, and lets them take turns on half of the processors. So a heavy query neither stalls
 * the pipelines nor keeps a light one waiting.
 */
final class RequestLimiter {
    static final Duration TIME_LIMIT = Duration.ofSeconds(30);
    private static final int MOST_AT_ONCE = 8;
    private static final long REST_MILLIS = 10;

    private final Semaphore processors =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);

    /** Apart from the peers' places, or two instances that are full of users' requests could not answer each other. */
    private final Semaphore users = new Semaphore(MOST_AT_ONCE, true);

    private final Semaphore peers = new Semaphore(MOST_AT_ONCE, true);

    /** @throws Unavailable if no other request ends soon */
    Turn begin(boolean forPeer) {
        Semaphore places = forPeer ? peers : users;
        if (!take(places, TimeUnit.SECONDS.toNanos(5))) {
            throw new Unavailable(
                    "too many requests are in progress; the limit is " + MOST_AT_ONCE + " on each instance");
        }
        return new Turn(places);
    }

    private static boolean take(Semaphore permits, long nanos) {
        try {
            return permits.tryAcquire(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw stopping();
        }
    }

    static Unavailable stopping() {
        Thread.currentThread().interrupt();
        return new Unavailable("the service is stopping");
    }

    final class Turn implements Partitions.Pacer, AutoCloseable {
        private final Semaphore places;
        private final long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
        private boolean working;

        private Turn(Semaphore places) {
            this.places = places;
        }

        long nanosLeft() {
            return deadline - System.nanoTime();
        }

        @Override
        public void step() {
            if (processors.hasQueuedThreads()) {
                releaseProcessor();
            }
            working = working || take(processors, nanosLeft());
            if (!working || nanosLeft() < 0) {
                throw new Unavailable("the request took longer than " + TIME_LIMIT.toSeconds()
                        + " s; ask for fewer series or a shorter range");
            }
        }

        @Override
        public void rest() {
            releaseProcessor();
            try {
                Thread.sleep(REST_MILLIS);
            } catch (InterruptedException e) {
                throw stopping();
            }
        }

        /** Releases the processor until the next step. */
        void releaseProcessor() {
            if (working) {
                working = false;
                processors.release();
            }
        }

        @Override
        public void close() {
            releaseProcessor();
            places.release();
        }
    }
}
