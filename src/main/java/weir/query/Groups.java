package weir.query;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Accumulator;
import weir.aggregate.Call;
import weir.aggregate.Function;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.filter.Ordering;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.UserError;
import weir.value.Value;

/** The running figures of each group. Values with the same text are one group, as they are one series. */
final class Groups implements AnswerPart<Groups> {
    private static final int MOST_GROUPS = 100_000;

    /** About how much heap all groups may take, and one figure of one. */
    private static final long MOST_BYTES = 64 << 20;

    private static final int FIGURE_BYTES = 64;
    private static final int PERCENTILE_BYTES = 8 << 10;

    private record Group(Value[] values, Accumulator[] figures) {}

    private final Query query;
    private final Map<SeriesKey, Group> groups = new HashMap<>();
    private final boolean[] isKey;
    private final long groupBytes;
    private long bytes;

    /** Consecutive rows are mostly of one group. */
    private Value[] lastValues = {};

    private @Nullable Group last;

    Groups(Query query) {
        this.query = query;
        isKey = new boolean[query.groupBy().size()];
        for (int at = 0; at < isKey.length; at++) {
            isKey[at] = query.schema().keyField(query.groupBy().get(at)) >= 0;
        }
        long percentiles = query.figures().stream()
                .filter(figure -> figure.call().function() == Function.PERCENTILE)
                .count();
        long others = query.figures().size() - percentiles;
        groupBytes = 100L * (1 + isKey.length) + percentiles * PERCENTILE_BYTES + others * FIGURE_BYTES;
    }

    void add(Fields row, Moment moment, long length) {
        if (last == null || !isInLastGroup(row)) {
            lastValues = new Value[isKey.length];
            Arrays.setAll(lastValues, at -> query.groupBy().get(at).in(row));
            last = group(lastValues);
        }
        for (int at = 0; at < last.figures.length; at++) {
            query.figures().get(at).feed(last.figures[at], row, moment, length);
        }
    }

    private boolean isInLastGroup(Fields row) {
        for (int at = 0; at < lastValues.length; at++) {
            if (!lastValues[at].equals(query.groupBy().get(at).in(row))) {
                return false;
            }
        }
        return true;
    }

    private Group group(Value[] found) {
        Value[] values = found.clone();
        for (int at = 0; at < values.length; at++) {
            // 1.0 is 1, except in a key.
            if (!isKey[at]
                    && values[at] instanceof Num.Real real
                    && real.value() == (long) real.value()
                    && Math.abs(real.value()) < 0x1p53) {
                values[at] = Num.of((long) real.value());
            }
        }
        Group group = groups.computeIfAbsent(SeriesKey.of(values), key -> open(key, values));
        for (int at = 0; at < values.length; at++) {
            // 7 and "7" are one group. Show the number, whichever came first.
            group.values[at] = group.values[at] instanceof Value.Text ? values[at] : group.values[at];
        }
        return group;
    }

    private Group open(SeriesKey key, Value[] values) {
        bytes += groupBytes + 2L * key.bytes().length;
        if (groups.size() == MOST_GROUPS || bytes > MOST_BYTES) {
            throw new UserError("the result has too many groups (at most " + MOST_GROUPS
                    + ", and fewer with many figures or with percentiles): filter, or group by less");
        }
        Stream<Call> calls = query.figures().stream().map(Figure::call);
        return new Group(values, calls.map(Accumulator::of).toArray(Accumulator[]::new));
    }

    /** In order of their groups. Without {@code group_by} there is one even if nothing matched. */
    List<Fields> rows() {
        if (isKey.length == 0) {
            group(new Value[0]);
        }
        List<String> header = query.header();
        return groups.values().stream()
                .sorted((left, right) -> Arrays.compare(left.values, right.values, Groups::order))
                .map(group -> row(header, group))
                .toList();
    }

    private Fields row(List<String> header, Group group) {
        Fields.Builder row = new Fields.Builder();
        for (int at = 0; at < header.size(); at++) {
            row.put(header.get(at), at < isKey.length ? group.values[at] : group.figures[at - isKey.length].result());
        }
        return row.build();
    }

    private static int order(Value left, Value right) {
        int order = Ordering.compare(left, right);
        return order != 0 ? order : Ordering.byCodePoint(left.text(), right.text());
    }

    @Override
    public void merge(Groups other) {
        for (Group theirs : other.groups.values()) {
            Group mine = group(theirs.values);
            for (int at = 0; at < mine.figures.length; at++) {
                mine.figures[at].merge(theirs.figures[at]);
            }
        }
    }

    @Override
    public void write(Encoder out) {
        out.count(groups.size());
        for (Group group : groups.values()) {
            Arrays.stream(group.values).forEach(out::value);
            Arrays.stream(group.figures).forEach(figure -> figure.write(out));
        }
    }

    @Override
    public void read(Decoder in) {
        for (long left = in.count(); left > 0; left--) {
            Value[] values = new Value[isKey.length];
            Arrays.setAll(values, at -> in.value());
            Arrays.stream(group(values).figures).forEach(figure -> figure.read(in));
        }
    }
}
