package weir.kafka.task;

import java.util.concurrent.atomic.AtomicInteger;

/** Divides a third of the heap among all the engines of this process. */
public final class HeapShares {
    private final AtomicInteger engines = new AtomicInteger();

    void join() {
        engines.incrementAndGet();
    }

    void leave() {
        engines.decrementAndGet();
    }

    long share() {
        return Runtime.getRuntime().maxMemory() / 3 / Math.max(1, engines.get());
    }
}
