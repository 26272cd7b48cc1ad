package weir.engine.operators.window;

import java.util.List;
import java.util.stream.LongStream;
import weir.engine.SeriesView;
import weir.row.Row;
import weir.time.Interval;
import weir.time.Times;

/** The rows of a copy of a series, as they would be if all of its windows fired now. */
record WindowView(WindowedSeries series, WindowOperator operator, Evaluator evaluator) implements SeriesView {
    @Override
    public CurrentRow latest() {
        operator.catchUp(series, 0);
        Window last = series.lastBefore(Times.NEVER);
        if (last == null) {
            return new CurrentRow(Interval.at(series.newest()), null, true);
        }
        Window before = series.context().plan().carries() ? series.before(last) : null;
        if (before != null && before.isDirty()) {
            rowOf(before);
        }
        return rowOf(last);
    }

    @Override
    public List<CurrentRow> rows(Interval range, int most) {
        operator.catchUp(series, 0);
        return series.streamIn(range)
                .filter(window -> !window.isExpired())
                .map(this::rowOf)
                .filter(row -> row.shaped() != null)
                .limit(most)
                .toList();
    }

    /** It leaves the window's carry-over in the copy, for the next one's row. */
    private CurrentRow rowOf(Window window) {
        Evaluation result = evaluator.evaluate(series, window);
        window.setCarryOver(result.carryOver(), result.inherited());
        Row row = result.row();
        if (row == null) {
            return new CurrentRow(window.key(), null, !window.isDirty());
        }
        // A dirty window may yet have the same row.
        boolean sent =
                !window.isDirty() || Emitter.digestOf(row) == window.emission().digest();
        Row shown = sent && window.emission().published() ? row.withRevision(row.revision() - 1) : row;
        return new CurrentRow(window.key(), series.context().pipeline().output().shape(shown), sent);
    }

    @Override
    public LongStream staleFrom(Interval range) {
        Interval relevant = series.context().plan().carries() ? new Interval(-Times.NEVER, range.end()) : range;
        return series.trigger().dirty.stretches().stream()
                .map(relevant::intersection)
                .filter(stretch -> stretch.length() > 0)
                .flatMap(series::streamIn)
                .filter(Window::isDirty)
                .mapToLong(Window::staleFrom);
    }
}
