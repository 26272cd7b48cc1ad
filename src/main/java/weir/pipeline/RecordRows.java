package weir.pipeline;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.fold.Derivation;
import weir.fold.Recipe;
import weir.lineage.ConfigHistory;
import weir.lineage.Mismatches;
import weir.lineage.Provenance;
import weir.merge.Claims;
import weir.merge.Latest;
import weir.merge.Merger;
import weir.message.InputSettings;
import weir.message.Reading;
import weir.message.Rejection;
import weir.row.Row;
import weir.row.RowFitter;
import weir.value.Fields;
import weir.value.Interval;

/** Pipelines without windows or spans: each record gives a row at once, with its own fields or the merged ones. */
final class RecordRows {
    private final Workspace workspace;
    private final Pipeline pipeline;
    private final Recipe recipe;
    private final ConfigHistory history;
    private final FieldSizer sizer;

    RecordRows(Workspace workspace) {
        this.workspace = workspace;
        pipeline = workspace.pipeline();
        recipe = workspace.recipe();
        history = workspace.history();
        sizer = new FieldSizer(recipe);
    }

    boolean needsState() {
        return recipe.merger() != null || recipe.duplicates() == InputSettings.Duplicates.DROP;
    }

    /** @param parsedFor the labels of the config that parsed the reading, if that was another */
    @Nullable
    Rejection accept(Series series, Reading reading, byte @Nullable [] parsedFor, long now) {
        Fields fields = reading.fields();
        if (recipe.duplicates() == InputSettings.Duplicates.DROP) {
            fields = withoutDuplicates(series, reading, now);
        }
        if (fields == null) {
            return null;
        }
        Merger merger = recipe.merger();
        return merger == null
                ? pass(reading.with(fields), parsedFor)
                : merge(merger, series, reading.with(fields), parsedFor, now);
    }

    @Nullable
    Rejection pass(Reading reading, byte @Nullable [] parsedFor) {
        Fields figures = recipe.ownFields().of(reading.fields());
        if (parsedFor != null && history.merges(history.configOf(parsedFor))) {
            // That config derives later, so these are still the fields that its results would replace.
            figures = new Derivation(pipeline.settings().derive()).withoutResults(figures);
        }
        Mismatches mismatches = history.mismatches(provenanceOf(reading, parsedFor, reading.time()));
        Fields lineage = mismatches.isEmpty()
                ? recipe.lineage().rows()
                : new KnownFigures(pipeline, mismatches).ofRecord().rowLineage();
        Row row = row(reading, reading.time(), pipeline.labelled(reading.key(), figures), lineage);
        Fields shaped = pipeline.output().shape(row);
        int room = pipeline.roomFor(reading.key());
        if (shaped != null && !RowFitter.fits(shaped, room)) {
            return Footprint.tooLarge(room);
        }
        if (pipeline.feedsRollUps() && !RowFitter.fits(row.figures(), room)) {
            return Footprint.tooLarge(room);
        }
        send(row, shaped);
        return null;
    }

    private Provenance provenanceOf(Reading reading, byte @Nullable [] parsedFor, long time) {
        Provenance provenance =
                parsedFor == null ? Provenance.NONE : Provenance.NONE.with(history.configOf(parsedFor), time);
        return recipe.lineage().rollsUp() ? provenance.withRow(reading.fields(), time) : provenance;
    }

    private void send(Row row, @Nullable Fields shaped) {
        if (pipeline.feedsRollUps()) {
            workspace.sink().row(row, false);
        }
        if (shaped != null) {
            workspace.sink().publish(row, shaped);
        }
    }

    private @Nullable Rejection merge(
            Merger merger, Series series, Reading reading, byte @Nullable [] parsedFor, long now) {
        Rejection tooLarge = makeRoom(series, reading);
        if (tooLarge != null) {
            return tooLarge;
        }
        // One timestamp in the future must not freeze a value until it comes true.
        long time = Math.min(reading.time(), now);
        long previous = series.newest;
        series.newest = Math.max(previous, time);
        MergedValues values = series.latest == null ? new MergedValues(history) : series.latest;
        series.latest = values;
        values.catchUp(history, previous);
        values.add(provenanceOf(reading, parsedFor, time));
        Fields brought = merger.brought(reading.fields());
        boolean news = Latest.bringsValue(brought)
                ? values.latest.add(brought, reading.moment().at(time))
                : time >= previous;
        if (!news || !merger.triggers(reading.fields()) || !merger.isWithin(time - previous)) {
            return null;
        }
        MergedValues.Figures figures = values.figures(workspace, merger, series.newest, reading.fields());
        if (figures.complete()) {
            Row row = row(
                    reading,
                    series.newest,
                    RowFitter.fit(pipeline.labelled(series.key, figures.all()), pipeline.roomFor(series.key)),
                    figures.lineage());
            send(row, pipeline.output().shape(row));
        }
        return null;
    }

    private @Nullable Rejection makeRoom(Series series, Reading reading) {
        Map<Long, Integer> sizes = sizer.measure(reading.fields(), series.footprint != null);
        if (sizes.isEmpty()) {
            return null;
        }
        workspace.budget().spend(4 * reading.fields().weight());
        series.footprint = series.footprint == null ? new Footprint() : series.footprint;
        return series.footprint.admit(sizes, pipeline.roomFor(series.key));
    }

    /** Remembers the fields of each time for as long as a window would be kept. */
    private @Nullable Fields withoutDuplicates(Series series, Reading reading, long now) {
        byte[] key = Keys.claimsOf(series.key, reading.time());
        byte[] stored = workspace.store().get(key);
        Claims claims = new Claims(recipe.ownFields());
        if (stored != null) {
            claims.read(Decoder.versioned(stored));
        } else if (workspace.isLive()) {
            Clocks clocks = workspace.clocks();
            Interval instant = Interval.at(reading.time());
            clocks.forgets.add(clocks.ageAt(now) + series.rhythm.corrections(), series.key, instant);
        }
        Fields rest = claims.claim(reading.fields());
        if (rest != null) {
            Encoder out = Encoder.versioned();
            claims.write(out);
            workspace.store().put(key, out.toBytes());
        }
        return rest;
    }

    private Row row(Reading reading, long time, Fields figures, Fields lineage) {
        Fields key = pipeline.keyOf(reading.key(), reading.unquoted());
        return new Row(reading.key(), key, Interval.at(time), null, 0, figures, lineage);
    }
}
