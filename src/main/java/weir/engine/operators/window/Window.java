package weir.engine.operators.window;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.OperatorContext;
import weir.engine.state.Clocks;
import weir.engine.state.Footprint;
import weir.fold.AggregationPlan;
import weir.fold.PartialAggregate;
import weir.fold.Timeline;
import weir.lineage.Provenance;
import weir.message.Reading;
import weir.store.WriteBackMap;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Value;

/**
 * One window of one series: its contents, and where it stands in its life. Each transition has it stored.
 *
 * <pre>
 * dirty    its row may differ from the last one emitted. A reading makes it so, at any stage before it expires.
 * emitted  no longer dirty.
 * closed   its key's time has passed its end and grace. Once it is emitted too, corrections start to run.
 * expired  corrections have run out. It is deleted, or kept only for what its neighbours need.
 * </pre>
 */
public final class Window extends WriteBackMap.Item<Interval> {
    private static final int MOST_DOUBLINGS = 16;

    private final WindowedSeries series;
    private final Interval interval;

    private PartialAggregate aggregate;
    private List<Reading> records = List.of();
    private @Nullable Footprint footprint;
    private @Nullable CarryOver carryOver;
    private long inherited;
    private long readings;

    private boolean dirty;
    private boolean closed;
    private boolean expired;
    private Emission emission;

    /** The watermark at which it is emitted if its key stays quiet. */
    private long dueAt;

    /** The wall time of the oldest reading that is not emitted; 0 if only another window has changed it. */
    private long dirtySince;

    private long staleFrom = Times.NEVER;

    /** How far ahead of the wall clock the reading was that last changed it. */
    private long clockSkew;

    private int quietEmits;

    /** It is not emitted again until its key has had this many records. */
    private long throttledUntil;

    /** By the retention clock. */
    private long expiresAt;

    private boolean hasExpiryTimer;

    Window(WindowedSeries series, Interval interval, PartialAggregate aggregate, long firstRevision) {
        this.series = series;
        this.interval = interval;
        this.aggregate = aggregate;
        emission = firstRevision == 0 ? Emission.NONE : new Emission(0, Fields.EMPTY, false, firstRevision);
    }

    @Override
    public Interval key() {
        return interval;
    }

    public long start() {
        return interval.start();
    }

    public long end() {
        return interval.end();
    }

    /** Of the readings that are in no timeline. Even when empty it says which aggregates the window began with. */
    public PartialAggregate aggregate() {
        return aggregate;
    }

    public Provenance provenance() {
        return aggregate.provenance(interval);
    }

    /** Readings that are kept whole, by an operator that does not aggregate them. */
    public List<Reading> records() {
        return records;
    }

    public void setRecords(List<Reading> kept) {
        records = kept;
        save();
    }

    public @Nullable Footprint footprint() {
        return footprint;
    }

    public void setFootprint(Footprint fields) {
        footprint = fields;
        save();
    }

    /** As of its last emission; null before that, and in a pipeline whose windows are independent. */
    public @Nullable CarryOver carryOver() {
        return carryOver;
    }

    /** See {@link Evaluation#inherited}. */
    public long inherited() {
        return inherited;
    }

    public void setCarryOver(@Nullable CarryOver left, long inheritedDigest) {
        carryOver = left;
        inherited = inheritedDigest;
        save();
    }

    public long readings() {
        return readings;
    }

    public boolean isDirty() {
        return dirty;
    }

    public boolean isExpired() {
        return expired;
    }

    /** Whether the trigger still has to look at it. */
    boolean isPending() {
        return dirty || !closed;
    }

    boolean isThrottled() {
        return dirty && series.records() < throttledUntil;
    }

    public Emission emission() {
        return emission;
    }

    public long dueAt() {
        return dueAt;
    }

    /** The watermark at which its grace ends, by its device's clock. */
    long graceEndsAt() {
        return series.dueTimeOf(interval) - clockSkew;
    }

    /**
     * While it is dirty, an answer from the emitted rows is good only up to this wall time: when the window falls due or, if that
     * had passed when it changed, how far the input had been read then.
     */
    public long staleFrom() {
        return staleFrom;
    }

    /** It takes in a reading of that time, which the caller adds to its contents. */
    public void addReading(long time, long now) {
        addReadings(1, time, now);
    }

