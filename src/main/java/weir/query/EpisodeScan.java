package weir.query;

import java.util.function.Predicate;
import weir.query.archive.ArchiveReader;
import weir.query.archive.Block;
import weir.row.TimeStyle;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.SeriesKey;

/**
 * One query's pass over the episodes of one series. A closed one counts in the range and the window that hold its start. But
 * it may last for months, so figures over time take in each the part that lies there, as they do in a roll-up.
 */
final class EpisodeScan implements ArchiveReader.RowVisitor {
    private final Query query;
    private final Partial found;
    private final SeriesKey series;
    private final Predicate<Fields> filter;
    private final boolean overTime;

    /** Whether some figure counts an episode whole, so that it matters if an edge cuts one. */
    private final boolean byStart;

    private final long tieBreak;
    private boolean cutByRange;
    private boolean cutByWindow;

    EpisodeScan(Partial found, SeriesKey series, Predicate<Fields> filter) {
        this.found = found;
        this.series = series;
        this.filter = filter;
        query = found.query;
        overTime = query.figures().stream().anyMatch(Figure::isOverTime);
        byStart = !query.figures().stream().allMatch(Figure::isOverTime);
        tieBreak = Scan.tieBreakOf(series);
    }

    @Override
    public boolean visit(Block block, int at) {
        Interval time = new Interval(block.start(at), block.end(at));
        Fields row = block.row(at);
        if (!filter.test(row) || !time.overlaps(query.range())) {
            return true;
        }
        if (time.end() != Times.NEVER) {
            add(row, time);
        } else if (overTime || query.range().holds(time.start())) {
            found.open.add(series.bytes(), named().with("since", TimeStyle.ISO.show(time.start())));
        }
        return true;
    }

    private void add(Fields row, Interval time) {
        Interval inRange = time.intersection(query.range());
        if (byStart && !cutByRange && !inRange.equals(time)) {
            cutByRange = true;
            found.cuts.add(series.bytes(), named().with("row", Coverage.show(time)));
        }
        long from = inRange.start();
        while (from < inRange.end() && (overTime || from == time.start())) {
            Interval window = query.windowOf(from);
            long to = Math.min(window.end(), inRange.end());
            found.groups.add(row, window, from == time.start() ? new Moment(from, tieBreak, 0, 0, 0) : null, to - from);
            if (byStart && !cutByWindow && to < inRange.end()) {
                cutByWindow = true;
                found.windowCuts.add(series.bytes(), named().with("row", Coverage.show(time)));
            }
            from = to;
        }
    }

    private Fields named() {
        return Fields.EMPTY.with("key", query.schema().keyOf(series));
    }
}
