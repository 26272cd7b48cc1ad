package weir.engine.operators.window;

import java.util.List;
import java.util.stream.LongStream;
import weir.engine.SeriesView;
import weir.row.Row;
import weir.time.Interval;
import weir.time.Times;
import weir.window.Ranges;

/** The rows of a copy of a series, as they would be if all of its windows fired now. */
record WindowView(WindowedSeries series, WindowOperator operator, Evaluator evaluator, Emitter emitter)
        implements SeriesView {
    @Override
    public CurrentRow latest() {
        operator.catchUp(series, 0);
        Window last = series.lastBefore(Times.NEVER);
        if (last == null) {
            return new CurrentRow(Interval.at(series.newest()), null, true);
        }
        updateEarlierInRow(last.key());
        Window before = series.context().plan().carries() ? series.before(last) : null;
        if (before != null && before.isDirty()) {
            rowOf(before);
        }
        return rowOf(last);
    }

    @Override
    public List<CurrentRow> rows(Interval range, int most) {
        operator.catchUp(series, 0);
        Interval windows = series.spec().windowsOfRows(range);
        Window first = series.firstFrom(windows.start());
        if (first != null) {
            updateEarlierInRow(first.key());
        }
        return series.streamIn(windows)
                .filter(window -> !window.isExpired())
                .map(this::rowOf)
                .filter(row -> row.shaped() != null)
                .limit(most)
                .toList();
    }

    @Override
    public LastRows lastRows(Interval range, int most, boolean onlyUnsent) {
        operator.catchUp(series, 0);
        Ranges dirty = series.trigger().dirty;
        long firstDirty = dirty.isEmpty() ? Times.NEVER : dirty.hull().start();
        long least = onlyUnsent ? Math.max(range.start(), firstDirty) : range.start();
        long from = range.end();
        Window window = series.lastBefore(series.spec().windowsOfRows(range).end());
        for (int left = most; left > 0 && window != null && window.key().end() > least; left--) {
            from = series.spec().rowOf(window.key()).start();
            window = series.before(window);
        }
        return new LastRows(
                from < range.end() ? rows(new Interval(from, range.end()), Integer.MAX_VALUE) : List.of(),
                window != null && window.key().end() > least ? from : -Times.NEVER);
    }

    /** A row takes the earlier windows within its time as they last fired, so in the copy those fire that may have changed. */
    private void updateEarlierInRow(Interval window) {
        Ranges dirty = series.trigger().dirty;
        long from = dirty.isEmpty()
                ? Times.NEVER
                : Math.max(dirty.hull().start(), series.spec().rowOf(window).start());
        if (from < window.start()) {
            series.streamIn(new Interval(from, window.start()))
                    .filter(earlier -> !earlier.isExpired())
                    .forEach(this::rowOf);
        }
    }

    /** It leaves the window's carry-over in the copy, for the next one's row. */
    private CurrentRow rowOf(Window window) {
        Evaluation result = evaluator.evaluate(series, window);
        boolean changed = operator.mayHaveChanged(window, result);
        window.setCarryOver(result.carryOver(), result.inherited());
        operator.keep(series, window, result);
        Interval time = series.spec().rowOf(window.key());
        Row row = result.row();
        if (row == null) {
            return new CurrentRow(time, null, !changed);
        }
        // A changed window may yet have the same row.
        boolean sent = !changed || emitter.digestOf(row) == window.emission().digest();
        Row shown = sent && window.emission().published() ? row.withRevision(row.revision() - 1) : row;
        return new CurrentRow(time, series.context().pipeline().output().shape(shown), sent);
    }

    @Override
    public LongStream staleFrom(Interval range) {
        Interval relevant = series.context().plan().carries()
                ? new Interval(-Times.NEVER, series.spec().windowsOfRows(range).end())
                : range;
        LongStream ofWindows = series.trigger().dirty.stretches().stream()
                .map(relevant::intersection)
                .filter(stretch -> stretch.length() > 0)
                .flatMap(series::streamIn)
                .filter(Window::isDirty)
                .mapToLong(Window::staleFrom);
        return series.hasDeferredReadings()
                ? LongStream.concat(ofWindows, LongStream.of(series.deferredStaleFrom()))
                : ofWindows;
    }
}
