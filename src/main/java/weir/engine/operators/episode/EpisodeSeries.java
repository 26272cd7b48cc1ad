package weir.engine.operators.episode;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.engine.OperatorContext;
import weir.engine.operators.window.ExpiringSeries;
import weir.engine.state.StateKeys;
import weir.fold.Episode;
import weir.fold.EpisodeTimeline;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
import weir.message.Reading;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.window.WindowSpec;

/** The state of one key in a pipeline whose windows are episodes. */
public final class EpisodeSeries extends ExpiringSeries implements EpisodeTimeline.Owner {
    final WindowSpec spec;
    final EpisodeTimeline timeline;
    final EpisodeWindows windows;
    final KeyClock clock;
    final ConfigTimes configs;
    final CorrectionDeadlines deadlines = new CorrectionDeadlines();

    /** No row can change before the horizon gets here. */
    long due = Times.NEVER;

    /** While rows are overdue, the wall time from which answers are stale. */
    long staleFrom = Times.NEVER;

    /** How its key was last written, for an episode without a reading. */
    int unquoted;

    /** What expired readings have given rests on there being no change before this time. */
    long frozenBefore = -Times.NEVER;

    /** Null unless a backfill is under way in it. Nothing is emitted meanwhile. */
    @Nullable
    EpisodeSplice splice;

    /** Without a wall clock: how many readings it takes before a costly row is revised again. Not stored. */
    long throttledFor;

    EpisodeSeries(SeriesKey key, OperatorContext context) {
        super(key, context);
        spec = context.pipeline().specOf(key);
        byte[] prefix = StateKeys.partsOf(key).toBytes();
        timeline = new EpisodeTimeline(context.plan(), spec, context.store(), context.budget(), prefix, this);
        windows = new EpisodeWindows(this);
        clock = new KeyClock(spec.grace(), context.pipeline().delayBelow());
        configs = new ConfigTimes(context.plan().lineage().id());
    }

    /** A reading before this time is too late. */
    long finalBefore() {
        return expired.isEmpty() ? -Times.NEVER : expired.hull().end();
    }

    void setFinalBefore(long time) {
        expired.cutBefore(Times.NEVER);
        if (time > -Times.NEVER) {
            expired.add(new Interval(-Times.NEVER, time));
        }
    }

    /** For a reading that goes into its timeline, now or later. */
    void note(Reading reading, byte @Nullable [] parsedWith) {
        advanceTo(reading.time());
        unquoted = reading.unquoted();
        deadlines.restartFrom(reading.time());
        configs.note(reading.time(), reading.time() + 1);
        if (parsedWith != null) {
            configs.note(context.history().configOf(parsedWith), new Interval(reading.time(), reading.time() + 1));
        }
    }

    /** A backfill takes readings for expired time as soon as it begins, and must still add them again to what it replaces. */
    @Override
    public boolean hasExpiredFrom(long time) {
        return super.hasExpiredFrom(time)
                || (splice != null && time < splice.readings().end());
    }

    @Override
    protected void onRestored() {
        frozenBefore = finalBefore();
        windows.keptFrom = frozenBefore;
    }

    @Override
    public long onScanned(Interval starts, List<Episode> found, Interval readings, long changedFrom) {
        configs.note(readings.start(), readings.end());
        return windows.reconcile(starts, found, readings.end(), changedFrom);
    }

    @Override
    public Mismatches mismatches(Interval readings, Provenance more) {
        return context.history().mismatches(more.with(configs.in(readings)));
    }

    @Override
    public void onSpanReplaced(long start) {
        context.sink().spanReplaced(key(), start);
    }

    @Override
    protected void compact() {
        timeline.pack();
    }

    @Override
    protected long weight() {
        return super.weight() + 500 + timeline.weight() + windows.weight();
    }

    @Override
    protected void writeState(Encoder out) {
        timeline.write(out);
        windows.write(out);
        clock.write(out);
        configs.write(out);
        deadlines.write(out);
        out.signed(due).signed(staleFrom).count(unquoted).signed(finalBefore()).signed(frozenBefore);
        writeRareParts(out.count(revisionBound));
        out.optional(splice, EpisodeSplice::write);
    }

    @Override
    protected void readState(Decoder in) {
        timeline.read(in);
        windows.read(in);
        clock.read(in);
        configs.read(in);
        deadlines.read(in);
        due = in.signed();
        staleFrom = in.signed();
        unquoted = in.integer();
        setFinalBefore(in.signed());
        frozenBefore = in.signed();
        revisionBound = in.count();
        readRareParts(in);
        splice = in.optional(EpisodeSplice::read);
    }

    @Override
    protected void readReleased(Decoder in) {
        throw new UnreadableState("a series of episodes has a format that had none");
    }
}
