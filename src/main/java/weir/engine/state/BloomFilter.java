package weir.engine.state;

import weir.store.HeapBudget;
import weir.value.SeriesKey;

/** A set of keys that may hold more than was added. It takes no heap until something is. */
final class BloomFilter {
    private static final int PROBES = 3;
    private static final int MOST_WORDS = 1 << 20;

    private final HeapBudget budget;
    private long[] bits = {};

    BloomFilter(HeapBudget budget) {
        this.budget = budget;
    }

    void add(SeriesKey key) {
        if (bits.length == 0) {
            // A thirty-second of the heap that state may take.
            bits = new long[(int) Math.max(1, Math.min(MOST_WORDS, budget.limit() / 32 / Long.BYTES))];
        }
        bits[wordOf(key)] |= maskOf(key);
    }

    boolean mayHold(SeriesKey key) {
        return bits.length > 0 && (~bits[wordOf(key)] & maskOf(key)) == 0;
    }

    private int wordOf(SeriesKey key) {
        return Integer.remainderUnsigned(key.hashCode(), bits.length);
    }

    private static long maskOf(SeriesKey key) {
        long mixed = key.hashCode() * 0x9E3779B97F4A7C15L;
        long mask = 0;
        for (int probe = 1; probe <= PROBES; probe++) {
            mask |= 1L << (mixed >>> Long.SIZE - 6 * probe & 63);
        }
        return mask;
    }
}
