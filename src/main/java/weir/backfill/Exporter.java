package weir.backfill;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import weir.backfill.Slice.PieceKind;
import weir.codec.Encoder;
import weir.engine.operators.window.CarryOver;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowOperator;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.RestorePoints;
import weir.fold.Timeline;
import weir.time.Interval;
import weir.time.Times;

/** Writes the state of one recomputed series as {@link Slice}s. */
final class Exporter {

    private final WindowOperator operator;
    private final WindowedSeries series;
    private final PieceWriter pieces;

    Exporter(WindowOperator operator, WindowedSeries series, Consumer<Recomputation.Part> parts) {
        this.operator = operator;
        this.series = series;
        pieces = new PieceWriter(series.key(), parts);
    }

    /**
     * @param dependents the range with the earlier and later windows that depend on it
     * @param evenWithoutRows whether having no row in the range means that the service's are to go
     */
    void export(Interval asked, Interval dependents, boolean evenWithoutRows) {
        Interval range = new Interval(asked.start(), dependents.end());
        boolean hasRows = series.hadRows(asked);
        if (!hasRows && !(evenWithoutRows && range.end() > asked.end())) {
            return;
        }
        writeSlices(new Interval(dependents.start(), asked.start()), range.end(), true);
        writeSlices(range, range.end(), hasRows);
    }

    private void writeSlices(Interval range, long until, boolean hasRows) {
        long newest = Objects.requireNonNull(series.lastBefore(Times.NEVER)).start();
        for (long start = range.start(), end; start < range.end(); start = end) {
            end = Slice.endWithin(series, new Interval(start, range.end()));
            Slice slice =
                    new Slice(new Interval(start, end), start == range.start(), end == until, newest, until, hasRows);
            slice.write(next(PieceKind.HEADER));
            // The service may no longer have the windows on either side.
            boolean withBefore = slice.first() && operator.reachesIntoNeighbours();
            boolean withAfter = slice.last() && operator.reachesIntoNeighbours();
            long from = withBefore ? series.spec().windowOf(start - 1).start() : start;
            long to = withAfter ? series.spec().windowOf(end).end() : end;
            if (slice.first() && series.context().plan().carries()) {
                LongStream.of(from, start).distinct().forEach(this::writeRestorePoint);
            }
            if (slice.first() && series.spec().slides()) {
                OverlappingRows.writePanesBefore(series, start, next(PieceKind.PANES));
            }
            series.windowsIn(new Interval(from, to)).forEach(this::writeWindow);
            next(PieceKind.END);
            pieces.send();
        }
    }

    private void writeRestorePoint(long time) {
        Window before = series.lastBefore(time);
        CarryOver carryOver = before == null ? null : before.carryOver();
        Encoder out = next(PieceKind.RESTORE_POINT).signed(time).flag(carryOver != null);
        if (before != null && carryOver != null) {
            long cycleEnd = before.end() == time ? carryOver.cycleEnd() : time;
            carryOver.endingAt(cycleEnd).write(out);
            Timeline timeline = series.timeline();
            (timeline == null ? RestorePoints.State.START : timeline.stateAt(time)).write(out);
        }
    }

    private void writeWindow(Window window) {
        window.write(next(PieceKind.WINDOW).interval(window.key()));
        Timeline timeline = series.timeline();
        if (timeline != null) {
            timeline.export(window.key(), segment -> next(PieceKind.SEGMENT).bytes(segment));
        }
    }

    private Encoder next(PieceKind kind) {
        if (pieces.isFull()) {
            pieces.send();
        }
        return pieces.piece().count(kind.ordinal());
    }
}
