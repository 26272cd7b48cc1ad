package weir.store;

import java.util.function.LongSupplier;

/** A running estimate of the heap that one engine's state takes. */
public final class HeapBudget {
    /** About how much larger a thing is as objects than as stored bytes. */
    public static final int HEAP_PER_STORED_BYTE = 6;

    private final LongSupplier share;
    private long limit;
    private long used;

    /** @param share of the heap, which shrinks as more engines start beside this one */
    public HeapBudget(LongSupplier share) {
        this.share = share;
        limit = share.getAsLong();
    }

    public void spend(long bytes) {
        used += bytes;
    }

    public long used() {
        return used;
    }

    public void reset(long measured) {
        used = measured;
    }

    public void askAgain() {
        limit = share.getAsLong();
    }

    public boolean isSpent() {
        return used > limit;
    }

    public long limit() {
        return limit;
    }
}
