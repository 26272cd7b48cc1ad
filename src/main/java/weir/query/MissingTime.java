package weir.query;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

/** For {@code mark_gaps}: the microseconds without cover of each group in each window, added up over its series. */
final class MissingTime {
    private final Query query;

    /** Where the range starts, and then where its part of each window ends. */
    private final long[] edges;

    private final Map<GroupKey, long[]> byGroup = new HashMap<>();

    MissingTime(Query query) {
        this.query = query;
        long end = query.range().end();
        LongStream starts = LongStream.iterate(
                query.range().start(),
                start -> start < end,
                start -> query.windowOf(start).end());
        edges = LongStream.concat(starts, LongStream.of(end)).toArray();
    }

    /** A long holds the microseconds of 292,000 years. */
    static long plus(long micros, long more) {
        if (micros + more < 0) {
            throw new UserError("more time is missing than can be counted: ask for a shorter range, or fewer series");
        }
        return micros + more;
    }

    /** A zero for each window. */
    long[] none() {
        return new long[edges.length - 1];
    }

    /** The group's own time in each window, for the caller to add to. */
    long[] of(GroupKey group) {
        if (!byGroup.containsKey(group) && (byGroup.size() + 1L) * (edges.length - 1) > Query.MOST_RESULTS) {
            throw Groups.tooMany();
        }
        return byGroup.computeIfAbsent(group, first -> none());
    }

    /** Gives each window its part of a stretch of the range. */
    void add(long[] byWindow, long from, long to) {
        int found = Arrays.binarySearch(edges, from);
        for (int at = found >= 0 ? found : -found - 2; edges[at] < to; at++) {
            byWindow[at] = plus(byWindow[at], Math.min(to, edges[at + 1]) - Math.max(from, edges[at]));
        }
    }

    void addTo(Groups groups) {
        byGroup.forEach((group, byWindow) -> {
            for (int at = 0; at < byWindow.length; at++) {
                if (byWindow[at] > 0) {
                    groups.addMissing(group, query.windowOf(edges[at]), byWindow[at]);
                }
            }
        });
    }

    /**
     * Once all partitions are merged: the whole range is missing for each value that the filter expects and no series has, and
     * for a total of no series at all.
     */
    static void addNeverSeen(Partial found) {
        Query query = found.query;
        Map<GroupKey, Integer> series = neverSeen(found);
        if (found.checked == 0 && query.groupBy().isEmpty()) {
            series.putIfAbsent(GroupKey.of(), 1);
        }
        MissingTime missing = new MissingTime(query);
        series.forEach((group, count) -> {
            for (int left = count; left > 0; left--) {
                missing.add(
                        missing.of(group), query.range().start(), query.range().end());
            }
        });
        missing.addTo(found.groups);
    }

    /** How many such series each group has at least. Their columns are null, but for those that the filter settles. */
    private static Map<GroupKey, Integer> neverSeen(Partial found) {
        List<Criterion> filter = found.query.filter();
        Fields settled = Fields.EMPTY;
        for (Criterion criterion : filter) {
            if (criterion.expected().size() == 1) {
                settled = criterion
                        .condition()
                        .field()
                        .put(settled, criterion.expected().get(0));
            }
        }
        Map<GroupKey, Integer> all = new HashMap<>();
        for (int at = 0; at < filter.size(); at++) {
            Path column = filter.get(at).condition().field();
            List<Value> expected = filter.get(at).expected();
            BitSet met = found.met.get(at);
            Map<GroupKey, Integer> series = new HashMap<>();
            for (int value = met.nextClearBit(0); value < expected.size(); value = met.nextClearBit(value + 1)) {
                series.merge(found.groups.keyOf(column.put(settled, expected.get(value))), 1, Integer::sum);
            }
            // One series may be what two conditions lack.
            series.forEach((group, count) -> all.merge(group, count, Math::max));
        }
        return all;
    }
}
