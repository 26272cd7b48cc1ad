package weir.engine.operators.record;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.Operator;
import weir.engine.OperatorContext;
import weir.engine.SeriesView;
import weir.engine.state.Footprint;
import weir.engine.state.Series;
import weir.engine.state.StateKeys;
import weir.engine.state.Timer;
import weir.fold.AggregationPlan;
import weir.fold.Derivation;
import weir.lineage.ConfigHistory;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.merge.SeenFields;
import weir.message.InputSettings;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.FieldSizer;
import weir.plan.KnownFigures;
import weir.plan.Pipeline;
import weir.row.Row;
import weir.row.RowFitter;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.SeriesKey;

/** Pipelines without windows or spans: each record gives a row at once, with its own fields or the merged ones. */
public final class RecordOperator implements Operator<RecordSeries> {
    private final OperatorContext context;
    private final Pipeline pipeline;
    private final AggregationPlan plan;
    private final ConfigHistory history;
    private final FieldSizer sizer;

    public RecordOperator(OperatorContext context) {
        this.context = context;
        pipeline = context.pipeline();
        plan = context.plan();
        history = context.history();
        sizer = new FieldSizer(plan);
    }

    @Override
    public RecordSeries newSeries(SeriesKey key) {
        return new RecordSeries(key);
    }

    @Override
    public boolean needsState() {
        return plan.merger() != null || plan.duplicates() == InputSettings.Duplicates.DROP;
    }

    @Override
    public @Nullable Rejection onReading(RecordSeries series, Reading reading, byte @Nullable [] parsedWith, long now) {
        Fields fields = reading.fields();
        if (plan.duplicates() == InputSettings.Duplicates.DROP) {
            fields = withoutDuplicates(series, reading, now);
        }
        Merger merger = plan.merger();
        if (fields == null) {
            if (merger != null && reading.time() < series.newest()) {
                context.sink().superseded();
            }
            return null;
        }
        return merger == null
                ? pass(reading.with(fields), parsedWith)
                : merge(merger, series, reading.with(fields), parsedWith, now);
    }

    @Override
    public int onTimer(RecordSeries series, Timer timer, long now) {
        if (timer.window() != null) {
            context.store()
                    .delete(StateKeys.seenFieldsOf(series.key(), timer.window().start()));
        }
        return 0;
    }

    @Override
    public SeriesView view(RecordSeries copy) {
        return () -> new SeriesView.CurrentRow(Interval.at(copy.newest()), shapedValuesOf(copy), true);
    }

    private @Nullable Fields shapedValuesOf(RecordSeries series) {
        Merger merger = plan.merger();
        if (merger == null || series.merged == null) {
            return null;
        }
        series.merged.catchUp(history, series.newest());
        Fields key = pipeline.keyOf(series.key(), 0);
        MergedValues.Figures merged = series.merged.figures(context, merger, series.newest(), Fields.EMPTY, key);
        Fields figures = pipeline.labelled(series.key(), merged.all());
        return pipeline.output().shape(row(series.key(), key, series.newest(), figures, merged.lineage()));
    }

    private @Nullable Rejection pass(Reading reading, byte @Nullable [] parsedWith) {
        Fields figures = plan.ownFields().of(reading.fields());
        if (parsedWith != null && history.merges(history.configOf(parsedWith))) {
            // That config derives later, so these are still the fields that its results would replace.
            figures = new Derivation(pipeline.settings().derive()).withoutResults(figures);
        }
        Mismatches mismatches = history.mismatches(provenanceOf(reading, parsedWith, reading.time()));
        Fields lineage = mismatches.isEmpty()
                ? plan.lineage().rows()
                : new KnownFigures(pipeline, mismatches).ofRecord().rowLineage();
        Fields key = pipeline.keyOf(reading.key(), reading.unquoted());
        Row row = row(reading.key(), key, reading.time(), pipeline.labelled(reading.key(), figures), lineage);
        Fields shaped = pipeline.output().shape(row);
        int room = pipeline.roomFor(reading.key());
        if ((shaped != null && !RowFitter.fits(shaped, room))
                || (pipeline.feedsRollUps() && !RowFitter.fits(row.figures(), room))) {
            return Footprint.tooLarge(room);
        }
        send(row, shaped);
        return null;
    }

    private Provenance provenanceOf(Reading reading, byte @Nullable [] parsedWith, long time) {
        Provenance provenance =
                parsedWith == null ? Provenance.NONE : Provenance.NONE.with(history.configOf(parsedWith), time);
        return plan.lineage().rollsUp() ? provenance.withRow(reading.fields(), time) : provenance;
    }

    private void send(Row row, @Nullable Fields shaped) {
        if (pipeline.feedsRollUps()) {
            context.sink().row(row, false);
        }
        if (shaped != null) {
            context.sink().publish(row, shaped);
        }
    }

    private @Nullable Rejection merge(
            Merger merger, RecordSeries series, Reading reading, byte @Nullable [] parsedWith, long now) {
        Rejection tooLarge = context.makeRoom(series, sizer, reading);
        if (tooLarge != null) {
            return tooLarge;
        }
        // One timestamp in the future must not freeze a value until it comes true.
        long time = Math.min(reading.time(), now);
        long previous = series.newest();
        series.advanceTo(time);
        MergedValues values = series.merged == null ? new MergedValues(history) : series.merged;
        series.merged = values;
        values.catchUp(history, previous);
        values.add(provenanceOf(reading, parsedWith, time));
        merger.noteRecord(time, values.latest);
        Fields brought = merger.brought(reading.fields());
        boolean isLatest = Latest.bringsValue(brought)
                ? values.latest.add(brought, reading.moment().at(time))
                : time >= previous;
        if (!isLatest) {
            context.sink().superseded();
            return null;
        }
        if (!merger.triggers(reading.fields()) || !merger.isWithin(time - previous)) {
            return null;
        }
        Fields key = pipeline.keyOf(reading.key(), reading.unquoted());
        MergedValues.Figures figures = values.figures(context, merger, series.newest(), reading.fields(), key);
        if (figures.complete()) {
            Row row = row(
                    series.key(),
                    key,
                    series.newest(),
                    pipeline.fitted(series.key(), figures.all()),
                    figures.lineage());
            send(row, pipeline.output().shape(row));
        }
        return null;
    }

    /** Remembers the fields of each time for as long as a window would be kept. */
    private @Nullable Fields withoutDuplicates(Series series, Reading reading, long now) {
        byte[] key = StateKeys.seenFieldsOf(series.key(), reading.time());
        byte[] stored = context.store().get(key);
        SeenFields seen = new SeenFields(plan.ownFields());
        if (stored != null) {
            seen.read(Decoder.versioned(stored));
        } else {
            long expiry = context.clocks().retentionTimeAt(now)
                    + pipeline.specOf(series.key()).corrections();
            context.timers().expireAt(series, Interval.at(reading.time()), expiry);
        }
        Fields rest = seen.claim(reading.fields());
        if (rest != null) {
            Encoder out = Encoder.versioned();
            seen.write(out);
            context.store().put(key, out.toBytes());
        }
        return rest;
    }

    private Row row(SeriesKey series, Fields key, long time, Fields figures, Fields lineage) {
        return pipeline.computed(new Row(series, key, Interval.at(time), null, 0, figures, lineage, false));
    }
}
