package weir.pipeline;

/** Tells whether readings are spread so thinly that storing their series costs more than all else. */
final class Scatter {
    /** Fewer writes than this say nothing, and cost little. */
    private static final int ENOUGH_WRITES = 5000;

    /** A write costs about as much as this many readings do. */
    private static final int READINGS_FOR_WRITE = 8;

    private long readings;
    private long writes;
    private boolean high;

    void read() {
        readings++;
    }

    void wrote(int series) {
        writes += series;
        if (writes >= ENOUGH_WRITES) {
            high = readings < READINGS_FOR_WRITE * writes;
            readings = 0;
            writes = 0;
        }
    }

    boolean isHigh() {
        return high;
    }

    void reset() {
        readings = 0;
        writes = 0;
        high = false;
    }
}
