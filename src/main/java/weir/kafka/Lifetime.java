package weir.kafka;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import weir.value.Mistake;

/** Tells a service's threads when to stop, and remembers the mistake that ended it, if one did. */
final class Lifetime {
    private final CountDownLatch over = new CountDownLatch(1);
    private volatile @Nullable Mistake mistake;

    /** Waits, and returns false as soon as the service is to stop. */
    boolean pause(long millis) {
        try {
            return !over.await(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    boolean isOver() {
        return over.getCount() == 0;
    }

    void end() {
        over.countDown();
    }

    void fail(Mistake cause) {
        mistake = cause;
        end();
    }

    /** @throws Mistake if that is what ended it */
    void await() {
        pause(Long.MAX_VALUE);
        Mistake cause = mistake;
        if (cause != null) {
            throw cause;
        }
    }
}
