package weir.engine.state;

/** Tells whether readings are spread so thinly that storing their series costs more than all else. */
public final class ThrashDetector {
    /** Fewer writes than this say nothing, and cost little. */
    private static final int ENOUGH_WRITES = 5000;

    /** A write costs about as much as this many readings do. */
    private static final int READINGS_FOR_WRITE = 8;

    private long readings;
    private long writes;
    private boolean high;

    public void read() {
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

    public boolean isHigh() {
        return high;
    }

    public void reset() {
        readings = 0;
        writes = 0;
        high = false;
    }
}
