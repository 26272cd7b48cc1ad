package weir.aggregate;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** A pipeline's {@code aggregates}, ready to run. */
public final class Aggregates {
    /** No row is larger, however much the broker would accept. */
    public static final int LARGEST_ROW = 4 << 20;

    private final List<Column> columns = new ArrayList<>();
    private final Column[] byPlace;
    private final SummaryLayout layout;
    private final boolean needOrder;
    private final List<Column> held;
    private final List<Column> judged;
    private final List<Column> summed;

    /** Null if a wildcard finds some of them. */
    private final @Nullable List<Counter> namedCounters;

    /** @param key with the time, what wildcards pass over */
    public Aggregates(List<Aggregate> aggregates, List<Path> key, List<Path> time) {
        for (Aggregate aggregate : aggregates) {
            columns.add(Column.of(withKnownWrap(aggregate, aggregates), key, time));
        }
        byPlace = columns.toArray(Column[]::new);
        layout = new SummaryLayout(columns);
        held = calling(function -> function.feed() == Function.Feed.HELD_VALUES);
        judged = calling(function -> function.feed() == Function.Feed.VERDICTS);
        summed = calling(Function::sums);
        List<Column> collected = calling(function -> function == Function.COLLECT);
        needOrder = !held.isEmpty() || !judged.isEmpty() || !collected.isEmpty();
        namedCounters = judged.stream().anyMatch(column -> column.call().wildcard())
                ? null
                : judged.stream()
                        .map(column -> Counter.of(column.call(), column.input()))
                        .distinct()
                        .toList();
    }

    /** Gives {@code resets(x)} and {@code glitches(x)} the wrap of {@code increase(x, 65536)}: users state it once. */
    private static Aggregate withKnownWrap(Aggregate aggregate, List<Aggregate> all) {
        Call call = aggregate.call();
        Function function = call.function();
        if (function.feed() != Function.Feed.VERDICTS
                || function.addsSteps()
                || !call.argument().isNull()) {
            return aggregate;
        }
        return all.stream()
                .map(Aggregate::call)
                .filter(other -> other.function() == Function.INCREASE
                        && other.input().equals(call.input())
                        && other.wildcard() == call.wildcard())
                .findFirst()
                .map(increase -> new Aggregate(aggregate.output(), call.withArgument(increase.argument())))
                .orElse(aggregate);
    }

    private List<Column> calling(Predicate<Function> wanted) {
        return columns.stream()
                .filter(column -> wanted.test(column.call().function()))
                .toList();
    }

    public List<Column> columns() {
        return columns;
    }

    /** The sorted labels of its columns, for {@link Accumulators#markUnknownExcept}. */
    public byte[] labels() {
        ByteBuffer labels = ByteBuffer.allocate(columns.size() * Integer.BYTES);
        columns.stream().mapToInt(Column::label).sorted().forEach(labels::putInt);
        return labels.array();
    }

    /** Whether all are {@code count}, {@code sum}, {@code avg}, {@code min} or {@code max} of a named field, or count records. */
    public boolean areSummaries() {
        return layout.others.length == 0;
    }

    /** The named fields that have such an aggregate, each once. */
    public List<Path> summarised() {
        return Stream.of(layout.summarised).filter(field -> field.depth() > 0).toList();
    }

    SummaryLayout layout() {
        return layout;
    }

    Column column(int at) {
        return byPlace[at];
    }

    /** The places in a record that these read. */
    public List<Path> inputs() {
        List<Path> inputs = new ArrayList<>();
        for (Column column : columns) {
            Call call = column.call();
            if (call.wildcard() || call.input().depth() > 0) {
                inputs.add(call.input());
            }
            if (call.weight() != null) {
                inputs.add(call.weight());
            }
        }
        return inputs;
    }

    /** The named fields that have this need. Wildcards skip what they cannot use. */
    public List<Path> needing(Function.Need need) {
        List<Path> fields = new ArrayList<>();
        for (Column column : columns) {
            Call call = column.call();
            if (!call.wildcard() && call.function().need() == need) {
                fields.add(call.input());
            }
            if (call.weight() != null && need == Function.Need.NUMBER) {
                fields.add(call.weight());
            }
        }
        return fields;
    }

    /** Whether some function needs its readings in order of time. */
    public boolean needOrder() {
        return needOrder;
    }

    /** The record's values that some function weighs by how long they hold. */
    public Map<Path, Value> heldValues(Fields record) {
        if (held.isEmpty()) {
            return Map.of();
        }
        Map<Path, Value> values = new LinkedHashMap<>();
        held.forEach(column -> column.collect(record, values));
        return values;
    }

    /** The counters of which the record may have a reading. */
    public List<Counter> countersOf(Fields record) {
        if (namedCounters != null) {
            return namedCounters;
        }
        Set<Counter> counters = new LinkedHashSet<>();
        for (Column column : judged) {
            Map<Path, Value> values = new LinkedHashMap<>(4);
            column.collect(record, values);
            values.keySet().forEach(field -> counters.add(Counter.of(column.call(), field)));
        }
        return List.copyOf(counters);
    }

    /** The field as a counter, with the wrap that a function gives it. */
    public Counter counterAt(Path field) {
        for (Column column : judged) {
            if (column.reads(field) && column.call().function() != Function.CHANGE) {
                return Counter.of(column.call(), field);
            }
        }
        return new Counter(field, Value.NULL);
    }

    public boolean judges(Counter counter) {
        return namedCounters != null
                ? namedCounters.contains(counter)
                : judged.stream().anyMatch(column -> column.reads(counter));
    }

    /** Gives its own object for a counter that it names, since each reading compares the two. */
    public Counter readCounter(Decoder in) {
        Counter stored = Counter.read(in);
        int at = namedCounters == null ? -1 : namedCounters.indexOf(stored);
        return namedCounters == null || at < 0 ? stored : namedCounters.get(at);
    }

    /** Whether {@code increase} or {@code change} reads it. */
    public boolean addsStepsOf(Counter counter) {
        for (Column column : judged) {
            if (column.call().function().addsSteps() && column.reads(counter)) {
                return true;
            }
        }
        return false;
    }

    /** The record's fields that some function adds up or averages, so that a row is short if a record lacks one. */
    public Set<Path> summedFields(Fields record) {
        Map<Path, Value> values = new LinkedHashMap<>(4);
        summed.forEach(column -> column.collect(record, values));
        return values.keySet();
    }

    /** Whether a named aggregate puts its result at, in or around that place. */
    public boolean writes(Path place) {
        for (Column column : columns) {
            if (!column.call().wildcard() && column.aggregate().output().overlaps(place)) {
                return true;
            }
        }
        return false;
    }
}
