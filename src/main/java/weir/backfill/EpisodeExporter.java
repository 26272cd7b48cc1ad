package weir.backfill;

import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.operators.episode.EpisodeOperator;
import weir.engine.operators.episode.EpisodeSeries;
import weir.engine.operators.episode.EpisodeSource;
import weir.message.Reading;
import weir.message.Rejection;
import weir.row.Row;
import weir.store.Store;
import weir.time.Interval;
import weir.value.SeriesKey;

/** Writes recomputed series of episodes: for each an outline, then its rows, and then its readings. The service takes what it needs. */
final class EpisodeExporter implements SeriesExporter {
    /** What a piece after the outline holds. Stored by position: add only at the end. */
    enum Content {
        ROWS,
        READINGS
    }

    private static final int ROWS_IN_PIECE = 500;

    private final Engine<EpisodeSeries> engine;
    private boolean withDependents;

    EpisodeExporter(OperatorContext context) {
        engine = new Engine<>(context, new EpisodeOperator(context));
    }

    /** It takes all, since an episode may reach any distance from the range. */
    @Override
    public @Nullable Rejection accept(Reading reading, long now) {
        return engine.accept(reading, null, now);
    }

    @Override
    public void finish() {
        engine.finish();
    }

    @Override
    public void includeDependents(Store scratch) {
        withDependents = true;
    }

    @Override
    public void export(Interval range, boolean allSeries, long earliest, Consumer<Recomputation.Part> parts) {
        engine.cache().forEach(series -> {
            EpisodeSource source = new EpisodeSource(series, range);
            if (allSeries || source.hasReadings()) {
                write(source, new PieceWriter(series.key(), parts));
            }
        });
    }

    private void write(EpisodeSource source, PieceWriter pieces) {
        EpisodeSource.Outline outline = source.outline(withDependents);
        outline.write(pieces.piece());
        pieces.send();
        int[] rows = {0};
        source.forEachRow(outline, row -> {
            Encoder out = pieces.piece().size() == 0 ? pieces.piece().count(Content.ROWS.ordinal()) : pieces.piece();
            out.value(row.key()).interval(row.time()).value(row.figures());
            out.value(Objects.requireNonNull(row.lineage())).flag(row.estimated());
            if (++rows[0] % ROWS_IN_PIECE == 0 || pieces.isFull()) {
                pieces.send();
            }
        });
        pieces.send();
        source.forEachChunk(outline, (chunk, until) -> {
            pieces.piece().count(Content.READINGS.ordinal()).signed(until).bytes(chunk);
            pieces.send();
        });
    }

    static Row readRow(SeriesKey series, Decoder in) {
        return new Row(series, in.fields(), in.interval(), null, 0, in.fields(), in.fields(), in.flag(), true);
    }
}
