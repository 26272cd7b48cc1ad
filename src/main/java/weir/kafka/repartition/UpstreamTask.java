package weir.kafka.repartition;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.time.Times;

/**
 * How far another task has got, by this instance's clock. The other's may be wrong by any amount. A watermark that was not yet
 * in the topic at 12:00:30 here, and says that it was sent at 12:00:00, comes from a clock that is about 30 s behind.
 */
public final class UpstreamTask {
    /** A producer may sit on a watermark or two, so the least of several estimates counts. */
    static final int ESTIMATES = 6;

    /** A smaller difference may be no more than the way to the broker. */
    private static final long TOLERATED = Times.SECOND;

    /** Estimates are low by up to the time between two samples of the ends. */
    private static final long TOLERATED_AHEAD = 3 * Times.SECOND;

    private final Deque<Long> behindBy = new ArrayDeque<>();
    private long readBefore = -Times.NEVER;
    private long completeBefore = -Times.NEVER;
    private @Nullable IdlePromise promise;

    /** @param appendedAfter a time here at which the watermark was not yet in its topic; unknown in a backlog */
    public void heard(Watermark watermark, OptionalLong appendedAfter, long now) {
        if (appendedAfter.isPresent() && watermark.sentAt() != Times.NEVER) {
            behindBy.add(appendedAfter.getAsLong() - watermark.sentAt());
            if (behindBy.size() > ESTIMATES) {
                behindBy.remove();
            }
        }
        long shift = shift(watermark, now);
        reached(Watermark.shifted(watermark.readBefore(), shift), Watermark.shifted(watermark.completeBefore(), shift));
        promise = watermark.promise() == null ? null : watermark.promise().shifted(shift);
    }

    /** For one that is by this instance's clock already. */
    public void promised(@Nullable IdlePromise latest) {
        promise = latest;
    }

    public @Nullable IdlePromise promise() {
        return promise;
    }

    private long shift(Watermark watermark, long now) {
        long least = behindBy.isEmpty() ? 0 : Collections.min(behindBy);
        if (watermark.sentAt() > now && watermark.sentAt() != Times.NEVER) {
            return Math.min(least, now - watermark.sentAt());
        }
        return behindBy.size() == ESTIMATES && (least > TOLERATED || least < -TOLERATED_AHEAD) ? least : 0;
    }

    /** For times that are by this instance's clock already. */
    public void reached(long read, long complete) {
        readBefore = Math.max(readBefore, read);
        completeBefore = Math.max(completeBefore, complete);
    }

    public long readBefore() {
        return readBefore;
    }

    public long completeBefore() {
        return completeBefore;
    }
}
