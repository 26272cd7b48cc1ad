package weir.backfill;

import static weir.engine.operators.timewindow.SlidingSeries.panesOf;

import java.util.List;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.fold.PaneAggregate;
import weir.fold.PaneTree;
import weir.time.Interval;

/**
 * The sliding windows that reach across an end of a replaced range. Those at its start also hold panes before it. The service
 * has them or, where it has forgotten them, the source stands in. If neither does, the rows stay as they were sent.
 */
final class OverlappingRows {
    private final WindowedSeries series;
    private final PaneTree panes;
    private final Interval range;

    /** The panes before the range that its first row holds, and those of them that the service lacks. */
    private final Interval earlier;

    private final Interval forgotten;
    private final boolean wasMarkedLost;

    /** What the source has of the earlier panes and, if it is files, from when on those seem to have every reading. */
    private List<PaneAggregate> computed = List.of();

    private long filesFrom;

    /** Must come before the range is reopened. */
    OverlappingRows(WindowedSeries series, Interval range) {
        this.series = series;
        this.range = range;
        panes = panesOf(series);
        earlier = panesBefore(series, range.start());
        filesFrom = range.start();
        long lostUntil = panes.lostUntil(range.start());
        wasMarkedLost = lostUntil > earlier.start();
        Interval unused = unusedPanes();
        forgotten = wasMarkedLost ? new Interval(earlier.start(), Math.max(lostUntil, unused.end())) : unused;
    }

    private static Interval panesBefore(WindowedSeries series, long start) {
        return new Interval(series.spec().rowOf(series.spec().windowOf(start)).start(), start);
    }

    /** Those of the earlier panes whose rows have all expired. */
    private Interval unusedPanes() {
        Interval stretch = series.expired().atOrAfter(range.start());
        if (stretch == null || stretch.start() >= range.start()) {
            return Interval.at(earlier.start());
        }
        long firstKept = series.streamIn(stretch.intersection(series.spec().windowsHolding(range.start())))
                .filter(window -> !window.isExpired())
                .mapToLong(Window::start)
                .findFirst()
                .orElse(stretch.end());
        Interval unused = earlier.intersection(
                new Interval(stretch.start(), panesBefore(series, firstKept).start()));
        return unused.length() > 0 ? unused : Interval.at(earlier.start());
    }

    /**
     * Files seem to have every reading from their first one among those panes, or all along if they have an earlier one too. One
     * that is far earlier, and followed by none, is only a baseline.
     */
    static void writePanesBefore(WindowedSeries source, long start, Encoder out) {
        Interval earlier = panesBefore(source, start);
        List<PaneAggregate> panes = panesOf(source).in(earlier);
        long firstRead = panes.stream()
                .filter(pane -> pane.readings() > 0)
                .mapToLong(pane -> pane.time().start())
                .findFirst()
                .orElse(start);
        boolean allAlong = firstRead < start
                ? source.lastBefore(earlier.start()) != null
                : panesOf(source).before(earlier.start()).stream().anyMatch(part -> part.readings() > 0);
        out.signed(allAlong ? earlier.start() : firstRead).list(panes, PaneAggregate::write);
    }

    void takePanes(Decoder in) {
        filesFrom = in.signed();
        computed = in.list(same -> PaneAggregate.read(series.context().plan(), in));
    }

    /** For the range that starts all that is replaced. Returns the work done. */
    int restoreForgotten(boolean files) {
        if (forgotten.length() == 0) {
            return 0;
        }
        boolean imported = series.hasHistory() && series.history().imported().overlaps(forgotten);
        long from = files ? Math.min(filesFrom, forgotten.end()) : imported ? forgotten.end() : forgotten.start();
        Interval known = forgotten.intersection(Interval.from(from));
        int work = panes.clear(known);
        for (PaneAggregate pane : computed) {
            work += known.holds(pane.time().start()) ? 1 + panes.put(pane.time(), pane) : 0;
        }
        if (wasMarkedLost || known.start() > forgotten.start()) {
            Interval last = series.spec().windowOf(known.start() - 1);
            work += panes.put(last, PaneAggregate.lost(series.context().plan(), last));
        }
        return work;
    }

    /** The kept rows that start in the range and end after it go out again, as those within it do. Returns the work done. */
    int emitLaterAgain() {
        int work = 0;
        for (Window window : series.windowsIn(new Interval(range.end(), endOfRows(series, range.end())))) {
            window.emitAgain();
            work++;
        }
        return work;
    }

    /** The end of the last row that starts before that edge. */
    static long endOfRows(WindowedSeries series, long edge) {
        return series.spec().slides() ? series.spec().windowsHolding(edge - 1).end() : edge;
    }

    /** The same, as far as a range may be extended: where keys are looked up, all series must end at one time. */
    static long endOfExtension(WindowedSeries series, long edge) {
        return series.context().pipeline().settings().lookedUpKey() == null ? endOfRows(series, edge) : edge;
    }

    /** The same, as far as the readings of files go on. */
    static long endOfRowsInFiles(WindowedSeries source, long edge) {
        long end = endOfExtension(source, edge);
        if (end > edge) {
            for (Window window : source.windowsNewestFirst()) {
                if (window.readings() > 0) {
                    return Math.max(edge, Math.min(end, window.end()));
                }
            }
        }
        return edge;
    }

    /** The first window from that edge on whose row lacks no pane. */
    static long firstWhole(WindowedSeries series, long edge) {
        return series.spec().slides()
                ? Math.max(
                        edge,
                        series.spec()
                                .windowsOfRows(Interval.from(panesOf(series).lostUntil(edge)))
                                .start())
                : edge;
    }
}
