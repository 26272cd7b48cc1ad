package weir.query;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.codec.Digest;
import weir.query.archive.ArchiveReader;
import weir.query.archive.Block;
import weir.query.archive.Contents;
import weir.query.archive.SeenColumns;
import weir.row.TimeStyle;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;

/** One query's pass over one partition's archive, series by series. */
final class Scan {
    private final Query query;
    private final Interval range;
    private final ArchiveReader archive;
    private final Partial found;
    private final RowPredicate[] predicates;
    private final Set<String> needed;
    private final boolean guarded;
    private final long mostRows;
    private final @Nullable MissingTime missing;

    /** Of the last row. */
    private Interval window = Interval.at(0);

    Scan(Query query, ArchiveReader archive) {
        this.query = query;
        this.archive = archive;
        range = query.range();
        found = new Partial(query);
        predicates = new RowPredicate[query.filter().size()];
        Arrays.setAll(predicates, at -> new RowPredicate(query.filter().get(at), found.met.get(at)));
        needed = query.columns().stream().map(column -> column.name(0)).collect(Collectors.toSet());
        guarded = query.guard() != null;
        mostRows = query.guard() == null ? Long.MAX_VALUE : query.guard().mostRows();
        missing = query.marksGaps() ? found.missing : null;
    }

    Partial run() {
        if (!found.unknown.isEmpty()) {
            SeenColumns seen = archive.columns();
            found.unknown.removeIf(seen::has);
            if (!found.unknown.isEmpty()) {
                seen.paths(Partial.MOST_NAMES).forEach(column -> found.names.add(column.toString()));
            }
        }
        query.selector().walk(archive::series, (series, listed) -> {
            if (query.isOfEpisodes()) {
                archive.scan(series, range, needed::contains, new EpisodeScan(found, series, this::passes));
                return true;
            }
            OneSeries rows = new OneSeries(series);
            archive.scan(series, ArchiveReader.reaching(range, listed), needed::contains, rows);
            rows.finish();
            return found.scanned <= mostRows;
        });
        Contents contents = archive.contents();
        found.cutBefore = contents.cutBefore();
        found.missedBefore = contents.missedBefore(range);
        return found;
    }

    /** Decides {@code first} and {@code last} between rows of one start, the same way on every instance. */
    static long tieBreakOf(SeriesKey series) {
        return new Digest().add(series.bytes()).value() >>> 1;
    }

    /** Applies the filter. It sees every row, so it also notes which columns exist. */
    private boolean passes(Fields row) {
        if (!found.unknown.isEmpty()) {
            found.unknown.removeIf(column -> !column.in(row).isNull());
        }
        for (RowPredicate predicate : predicates) {
            if (!predicate.passes(row)) {
                return false;
            }
        }
        return true;
    }

    private boolean hasEveryValue(Fields row) {
        for (int at = 0; at < query.figures().size(); at++) {
            if (!query.figures().get(at).hasValueIn(row)) {
                return false;
            }
        }
        return true;
    }

    private final class OneSeries implements ArchiveReader.RowVisitor {
        private final SeriesKey series;
        private final Fields key;

        private final long tieBreak;

        private final Coverage coverage = new Coverage(range);

        /** The last row before the range, if it passes the filter. */
        private @Nullable Fields before;

        private @Nullable Interval cut;
        private @Nullable Interval windowCut;
        private @Nullable SeriesGaps gaps;
        private boolean any;
        private long reached = -Times.NEVER;
        private long overlapping;
        private long firstOverlap;

        OneSeries(SeriesKey series) {
            this.series = series;
            key = query.schema().keyOf(series);
            tieBreak = tieBreakOf(series);
        }

        @Override
        public boolean visit(Block block, int at) {
            Fields row = block.row(at);
            long start = block.start(at);
            long end = block.end(at);

            boolean passes = passes(row);
            if (passes && cut == null && end > (start < range.start() ? range.start() : range.end())) {
                cut = new Interval(start, end);
                found.startCutsRow |= start < range.start();
            }
            if (start < range.start()) {
                before = passes ? row : null;
                return true;
            }
            if (passes) {
                window = window.holds(start) ? window : query.windowOf(start);
                found.groups.add(
                        row,
                        window,
                        new Moment(start, tieBreak, 0, block.place(at).rank(), 0),
                        end - start);
                count(start, end);
            }
            if (guarded) {
                cover(passes ? row : null, start, end, passes && block.isWhole(at) && hasEveryValue(row));
                note(passes ? row : null);
            }
            return ++found.scanned <= mostRows;
        }

        /** @param row null if it does not pass the filter */
        private void cover(@Nullable Fields row, long start, long end, boolean covers) {
            if (missing == null) {
                coverage.add(start, end, covers);
            } else if (row != null) {
                // A row that is cut counts whole where it starts, so neither side of the cut has the right figure.
                long edge = Math.min(window.end(), range.end());
                gaps(missing).add(found.groups.keyOf(row), start, Math.min(end, edge), covers && end <= edge);
            }
        }

        private SeriesGaps gaps(MissingTime all) {
            if (gaps == null) {
                gaps = new SeriesGaps(all, range, before == null ? null : found.groups.keyOf(before));
            }
            return gaps;
        }

        private void count(long start, long end) {
            any = true;
            found.firstStart = Math.min(found.firstStart, start);
            if (start < reached && overlapping++ == 0) {
                firstOverlap = start;
            }
            reached = Math.max(reached, end);
            if (end > window.end() && windowCut == null) {
                windowCut = new Interval(start, end);
            }
        }

        private void note(@Nullable Fields row) {
            for (int at = 0; row != null && at < predicates.length; at++) {
                predicates[at].note(key, row);
            }
        }

        void finish() {
            found.lastEnd = Math.max(found.lastEnd, reached);
            Fields named = Fields.EMPTY.with("key", key);
            if (overlapping > 0) {
                Fields counted = named.with("rows", Num.of(overlapping));
                found.overlaps.add(series.bytes(), counted.with("first", TimeStyle.ISO.show(firstOverlap)));
            }
            if (cut != null) {
                found.cuts.add(series.bytes(), named.with("row", Coverage.show(cut)));
            }
            if (windowCut != null) {
                found.windowCuts.add(series.bytes(), named.with("row", Coverage.show(windowCut)));
            }
            if (query.guard() != null && (any || before != null)) {
                check(query.guard());
            }
        }

        private void check(Query.Guard guard) {
            found.checked++;
            note(any ? null : before);
            if (missing != null) {
                gaps(missing).finish();
                missing.endSeries(found.groups);
                return;
            }
            Fields shortfall = coverage.shortfall(key, guard.interval(), query.schema());
            if (shortfall != null) {
                found.shortfalls.add(series.bytes(), shortfall);
            }
        }
    }
}
