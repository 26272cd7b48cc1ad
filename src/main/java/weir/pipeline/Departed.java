package weir.pipeline;

import weir.codec.Budget;
import weir.value.SeriesKey;

/**
 * A Bloom filter of the series that have left the heap. To ask RocksDB for a key that it lacks costs as much as ten
 * readings do, and a new pipeline would ask for every series.
 */
final class Departed {
    private static final int PROBES = 3;
    private static final int MOST_WORDS = 1 << 20;

    private final Budget budget;
    private long[] bits = {};

    Departed(Budget budget) {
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
