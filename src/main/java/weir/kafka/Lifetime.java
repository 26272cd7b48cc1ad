package weir.kafka;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import weir.value.UserError;

/** Tells a service's threads when to stop, and remembers the failure that ended it, if one did. */
public final class Lifetime {
    private final CountDownLatch over = new CountDownLatch(1);
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    /** Waits, and returns false as soon as the service is to stop. */
    public boolean pause(long millis) {
        try {
            return !over.await(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    public boolean isOver() {
        return over.getCount() == 0;
    }

    public void end() {
        over.countDown();
    }

    /** @param cause a {@link UserError} or a {@link Failed}; the first one counts */
    public void fail(RuntimeException cause) {
        failure.compareAndSet(null, cause);
        end();
    }

    /** A thread, not yet started, that the service cannot do without: if it dies, the service ends. */
    public Thread thread(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setUncaughtExceptionHandler((dead, cause) -> {
            fail(new Failed("the thread " + name + " has died of " + cause));
            LoggerFactory.getLogger(Lifetime.class).error("the thread {} has died", name, cause);
        });
        return thread;
    }

    /** Throws the failure that ended it, if one did. */
    public void await() {
        pause(Long.MAX_VALUE);
        RuntimeException cause = failure.get();
        if (cause != null) {
            throw cause;
        }
    }
}
