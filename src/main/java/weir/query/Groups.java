package weir.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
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
import weir.row.TimeStyle;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;

/** The running figures of each group in each window. */
final class Groups implements AnswerPart<Groups> {
    /** About how much heap all groups may take, and one figure of one. */
    private static final long MOST_BYTES = 64 << 20;

    private static final int FIGURE_BYTES = 64;
    private static final int PERCENTILE_BYTES = 8 << 10;

    private record GroupWindow(GroupKey group, Interval window) {}

    private static final class RunningFigures {
        final Interval window;
        final Accumulator[] figures;
        GroupKey group;
        long missing;

        RunningFigures(GroupKey group, Interval window, Accumulator[] figures) {
            this.group = group;
            this.window = window;
            this.figures = figures;
        }
    }

    private final Query query;
    private final Map<GroupWindow, RunningFigures> results = new HashMap<>();
    private final boolean[] isKey;
    private final long resultBytes;
    private long bytes;

    // Consecutive rows are mostly of one group and window.
    private Value[] lastValues = {};
    private @Nullable GroupKey lastKey;
    private @Nullable RunningFigures last;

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
        resultBytes = 100L * (1 + isKey.length) + percentiles * PERCENTILE_BYTES + others * FIGURE_BYTES;
    }

    static UserError tooMany() {
        return new UserError("the result has too many groups (at most " + Query.MOST_RESULTS
                + ", with each window of every as one, and fewer with many figures or with percentiles):"
                + " filter, group by less, or choose longer windows");
    }

    GroupKey keyOf(Fields row) {
        if (lastKey == null || !hasLastValues(row)) {
            lastValues = new Value[isKey.length];
            Arrays.setAll(lastValues, at -> query.groupBy().get(at).in(row));
            Value[] values = new Value[isKey.length];
            // 1.0 is 1, except in a key.
            Arrays.setAll(values, at -> isKey[at] ? lastValues[at] : whole(lastValues[at]));
            lastKey = GroupKey.of(values);
            last = null;
        }
        return lastKey;
    }

    private boolean hasLastValues(Fields row) {
        for (int at = 0; at < lastValues.length; at++) {
            if (!lastValues[at].equals(query.groupBy().get(at).in(row))) {
                return false;
            }
        }
        return true;
    }

    private static Value whole(Value value) {
        return value instanceof Num.Real real && real.value() == (long) real.value() && Math.abs(real.value()) < 0x1p53
                ? Num.of((long) real.value())
                : value;
    }

    /** See {@link Figure#feed}. */
    void add(Fields row, Interval window, @Nullable Moment moment, long length) {
        GroupKey group = keyOf(row);
        if (last == null || last.window.start() != window.start()) {
            last = resultOf(group, window);
        }
        for (int at = 0; at < last.figures.length; at++) {
            query.figures().get(at).feed(last.figures[at], row, moment, length);
        }
    }

    /** The group has a result in that window from now on, even if it has no row. */
    void addMissing(GroupKey group, Interval window, long micros) {
        RunningFigures result = resultOf(group, window);
        // A series that the filter expects in vain may share the group of one whose holes have been counted.
        result.missing = Math.min(
                result.missing + micros, window.intersection(query.range()).length());
    }

    private RunningFigures resultOf(GroupKey group, Interval window) {
        RunningFigures result = results.computeIfAbsent(new GroupWindow(group, window), this::open);
        result.group = result.group.spelledWith(group);
        return result;
    }

    private RunningFigures open(GroupWindow place) {
        bytes += resultBytes + 2L * place.group.texts().bytes().length;
        if (results.size() == Query.MOST_RESULTS || bytes > MOST_BYTES) {
            throw tooMany();
        }
        Stream<Call> calls = query.figures().stream().map(Figure::call);
        return new RunningFigures(
                place.group, place.window, calls.map(Accumulator::of).toArray(Accumulator[]::new));
    }

    /** By group and then by window. Without {@code group_by} and {@code every} there is one even if nothing matched. */
    Stream<Fields> rows() {
        if (isKey.length == 0 && query.every() == null) {
            resultOf(GroupKey.of(), Interval.ALL);
        }
        List<String> header = query.header();
        return results.values().stream()
                .sorted(Comparator.<RunningFigures, GroupKey>comparing(result -> result.group)
                        .thenComparing(result -> result.window))
                .map(result -> row(header, result));
    }

    private Fields row(List<String> header, RunningFigures result) {
        TimeStyle style = query.timeStyle();
        List<Value> cells = new ArrayList<>(result.group.values());
        if (query.every() != null) {
            cells.add(style.show(result.window.start()));
            cells.add(style.show(result.window.end()));
        }
        for (int at = 0; at < result.figures.length; at++) {
            cells.add(query.figures().get(at).result(result.figures[at], style));
        }
        if (query.marksGaps()) {
            cells.add(Times.seconds(result.missing));
        }
        Fields.Builder row = new Fields.Builder(header.size());
        for (int at = 0; at < header.size(); at++) {
            row.put(header.get(at), cells.get(at));
        }
        return row.build();
    }

    @Override
    public void merge(Groups other) {
        for (RunningFigures theirs : other.results.values()) {
            RunningFigures mine = resultOf(theirs.group, theirs.window);
            mine.missing += theirs.missing;
            for (int at = 0; at < mine.figures.length; at++) {
                mine.figures[at].merge(theirs.figures[at]);
            }
        }
    }

    @Override
    public void write(Encoder out) {
        out.count(results.size());
        for (RunningFigures result : results.values()) {
            result.group.values().forEach(out::value);
            if (query.every() != null) {
                out.interval(result.window);
            }
            Arrays.stream(result.figures).forEach(figure -> figure.write(out));
            if (query.marksGaps()) {
                out.count(result.missing);
            }
        }
    }

    @Override
    public void read(Decoder in) {
        for (long left = in.count(); left > 0; left--) {
            Value[] values = new Value[isKey.length];
            Arrays.setAll(values, at -> in.value());
            RunningFigures result = resultOf(GroupKey.of(values), query.every() == null ? Interval.ALL : in.interval());
            Arrays.stream(result.figures).forEach(figure -> figure.read(in));
            result.missing = query.marksGaps() ? in.count() : 0;
        }
    }
}