    /** The same for several. */
    public void addReadings(long count, long newest, long now) {
        series.makeCurrent(this);
        readings += count;
        aggregate.noteReading(newest);
        reschedule(Math.max(0, newest - now), now);
    }

    /** After {@link #addReading}, for a reading that needs no timeline. */
    public void addToAggregate(AggregationPlan plan, Reading reading) {
        aggregate.add(plan, reading.moment(), reading.unquoted(), reading.fields(), reading.fields());
    }

    /** After {@link #addReading}, for a reading that another config has parsed: aggregates that it lacked are unknown. */
    void noteParsedBy(Value config, byte[] fingerprint, long time) {
        aggregate.figures().markUnknownExcept(fingerprint);
        aggregate.noteParsedBy(config, time);
    }

    /** For a change that is no reading of its own. If it is dirty already, it stays due when it was. */
    public void markDirty(long now) {
        markDirtyLike(this, now);
    }

    /** The same for a change that comes from that window, and so from a device with its clock. */
    public void markDirtyLike(Window cause, long now) {
        if (!dirty && !expired) {
            reschedule(cause.clockSkew, now);
        }
    }

    /** For a change after which there is no point in waiting for its key to fall quiet. */
    public void markDirtyAndDue(@Nullable Window cause) {
        if (!dirty) {
            becomeDirty(series.context().clocks().watermark());
            clockSkew = cause == null ? 0 : cause.clockSkew;
            dueAt = graceEndsAt();
            dirtySince = 0;
        }
    }

    /** It is due when its grace ends or, past that, once its key is quiet. Each such emission doubles the next wait. */
    private void reschedule(long skew, long now) {
        dirtySince = dirty && dirtySince != 0 ? dirtySince : now;
        becomeDirty(now);
        if (series.context().isLive()) {
            clockSkew = skew;
            dueAt = graceEndsAt();
            if (dueAt <= now || quietEmits > 0) {
                int doublings = Math.min(quietEmits, MOST_DOUBLINGS);
                // A key whose clock is stuck is never quiet, and never closes its window either.
                long longest = Math.min(2 * (interval.length() + series.spec().delay()) + Times.MINUTE, Times.DAY);
                long quiet =
                        Math.min(now + (Clocks.QUIET << doublings), Math.max(now, dirtySince + (longest << doublings)));
                dueAt = Math.max(dueAt, quiet);
            }
            series.context().timers().emitAt(series, dueAt);
        }
    }

    private void becomeDirty(long now) {
        save();
        if (!dirty) {
            OperatorContext context = series.context();
            long due = series.dueTimeOf(interval);
            dirty = true;
            staleFrom = !context.isLive() ? Times.NEVER : due > now ? due : series.inputCompleteBefore();
            context.dirtyWindows().add(staleFrom, 1);
            series.markPending(this);
        }
    }

    /** It is dirty because of readings in another window, which have made answers stale since that time. */
    public void backdate(long causeStaleFrom) {
        long from = Math.max(causeStaleFrom, series.dueTimeOf(interval));
        if (dirty && from < staleFrom) {
            series.context().dirtyWindows().add(staleFrom, -1);
            series.context().dirtyWindows().add(from, 1);
            staleFrom = from;
            save();
        }
    }

    public void makeDueAt(long watermark) {
        dueAt = watermark;
        save();
    }

    /** @param quiet whether the wall clock has made it due, and no record */
    void markEmitted(Evaluation result, Emission emitted, boolean quiet) {
        clean();
        quietEmits += quiet && emitted.digest() != emission.digest() ? 1 : 0;
        long pause = Timeline.readingsBetweenRevisions(result.segments());
        throttledUntil = pause == 0 ? 0 : series.records() + pause;
        if (result.carryOver() != null) {
            setCarryOver(result.carryOver(), result.inherited());
        }
        setEmission(emitted);
    }

    private void clean() {
        if (dirty) {
            dirty = false;
            series.context().dirtyWindows().add(staleFrom, -1);
        }
    }

    void setEmission(Emission emitted) {
        emission = emitted;
        series.raiseRevisionBound(emitted.nextRevision());
        save();
    }

    /** Its next row is emitted even if it equals the last. */
    void invalidateEmission() {
        setEmission(emission.invalidated());
    }

