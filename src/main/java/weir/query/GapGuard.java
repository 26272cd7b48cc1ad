package weir.query;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.backfill.LostRows;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** Decides, from what all partitions found, whether a query may be answered. */
final class GapGuard {
    private static final Path FIRST_HOLE = Path.parse("holes[0].from");

    private GapGuard() {}

    /** @throws UserError or a {@link Refusal} if the query may not be answered */
    static void check(Partial found) {
        Query query = found.query;
        // An archive without any row cannot tell a misspelt column from one that is yet to come.
        if (!found.unknown.isEmpty() && !found.names.isEmpty()) {
            Set<String> names = new TreeSet<>(found.names);
            query.schema().columns().forEach(column -> names.add(column.toString()));
            throw new UserError(found.unknown.stream()
                    .map(column -> "no row has a column " + Wording.quote(column.toString())
                            + Wording.suggestion(column.toString(), names))
                    .collect(Collectors.joining("\n")));
        }
        requireKept(query.range(), found.cutBefore, found.missedBefore, query.isOfEpisodes());
        if (query.guard() != null) {
            guard(found, query.guard());
        }
    }

    /** @throws UserError if the archive has lost or never got some rows of the range */
    static void requireKept(Interval range, long cutBefore, long missedBefore, boolean episodes) {
        LongFunction<String> last = before -> "the last of which "
                + (episodes ? "lasted until " + Times.iso(before) : "started at " + Times.iso(before - 1));
        if (range.start() < cutBefore) {
            throw new UserError("archive.retention has removed rows of this range, " + last.apply(cutBefore)
                    + "; let the range start after that");
        }
        if (range.start() < missedBefore) {
            throw new UserError("rows of this range were sent before the pipeline had an archive, "
                    + last.apply(missedBefore) + "; let the range start after that, or backfill it from the topic");
        }
    }

    private static void guard(Partial found, Query.Guard guard) {
        if (found.backfills.size() > 1) {
            throw new Unavailable(
                    "a backfill has replaced only some of the rows that were read; if that lasts, run it again");
        }
        if (found.scanned > guard.mostRows()) {
            String cause =
                    "the range has more rows than max_gap_scan_rows (" + guard.mostRows() + ") lets the guard check";
            throw refusal("too_many_rows", cause, Fields.EMPTY);
        }
        if (!guard.marks()) {
            requireUncut(found.cuts, "an end of the range", "let the range start and end where rows do");
            requireUncut(found.windowCuts, "a window of every", "choose a size and zone whose edges are edges of rows");
            requireNoHoles(found, guard);
        }
    }

    private static void requireUncut(Page cuts, String cutter, String remedy) {
        if (cuts.offered() > 0) {
            Fields cut = cuts.items().get(0);
            throw refusal("cut_row", cutter + " cuts " + cutRow(cut) + "; " + remedy, cut);
        }
    }

    /** For an item that has a series' {@code key} and a {@code row}. */
    static String cutRow(Fields cut) {
        Fields row = (Fields) cut.get("row");
        return "the row of " + name(cut) + " from " + row.get("from").text() + " to "
                + row.get("to").text();
    }

    private static void requireNoHoles(Partial found, Query.Guard guard) {
        List<Fields> listed = new ArrayList<>(found.shortfalls.items());
        long count = found.shortfalls.offered() + addNeverSeen(found, guard, listed);
        if (count > 0) {
            StringBuilder text =
                    new StringBuilder(count + " series " + (count == 1 ? "has" : "have") + " holes in the range");
            listed.forEach(series -> text.append("\n  ").append(describe(series)));
            if (count > listed.size()) {
                text.append("\n  and ").append(count - listed.size()).append(" more");
            }
            if (found.query.schema().pipeline().hasEstimates()) {
                text.append("\nan estimated row counts as a hole");
            }
            Fields details = Fields.EMPTY
                    .with("range", Coverage.show(found.query.range()))
                    .with("series_count", Num.of(count))
                    .with("series", new Value.Items(List.copyOf(listed)));
            throw refusal("holes", text.toString(), details);
        }
        if (found.checked == 0) {
            throw refusal("no_series", "no series has a row in the range that passes the filter", Fields.EMPTY);
        }
    }

    /**
     * Returns true, for a walk over series to go on.
     *
     * @param series the one that lacks the gap's input; null for all
     */
    static boolean requireNone(LostRows.@Nullable Gap gap, Schema schema, @Nullable SeriesKey series) {
        if (gap == null) {
            return true;
        }
        Interval times = gap.times().intersection(new Interval(Times.EARLIEST, Times.LATEST));
        String whose = series == null ? "" : " for " + name(Fields.EMPTY.with("key", schema.keyOf(series)));
        String cause = "the pipeline " + schema.pipeline().name() + " has lost input of the topic "
                + gap.loss().topic() + ", partition " + gap.loss().partition() + ", that bears on "
                + Times.iso(times.start()) + " to " + Times.iso(times.end() - 1) + "; backfill that stretch" + whose;
        throw refusal("lost", cause, Fields.EMPTY.with("range", Coverage.show(times)));
    }

    /** Returns how many expected values no checked series has, and lists as many as there is room for. */
    private static long addNeverSeen(Partial found, Query.Guard guard, List<Fields> listed) {
        Query query = found.query;
        long count = 0;
        for (int at = 0; at < query.filter().size(); at++) {
            Criterion criterion = query.filter().get(at);
            String column = criterion.keyField() >= 0
                    ? query.schema().keyNames().get(criterion.keyField())
                    : Figure.nameOf(criterion.condition().field());
            List<Value> expected = criterion.expected();
            BitSet met = found.met.get(at);
            for (int value = met.nextClearBit(0); value < expected.size(); value = met.nextClearBit(value + 1)) {
                count++;
                if (listed.size() < Partial.MOST_SERIES_LISTED) {
                    Fields key = Fields.EMPTY.with(column, expected.get(value));
                    listed.add(Objects.requireNonNull(
                            new Coverage(query.range()).shortfall(key, guard.interval(), query.schema())));
                }
            }
        }
        return count;
    }

    private static String describe(Fields series) {
        Value intervals = series.get("missing_intervals");
        return name(series) + ": " + series.get("missing").text() + " missing ("
                + (intervals.isNull() ? "" : counted(intervals, "interval") + " in ")
                + counted(series.get("hole_count"), "hole") + "), first at "
                + FIRST_HOLE.in(series).text();
    }

    private static String counted(Value count, String noun) {
        return count.text() + " " + noun + (count.equals(Num.of(1)) ? "" : "s");
    }

    /** For an item that has a series' {@code key}. */
    static String name(Fields item) {
        Fields key = (Fields) item.get("key");
        return key.size() == 0
                ? "the series"
                : IntStream.range(0, key.size())
                        .mapToObj(at -> key.name(at) + " " + Wording.quote(key.value(at)))
                        .collect(Collectors.joining(", "));
    }

    private static Refusal refusal(String reason, String cause, Fields details) {
        Fields.Builder all = new Fields.Builder().put("reason", new Value.Text(reason));
        return new Refusal("no figure: " + cause, all.putAll(details).build());
    }
}
