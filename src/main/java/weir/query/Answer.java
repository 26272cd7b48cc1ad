package weir.query;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.filter.Ordering;
import weir.filter.Quantities;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Value;

/**
 * A query's result.
 *
 * @param covers if an end of the range cuts a row that is no episode, the span that the figures really cover; else null
 * @param overlaps the first of the series whose rows overlap
 * @param notes the same two things in words
 */
public record Answer(
        List<String> columns, List<Fields> rows, @Nullable Interval covers, List<Fields> overlaps, List<String> notes) {
    private static final int MOST_OVERLAPS_NAMED = 10;

    /**
     * @param found in every partition that may hold one of its series
     * @throws UserError for an unknown column, or a range of which the archive lacks a part
     * @throws Refusal from the guard
     */
    public static Answer of(Partial found) {
        GapGuard.check(found);
        if (found.query.marksGaps()) {
            found.missing.finish(found);
        }
        List<String> notes = new ArrayList<>();
        Interval range = found.query.range();
        Interval covers = null;
        if (found.query.isOfEpisodes()) {
            noteEpisodes(found, notes);
        } else if (found.cuts.offered() > 0 && found.firstStart < Times.NEVER) {
            boolean startMoves = found.startCutsRow || range.start() == -Times.NEVER;
            covers = new Interval(
                    startMoves ? found.firstStart : range.start(),
                    range.end() == Times.NEVER ? found.lastEnd : Math.max(range.end(), found.lastEnd));
            notes.add("an end of the range cuts a row, and a row counts where it starts: the figures cover "
                    + Times.iso(covers.start()) + " to " + Times.iso(covers.end()));
        } else if (found.cuts.offered() > 0) {
            notes.add("the range starts inside a row, and a row counts where it starts: the figures cover nothing");
        }
        noteWindows(found, notes);
        List<Fields> overlaps = found.overlaps.items();
        overlaps.stream()
                .limit(MOST_OVERLAPS_NAMED)
                .forEach(series -> notes.add("rows of " + GapGuard.name(series) + " overlap, first at "
                        + series.get("first").text() + "; each of them counts"));
        if (found.overlaps.offered() > MOST_OVERLAPS_NAMED) {
            notes.add("rows overlap in " + (found.overlaps.offered() - MOST_OVERLAPS_NAMED) + " more series");
        }
        if (found.query.marksGaps() && found.checked == 0) {
            notes.add("no series has a row in the range that passes the filter");
        }
        return new Answer(found.query.header(), rows(found), covers, overlaps, notes);
    }

    private static void noteEpisodes(Partial found, List<String> notes) {
        if (found.cuts.offered() > 0) {
            notes.add("an end of the range cuts "
                    + GapGuard.cutRow(found.cuts.items().get(0)) + howRowsCount(found.query));
        }
        if (found.open.offered() > 0) {
            Fields first = found.open.items().get(0);
            long more = found.open.offered() - 1;
            notes.add("an episode counts once it has ended, and that of " + GapGuard.name(first)
                    + " has been open since " + first.get("since").text()
                    + (more == 0 ? "" : "; " + more + " more " + (more == 1 ? "is" : "are") + " open"));
        }
    }

    private static String howRowsCount(Query query) {
        boolean split = query.isOfEpisodes() && query.figures().stream().anyMatch(Figure::isOverTime);
        return ", and a row counts where it starts" + (split ? ", except in duration, time_avg and integral" : "");
    }

    private static void noteWindows(Partial found, List<String> notes) {
        Query query = found.query;
        if (found.windowCuts.offered() > 0) {
            notes.add("a window of every cuts "
                    + GapGuard.cutRow(found.windowCuts.items().get(0)) + howRowsCount(query));
        }
        for (long end : new long[] {query.range().start(), query.range().end()}) {
            if (query.every() != null
                    && Math.abs(end) != Times.NEVER
                    && query.windowOf(end).start() != end) {
                notes.add("the range has only a part of the window that holds " + Times.iso(end));
            }
        }
    }

    /** The sort is stable, so results that tie stay in the order of their groups. */
    private static List<Fields> rows(Partial found) {
        Stream<Fields> rows = found.groups.rows();
        return found.query.orderBy().stream()
                .map(key -> orderBy(key, found.query))
                .reduce(Comparator::thenComparing)
                .map(rows::sorted)
                .orElse(rows)
                .limit(found.query.limit())
                .toList();
    }

    private static Comparator<Fields> orderBy(Query.SortKey key, Query query) {
        // Figures rank as they do in max, and a group such as "10B" is no quantity.
        boolean isFigure = query.figures().stream().map(Figure::name).anyMatch(key.column()::equals);
        Comparator<Value> ascending =
                isFigure ? Comparator.comparing(Quantities::rankOf, Ordering::compare) : Ordering::compare;
        Comparator<Value> nullsLast =
                Comparator.comparing(Value::isNull).thenComparing(key.descending() ? ascending.reversed() : ascending);
        return Comparator.comparing(row -> row.get(key.column()), nullsLast);
    }

    public Fields toFields() {
        return new Fields.Builder()
                .put("columns", texts(columns))
                .put("rows", new Value.Items(List.copyOf(rows)))
                .put("covers", covers == null ? Value.NULL : Coverage.show(covers))
                .put("overlaps", new Value.Items(List.copyOf(overlaps)))
                .put("notes", texts(notes))
                .build();
    }

    public static Value texts(List<String> texts) {
        return Value.Items.of(texts, Value.Text::new);
    }
}
