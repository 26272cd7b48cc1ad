package weir.engine.state;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.Reading;
import weir.store.HeapBudget;
import weir.time.Times;
import weir.value.SeriesKey;

/**
 * The state of one key, as far as the engine needs it. Each operator extends it with state of its own. Both are stored as one
 * value, the series' head.
 */
public abstract class Series {
    private final SeriesKey key;
    private long newest = -Times.NEVER;
    private @Nullable RepeatedHour repeatedHour;
    private @Nullable Footprint footprint;
    private int headBytes;

    // For Timers.
    long emitAt = Times.NEVER;
    boolean queued;
    long lastSeen;
    boolean hasIdleTimer;

    // For SeriesCache.
    boolean changed;
    boolean recentlyUsed;

    protected Series(SeriesKey key) {
        this.key = key;
    }

    public final SeriesKey key() {
        return key;
    }

    /** The time of its newest reading. */
    public final long newest() {
        return newest;
    }

    public final void advanceTo(long time) {
        newest = Math.max(newest, time);
    }

    /** Whether it has more due than one turn could do, and waits for the next. */
    public final boolean isQueued() {
        return queued;
    }

    /** False once {@code forget} has run out. It is then dropped as soon as its operator allows. */
    public final boolean hasIdleTimer() {
        return hasIdleTimer;
    }

    /** Whether its operator holds back readings that it has accepted. See {@code Operator.addDeferredNow}. */
    public boolean hasDeferredReadings() {
        return false;
    }

    /** The reading with its time in the right pass, should that be in an hour which the clocks showed twice. */
    public final Reading resolveRepeatedHour(Reading reading, ReportedFields reported) {
        repeatedHour = repeatedHour == null ? new RepeatedHour() : repeatedHour;
        return repeatedHour.resolve(reading, reported);
    }

    /** Null while its fields are few and small, and where each window has a footprint of its own. */
    public final @Nullable Footprint footprint() {
        return footprint;
    }

    public final void setFootprint(@Nullable Footprint footprint) {
        this.footprint = footprint;
    }

    /** Called after each change, so that it can let go of what it needed only for that. */
    protected void compact() {}

    /** About how much heap it takes. */
    protected long weight() {
        return 500
                + 2L * key.bytes().length
                + (hasLargeHead() ? (long) headBytes * HeapBudget.HEAP_PER_STORED_BYTE : 0);
    }

    protected boolean hasLargeHead() {
        return footprint != null;
    }

    protected abstract void writeState(Encoder out);

    protected abstract void readState(Decoder in);

    /** Reads a whole head of format 1 or 2, in which the fields of the engine and of all operators are interleaved. */
    protected abstract void readReleased(Decoder in);

    final byte[] toBytes() {
        Encoder out = Encoder.extended(Math.max(headBytes, 400) + 64);
        out.signed(newest).signed(emitAt).flag(queued).count(lastSeen).flag(hasIdleTimer);
        Footprint.write(footprint, out.optional(repeatedHour, RepeatedHour::write));
        writeState(out);
        headBytes = out.size();
        return out.toBytes();
    }

    /** Fills a new series from its stored head. */
    public final void read(byte[] head) {
        headBytes = head.length;
        Decoder in = Decoder.versioned(head);
        if (!in.isExtended()) {
            readReleased(in);
            return;
        }
        newest = in.signed();
        emitAt = in.signed();
        queued = in.flag();
        lastSeen = in.count();
        hasIdleTimer = in.flag();
        repeatedHour = in.optional(RepeatedHour::read);
        footprint = Footprint.read(in);
        readState(in);
    }

    /** Returns the count of records, which lies among these. */
    protected final long readReleasedTimes(Decoder in) {
        emitAt = in.signed();
        newest = in.signed();
        long records = in.count();
        lastSeen = in.count();
        hasIdleTimer = true;
        return records;
    }

    protected final void readReleasedRepeatedHour(Decoder in, boolean present) {
        repeatedHour = present ? RepeatedHour.read(in) : null;
    }
}
