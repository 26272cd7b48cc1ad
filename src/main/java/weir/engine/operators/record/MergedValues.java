package weir.engine.operators.record;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.OperatorContext;
import weir.lineage.ConfigHistory;
import weir.lineage.Provenance;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.plan.KnownFigures;
import weir.value.Fields;

/** The latest values of a series in a pipeline that merges without a window. */
public final class MergedValues {
    final Latest latest;

    /** The {@link ConfigHistory#run} that last looked at them. */
    private int run;

    private Provenance earlier;

    MergedValues(ConfigHistory history) {
        this(new Latest(), history.run(), Provenance.NONE);
    }

    private MergedValues(Latest latest, int run, Provenance earlier) {
        this.latest = latest;
        this.run = run;
        this.earlier = earlier;
    }

    /**
     * Comes before any reading is added. A config without {@code merge} leaves no trace in the series, so each that has
     * run since counts as having had its readings.
     *
     * @param newest the time of the series' newest reading
     */
    void catchUp(ConfigHistory history, long newest) {
        if (run != history.run()) {
            earlier = earlier.with(history.since(run, newest));
            run = history.run();
        }
    }

    void add(Provenance ofReading) {
        earlier = earlier.with(ofReading);
    }

    /** @param record the one that brings the row about */
    Figures figures(OperatorContext context, Merger merger, long time, Fields record, Fields key) {
        KnownFigures known =
                new KnownFigures(context.pipeline(), context.history().mismatches(earlier));
        Fields merged = known.merged(merger, latest, time);
        earlier = known.mergedAreNew() ? Provenance.NONE : earlier;
        Fields all = known.withDerived(merger, merged, record, key, time);
        return new Figures(all, merger.isComplete(merged, field -> false), known.rowLineage());
    }

    public record Figures(Fields all, boolean complete, Fields lineage) {}

    void write(Encoder out) {
        latest.write(out);
        earlier.write(out.count(run));
    }

    static MergedValues read(Decoder in) {
        Latest latest = Latest.read(in);
        return in.isExtended()
                ? new MergedValues(latest, in.integer(), Provenance.read(in))
                : new MergedValues(latest, 0, Provenance.NONE);
    }
}