    /** The row that it has emitted, if any, goes out again. */
    public void emitAgain() {
        if (emission.exists() && !expired) {
            invalidateEmission();
            markDirtyAndDue(null);
        }
    }

    public void close() {
        closed = true;
        save();
    }

    public boolean isClosed() {
        return closed;
    }

    long expiresAt() {
        return expiresAt;
    }

    void setExpiresAt(long retentionTime) {
        expiresAt = retentionTime;
        save();
    }

    /** Of its own. If not, and its corrections run, it is in the series' {@link ExpiryQueue}. */
    boolean hasExpiryTimer() {
        return hasExpiryTimer;
    }

    void setExpiryTimer(long retentionTime) {
        if (!hasExpiryTimer) {
            hasExpiryTimer = true;
            save();
        }
        series.context().timers().expireAt(series, interval, retentionTime);
    }

    /** Asked when its time has come: whether it is to expire now. If not, it gets a new time: at once, or with its next emission. */
    public boolean confirmExpiry() {
        if (isPending()) {
            hasExpiryTimer = false;
            save();
            return false;
        }
        if (expiresAt > series.context().clocks().retentionTime()) {
            setExpiryTimer(expiresAt);
            return false;
        }
        return !expired;
    }

    /** Its time has come, but a later reading may still change it. */
    public void postponeExpiry() {
        long wait = Math.max(series.spec().corrections(), Times.MINUTE);
        setExpiryTimer(series.context().clocks().retentionTime() + wait);
    }

    public void expire() {
        expired = true;
        series.dropCurrent();
        save();
    }

    /** A backfill has made it whole again. */
    public void revive() {
        hasExpiryTimer &= !expired;
        expired = false;
        save();
    }

    /** It takes the contents that a backfill has computed, or none, and stays the same window as far as subscribers can tell. */
    public void replaceContents(@Nullable Window replacement) {
        AggregationPlan plan = series.context().plan();
        Window computed =
                replacement != null ? replacement : new Window(series, interval, new PartialAggregate(plan), 0);
        aggregate = computed.aggregate;
        records = computed.records;
        footprint = computed.footprint;
        readings = computed.readings;
        setCarryOver(computed.carryOver, computed.inherited);
        quietEmits = 0;
        throttledUntil = 0;
        clean();
        revive();
        invalidateEmission();
    }

    private void save() {
        if (!isChanged()) {
            series.save(this);
        }
    }

    @Override
    public void write(Encoder out) {
        aggregate.write(out);
        out.list(records, Reading::write);
        Footprint.write(footprint, out);
        out.optional(carryOver, (left, same) -> left.write(out).fixed(inherited));
        out.flag(dirty).flag(closed).flag(expired).flag(hasExpiryTimer).flag(emission.published());
        out.count(readings).signed(dueAt).signed(dirty ? dueAt - dirtySince : 0);
        out.count(clockSkew).count(quietEmits);
        out.count(throttledUntil).count(expiresAt).count(emission.nextRevision());
        out.fixed(emission.digest()).value(emission.groups());
        if (dirty) {
            out.signed(staleFrom - end());
        }
    }

    /** The series does not hold it yet. */
    public static Window read(WindowedSeries series, Interval interval, Decoder in) {
        PartialAggregate aggregate = PartialAggregate.read(series.context().plan(), in);
        Window window = new Window(series, interval, aggregate, 0);
        window.records = List.copyOf(in.list(Reading::read));
        window.footprint = Footprint.read(in);
        window.carryOver = in.optional(CarryOver::read);
        window.inherited = window.carryOver == null ? 0 : in.fixed();
        window.dirty = in.flag();
        window.closed = in.flag();
        window.expired = in.flag();
        window.hasExpiryTimer = in.flag();
        boolean published = in.flag();
        window.readings = in.count();
        window.dueAt = in.signed();
        window.dirtySince = window.dueAt - in.signed();
        window.clockSkew = in.count();
        window.quietEmits = in.integer();
        window.throttledUntil = in.count();
        window.expiresAt = in.count();
        long nextRevision = in.count();
        window.emission = new Emission(in.fixed(), in.fields(), published, nextRevision);
        window.staleFrom = window.dirty && in.isExtended() ? interval.end() + in.signed() : Times.NEVER;
        return window;
    }
}
