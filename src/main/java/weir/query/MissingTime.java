package weir.query;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

/** For {@code mark_gaps}: the time in which one or more of a group's series give no cover. */
final class MissingTime implements AnswerPart<MissingTime> {
    /** Room for so many intervals takes 64 MiB. */
    private static final int MOST_ROOM = 4 << 20;

    private final Query query;
    private final boolean groupsHaveOneSeries;
    private final Map<GroupKey, IntervalUnion> byGroup = new HashMap<>();
    private long room;

    MissingTime(Query query) {
        this.query = query;
        Schema schema = query.schema();
        long keyFields = query.groupBy().stream()
                .filter(column -> schema.keyField(column) >= 0)
                .count();
        groupsHaveOneSeries = keyFields == schema.keyNames().size();
    }

    /** @param room for so many intervals, that a query holds at once */
    static void requireBounded(long room) {
        if (room > MOST_ROOM) {
            throw new UserError("there are too many separate holes to mark: ask for a shorter range, or fewer series");
        }
    }

    void add(GroupKey group, Interval stretch) {
        room += byGroup.computeIfAbsent(group, first -> new IntervalUnion()).add(stretch);
        requireBounded(room);
        if (byGroup.size() > Query.MOST_RESULTS) {
            throw Groups.tooMany();
        }
    }

    /** Holes that no other series can share need not be kept, so a query by meter may have any number. */
    void endSeries(Groups groups) {
        if (groupsHaveOneSeries) {
            moveTo(groups);
        }
    }

    private void moveTo(Groups groups) {
        byGroup.forEach((group, union) -> union.stretches().forEach(stretch -> {
            for (long from = stretch.start(); from < stretch.end(); ) {
                Interval window = query.windowOf(from);
                groups.addMissing(group, window, window.intersection(stretch).length());
                from = window.end();
            }
        }));
        byGroup.clear();
        room = 0;
    }

    @Override
    public void merge(MissingTime other) {
        other.byGroup.forEach((group, union) -> union.stretches().forEach(stretch -> add(group, stretch)));
    }

    @Override
    public void write(Encoder out) {
        out.count(byGroup.size());
        byGroup.forEach((group, union) -> {
            out.list(group.values(), (value, same) -> out.value(value));
            out.list(union.stretches().toList(), (stretch, same) -> out.interval(stretch));
        });
    }

    @Override
    public void read(Decoder in) {
        in.repeat(() -> {
            GroupKey group = GroupKey.of(in.list(Decoder::value).toArray(Value[]::new));
            in.repeat(() -> add(group, in.interval()));
        });
    }

    /**
     * Gives the groups their figures, once all partitions are merged. The whole range is missing for each value that the filter
     * expects and no series has, and for a total of no series at all.
     */
    void finish(Partial found) {
        neverSeen(found).forEach(group -> add(group, query.range()));
        if (found.checked == 0 && query.groupBy().isEmpty()) {
            add(GroupKey.of(), query.range());
        }
        moveTo(found.groups);
    }

    /** The groups of such values. Their columns are null, but for those that the filter settles. */
    private static List<GroupKey> neverSeen(Partial found) {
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
        List<GroupKey> all = new ArrayList<>();
        for (int at = 0; at < filter.size(); at++) {
            Path column = filter.get(at).condition().field();
            List<Value> expected = filter.get(at).expected();
            BitSet met = found.met.get(at);
            for (int value = met.nextClearBit(0); value < expected.size(); value = met.nextClearBit(value + 1)) {
                all.add(found.groups.keyOf(column.put(settled, expected.get(value))));
            }
        }
        return all;
    }
}
