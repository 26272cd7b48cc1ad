package weir.query;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.codec.Encoder;
import weir.engine.SeriesView.CurrentRow;
import weir.engine.StateView;
import weir.plan.PipelineSettings;
import weir.query.archive.ArchiveReader;
import weir.query.archive.Block;
import weir.query.archive.Contents;
import weir.query.archive.RowPosition;
import weir.row.Row;
import weir.row.TimeStyle;
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.UserError;
import weir.value.Value;

/**
 * One page of a look through a pipeline's series, in order of their keys.
 *
 * @param start what the page before gave as {@link Page#next}; empty for the first
 */
public record Browse(Selector selector, Interval range, byte[] start, int limit) {
    /** The member of an item that holds the row. The other members describe it. */
    public static final String ROW = "row";

    private static final int MOST_SERIES_VISITED = 10_000;

    private PipelineSettings pipeline() {
        return selector.schema().pipeline();
    }

    Question<Page> question(@Nullable Interval archived, BiConsumer<PartitionView, Page> fill) {
        return new Question<>(selector, archived, () -> new Page(limit), partition -> {
            Page page = new Page(limit);
            fill.accept(partition, page);
            return page;
        });
    }

    static CurrentRow archived(Block block, int at) {
        return new CurrentRow(new Interval(block.start(at), block.end(at)), block.row(at), true);
    }

    Fields item(SeriesKey series, CurrentRow row) {
        Interval time = row.time();
        Fields key = selector.schema().keyOf(series);
        Fields.Builder item = new Fields.Builder()
                .put("key", key)
                .put("start", TimeStyle.ISO.show(time.start()))
                .put("end", time.length() == 0 || row.isOpen() ? Value.NULL : TimeStyle.ISO.show(time.end()))
                .put("sent", Value.Bool.of(row.sent()));
        if (pipeline().hasEpisodes()) {
            item.put(Row.OPEN, Value.Bool.of(row.isOpen()));
        }
        return item.put(ROW, Objects.requireNonNullElse(row.shaped(), key)).build();
    }

    /** The newest row of each series whose newest reading lies in the range. */
    public Question<Page> latest() {
        boolean hasState = pipeline().hasWindowedRows() || pipeline().merge() != null;
        if (hasState) {
            return latestInState(state -> state::series, row -> true);
        }
        selector.schema().requireArchive();
        return question(range, (partition, page) -> {
            ArchiveReader archive = partition.archive();
            walkSome(archive::series, page, (series, listed) -> {
                ArchiveReader.RowVisitor newest = (block, at) ->
                        addLatest(page, series, new StateView.Newest(block.start(at), archived(block, at)));
                archive.scan(series, Interval.at(Times.NEVER), name -> true, newest);
                return page.next() == null;
            });
        });
    }

    /** The same for the series whose newest episode is open, or for all others. */
    public Question<Page> latestEpisodes(boolean open) {
        return latestInState(state -> open ? state::seriesWithOpenEpisode : state::series, row -> row.isOpen() == open);
    }

    private Question<Page> latestInState(Function<StateView, Selector.Index> index, Predicate<CurrentRow> wanted) {
        return question(null, (partition, page) -> {
            StateView state = partition.state();
            walkSome(index.apply(state), page, (series, head) -> {
                StateView.Newest newest =
                        range.holds(state.newestTime(series, head)) ? state.newest(series, head) : null;
                return newest == null || !wanted.test(newest.row()) || addLatest(page, series, newest);
            });
        });
    }

    private void walkSome(Selector.Index index, Page page, BiPredicate<SeriesKey, byte[]> visitor) {
        walkSome(index, start, series -> page.endAt(series.bytes()), visitor);
    }

    /** Ends the page after a bounded number of series, so that a search among a million does not time out. */
    void walkSome(
            Selector.Index index, byte[] least, Consumer<SeriesKey> endPage, BiPredicate<SeriesKey, byte[]> visitor) {
        int[] visited = {0};
        selector.walk(index, least, (series, stored) -> {
            if (visited[0]++ == MOST_SERIES_VISITED) {
                endPage.accept(series);
                return false;
            }
            return !selector.isFound(series) || visitor.test(series, stored);
        });
    }

    private boolean addLatest(Page page, SeriesKey series, StateView.Newest newest) {
        if (!range.holds(newest.time()) || newest.time() == -Times.NEVER) {
            return true;
        }
        return page.add(series.bytes(), item(series, newest.row()).with("time", TimeStyle.ISO.show(newest.time())));
    }

