package weir.registry;

import java.util.concurrent.locks.LockSupport;

/** A monotonic clock in nanoseconds, which a test can replace. */
class Ticker {
    long nanos() {
        return System.nanoTime();
    }

    void sleepUntil(long nanos) {
        while (nanos - nanos() > 0 && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(nanos - nanos());
        }
    }
}
