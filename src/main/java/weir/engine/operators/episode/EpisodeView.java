package weir.engine.operators.episode;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import weir.engine.SeriesView;
import weir.engine.operators.window.Emission;
import weir.engine.operators.window.Emitter;
import weir.fold.Episode;
import weir.row.Row;
import weir.time.Interval;
import weir.time.Times;

/** The rows of a copy of a series, with all of its readings and as of its last horizon. */
record EpisodeView(EpisodeSeries series, Emitter emitter) implements SeriesView {
    @Override
    public CurrentRow latest() {
        series.timeline.scan(Integer.MAX_VALUE);
        EpisodeWindow last = series.windows.lastBefore(Times.NEVER);
        while (last != null && !isShown(last)) {
            last = series.windows.lastBefore(last.start);
        }
        return last == null
                ? new CurrentRow(Interval.at(series.newest()), null, true)
                : rowOf(last, new EpisodeEvaluator(series));
    }

    @Override
    public List<CurrentRow> rows(Interval range, int most) {
        series.timeline.scan(Integer.MAX_VALUE);
        return rowsOf(
                Stream.iterate(
                        series.windows.firstFrom(range.start()),
                        window -> window != null && window.start < range.end(),
                        window -> series.windows.firstFrom(window.start + 1)),
                most);
    }

    @Override
    public LastRows lastRows(Interval range, int most, boolean onlyUnsent) {
        series.timeline.scan(Integer.MAX_VALUE);
        Deque<EpisodeWindow> wanted = new ArrayDeque<>();
        long from = range.end();
        int left = most;
        // Episodes do not overlap, so of those that start before the range only the last can reach into it.
        for (boolean more = true; more; ) {
            EpisodeWindow window = series.windows.lastBefore(from);
            if (window == null || left-- == 0) {
                return new LastRows(rowsOf(wanted.stream(), most), window == null ? -Times.NEVER : from);
            }
            if (window.dirty || !onlyUnsent) {
                wanted.addFirst(window);
            }
            from = window.start;
            more = from > range.start() || !isShown(window);
        }
        return new LastRows(rowsOf(wanted.stream(), most), -Times.NEVER);
    }

    private List<CurrentRow> rowsOf(Stream<EpisodeWindow> windows, int most) {
        EpisodeEvaluator evaluator = new EpisodeEvaluator(series);
        return windows.filter(this::isShown)
                .map(window -> rowOf(window, evaluator))
                .filter(row -> row.shaped() != null)
                .limit(most)
                .toList();
    }

    /** A copy has no watermark, so every row that was emitted stands. */
    private boolean isShown(EpisodeWindow window) {
        return window.episode != null && (!window.dirty || window.isConfirmed(series.clock.horizon(), Times.LATEST));
    }

    private CurrentRow rowOf(EpisodeWindow window, EpisodeEvaluator evaluator) {
        Episode episode = Objects.requireNonNull(window.episode);
        Emission emission = window.emission;
        boolean open = window.dirty && !window.hasEnded(series.clock.horizon(), Times.LATEST);
        Row row = evaluator.rowOf(episode, open, emission.nextRevision());
        if (row == null) {
            return new CurrentRow(
                    new Interval(episode.start(), open ? Times.NEVER : episode.end()), null, !emission.exists());
        }
        boolean sent = !window.dirty || emitter.digestOf(row) == emission.digest();
        Row shown = sent && emission.published() ? row.withRevision(row.revision() - 1) : row;
        return new CurrentRow(row.time(), series.context().pipeline().output().shape(shown), sent);
    }

    @Override
    public LongStream staleFrom(Interval range) {
        return LongStream.of(series.staleFrom, series.deferredStaleFrom()).filter(time -> time != Times.NEVER);
    }
}