    /** The rows that start in the range: from the archive or, without one, of the windows that are still kept. */
    public Question<Page> rows() {
        byte[] firstSeries = firstSeries();
        if (pipeline().archive() == null && pipeline().hasWindowedRows()) {
            return question(null, (partition, page) -> {
                StateView state = partition.state();
                selector.walk(state::series, firstSeries, (series, head) -> {
                    // Asks for extra rows, since some with the same start may have been on the previous page.
                    for (CurrentRow row : state.rows(series, head, rest(series, firstSeries), 2 * limit + 1)) {
                        addRow(page, series, placeOf(row), row);
                    }
                    return page.next() == null;
                });
            });
        }
        selector.schema().requireArchive();
        return question(range, (partition, page) -> {
            ArchiveReader archive = partition.archive();
            selector.walk(archive::series, firstSeries, (series, listed) -> {
                ArchiveReader.RowVisitor inRange = (block, at) ->
                        block.start(at) < range.start() || addRow(page, series, block.place(at), archived(block, at));
                archive.scan(series, rest(series, firstSeries), name -> true, inRange);
                return page.next() == null;
            });
        });
    }

    /** Of a page of rows. */
    byte[] firstSeries() {
        return Arrays.copyOf(start, Math.max(0, start.length - RowPosition.BYTES));
    }

    /** The place that the row has, or would have, in an archive. */
    RowPosition placeOf(CurrentRow row) {
        return new RowPosition(
                row.time().start(), pipeline().hasEpisodes() ? 0 : row.time().length());
    }

    /** What earlier pages have left of the range. */
    private Interval rest(SeriesKey series, byte[] firstSeries) {
        if (start.length < RowPosition.BYTES || !Arrays.equals(series.bytes(), firstSeries)) {
            return range;
        }
        return new Interval(Math.max(range.start(), RowPosition.atEndOf(start).start()), range.end());
    }

    private boolean addRow(Page page, SeriesKey series, RowPosition place, CurrentRow row) {
        byte[] position = place.write(new Encoder().raw(series.bytes())).toBytes();
        return Arrays.compareUnsigned(position, start) < 0 || page.add(position, item(series, row));
    }

    /**
     * The series whose rows leave holes in the range: those with a row in or before it, and those named in full.
     *
     * @param columns in which a row must have a value to give cover
     * @param unit in which holes are counted; null for the rows' span
     */
    public Question<Page> gaps(List<Path> columns, @Nullable CalendarDuration unit) {
        Schema schema = selector.schema();
        if (pipeline().hasEpisodes()) {
            throw new UserError(
                    "episodes leave no gaps, since the time between them has no rows; to find outages, give a pipeline window: {silent: 10m}");
        }
        schema.requireArchive();
        if (!pipeline().hasWindowedRows() || range.start() == -Times.NEVER || range.end() == Times.NEVER) {
            throw new UserError("gaps need both from and to, and a pipeline whose rows have spans");
        }
        Set<String> needed = columns.stream().map(column -> column.name(0)).collect(Collectors.toSet());
        return question(range, (partition, page) -> {
            ArchiveReader archive = partition.archive();
            Set<SeriesKey> named = Objects.requireNonNullElseGet(selector.exactly(), TreeSet::new);
            named.removeIf(series -> !partition.holds(series) || Arrays.compareUnsigned(series.bytes(), start) < 0);
            BiConsumer<SeriesKey, Coverage> report = (series, coverage) -> {
                Fields shortfall = coverage.shortfall(schema.keyOf(series), unit, schema);
                if (shortfall != null) {
                    page.add(series.bytes(), shortfall);
                }
            };
            selector.walk(archive::series, start, (series, listed) -> {
                Coverage coverage = new Coverage(range);
                archive.scan(series, ArchiveReader.reaching(range, listed), needed::contains, (block, at) -> {
                    coverage.add(block.start(at), block.end(at), block.isWhole(at) && hasAll(block.row(at), columns));
                    return true;
                });
                if (named.remove(series) || coverage.hasRows()) {
                    report.accept(series, coverage);
                }
                return page.next() == null;
            });
            named.forEach(series -> report.accept(series, new Coverage(range)));
            Contents contents = archive.contents();
            GapGuard.requireKept(range, contents.cutBefore(), contents.missedBefore(range), false);
        });
    }

    private static boolean hasAll(Fields row, List<Path> columns) {
        return columns.stream().noneMatch(column -> column.in(row).isNull());
    }
}
