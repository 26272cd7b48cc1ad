package weir.engine.state;

import java.util.Arrays;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.store.Store;
import weir.time.Times;

/**
 * An engine's two clocks. Rows are emitted by the ingestion watermark: the wall time before which all that reached Kafka has
 * been read. State expires by the retention clock, which runs only while the watermark keeps up with the wall clock, so that
 * neither an outage nor a backlog makes a reading too late.
 */
public final class Clocks {
    /** How long a key must have had no reading to count as quiet. */
    public static final long QUIET = 3 * Times.SECOND;

    /** A watermark further behind than this stops the retention clock. */
    private static final long CAUGHT_UP = 10 * Times.SECOND;

    private final Store store;
    private long watermark = -Times.NEVER;
    private long inputCompleteBefore = -Times.NEVER;
    private long retentionTime;
    private long serial;
    private long revisionBound;
    private byte[] saved = {};

    public Clocks(Store store) {
        this.store = store;
        Decoder in = store.open(StateKeys.ENGINE);
        if (in != null) {
            retentionTime = in.count() * Times.SECOND;
            serial = in.count();
            revisionBound = in.count();
        }
    }

    public void advance(long now, long newWatermark) {
        if (newWatermark > watermark) {
            retentionTime += now - watermark <= CAUGHT_UP ? newWatermark - watermark : 0;
            watermark = newWatermark;
        }
    }

    public long watermark() {
        return watermark;
    }

    /** The watermark or, in a roll-up, the earlier time up to which the rows below it are complete. */
    public long inputCompleteBefore() {
        return inputCompleteBefore;
    }

    /** Every reading that reached the first pipeline's input before this wall time has been given to the engine. */
    public void inputCompleteBefore(long time) {
        inputCompleteBefore = Math.max(inputCompleteBefore, time);
    }

    public boolean isBehind(long now) {
        return now - watermark > QUIET;
    }

    public long retentionTime() {
        return retentionTime;
    }

    /** What the retention clock will show once all that has reached Kafka by now has been read. */
    public long retentionTimeAt(long now) {
        return retentionTime + (now - watermark <= CAUGHT_UP ? Math.max(0, now - watermark) : 0);
    }

    long nextSerial() {
        return serial++;
    }

    /** Higher than every revision that was emitted for a series which has since been dropped. */
    public long revisionBound() {
        return revisionBound;
    }

    public void raiseRevisionBound(long bound) {
        revisionBound = Math.max(revisionBound, bound);
    }

    public void flush() {
        Encoder out = Encoder.versioned().count(retentionTime / Times.SECOND);
        byte[] current = out.count(serial).count(revisionBound).toBytes();
        if (!Arrays.equals(current, saved)) {
            store.put(StateKeys.ENGINE, current);
            saved = current;
        }
    }
}
