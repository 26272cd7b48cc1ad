package weir.query;

import java.util.Arrays;
import java.util.function.BiConsumer;
import weir.codec.Encoder;
import weir.engine.SeriesView;
import weir.engine.SeriesView.CurrentRow;
import weir.engine.StateView;
import weir.plan.PipelineSettings;
import weir.query.archive.ArchiveReader;
import weir.query.archive.RowPosition;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.SeriesKey;
import weir.value.Value;

/** A page of the rows that touch a range, as they stand now, with each series' newest first. */
public final class RowHistory {
    /** {@code output} may drop most rows, so even a short page looks at this many windows of a series. */
    private static final int LEAST_WINDOWS = 64;

    private final Browse browse;
    private final PipelineSettings pipeline;
    private final byte[] firstSeries;

    public RowHistory(Browse browse) {
        this.browse = browse;
        pipeline = browse.selector().schema().pipeline();
        firstSeries = browse.firstSeries();
    }

    public Question<Page> question() {
        if (!pipeline.hasWindowedRows()) {
            browse.selector().schema().requireArchive();
        }
        return browse.question(pipeline.hasWindowedRows() ? null : browse.range(), (partition, page) -> {
            // The state comes first: a row that is sent meanwhile is then found twice, and never missed.
            Page current = new Page(browse.limit());
            if (pipeline.hasWindowedRows()) {
                addCurrent(partition.state(), current);
            }
            if (pipeline.archive() != null) {
                addArchived(partition.archive(), page);
            }
            page.merge(current);
        });
    }

    private void addCurrent(StateView state, Page page) {
        boolean onlyUnsent = pipeline.archive() != null;
        walk(state::series, page, (series, head) -> {
            int most = Math.max(browse.limit(), LEAST_WINDOWS);
            SeriesView.LastRows last = state.lastRows(series, head, rest(series), most, onlyUnsent);
            for (CurrentRow row : last.rows()) {
                if (touches(row.time()) && !(onlyUnsent && row.sent())) {
                    add(page, position(series, browse.placeOf(row)), browse.item(series, row));
                }
            }
            if (last.moreBefore() != -Times.NEVER) {
                page.endAt(positionBefore(series, last.moreBefore()));
            }
        });
    }

    private void addArchived(ArchiveReader archive, Page page) {
        walk(
                archive::series,
                page,
                (series, listed) ->
                        archive.scanBackwards(series, ArchiveReader.reaching(rest(series), listed), (block, at) -> {
                            CurrentRow row = Browse.archived(block, at);
                            Fields item = browse.item(series, row).with("whole", Value.Bool.of(block.isWhole(at)));
                            return !touches(row.time()) || add(page, position(series, block.place(at)), item);
                        }));
    }

    private void walk(Selector.Index index, Page page, BiConsumer<SeriesKey, byte[]> visitor) {
        browse.walkSome(
                index, firstSeries, series -> page.endAt(positionBefore(series, Times.NEVER)), (series, stored) -> {
                    visitor.accept(series, stored);
                    return page.next() == null;
                });
    }

    private boolean touches(Interval time) {
        return browse.range().overlaps(time) || browse.range().holds(time.start());
    }

    /** What earlier pages have left of the range. */
    private Interval rest(SeriesKey series) {
        Interval range = browse.range();
        if (browse.start().length < RowPosition.BYTES || !Arrays.equals(series.bytes(), firstSeries)) {
            return range;
        }
        return new Interval(
                range.start(),
                Math.min(range.end(), 1 - RowPosition.atEndOf(browse.start()).start()));
    }

    private boolean add(Page page, byte[] position, Fields item) {
        return Arrays.compareUnsigned(position, browse.start()) < 0 || page.add(position, item);
    }

    /** Pages are in rising order of position, so the place is negated. */
    private static byte[] position(SeriesKey series, RowPosition place) {
        return new RowPosition(-place.start(), -place.rank())
                .write(new Encoder().raw(series.bytes()))
                .toBytes();
    }

    /** Where the rows begin that start before the time. */
    private static byte[] positionBefore(SeriesKey series, long time) {
        return position(series, new RowPosition(time - 1, Long.MAX_VALUE));
    }
}
