package weir.aggregate;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;
import weir.message.ReadingColumns;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.TreeBuilder;
import weir.value.Value;

/**
 * The running results of all of a pipeline's aggregates. Each is stored with the label of its call, so the config may
 * change: one that is gone is dropped, and one that the stored set lacks stays null, since it missed readings.
 */
public final class Accumulators {
    private static final Function[] FUNCTIONS = Function.values();
    private static final Accumulator[] NO_OTHERS = {};

    private final Aggregates aggregates;

    /** Each is null until its field has a reading. */
    private final @Nullable Summary[] summaries;

    private final Accumulator[] others;

    /** By column; null while none has missed readings. */
    private boolean @Nullable [] missed;

    public Accumulators(Aggregates aggregates) {
        this.aggregates = aggregates;
        SummaryLayout layout = aggregates.layout();
        summaries = new Summary[layout.summarised.length];
        others = layout.others.length == 0 ? NO_OTHERS : new Accumulator[layout.others.length];
        for (int at = 0; at < others.length; at++) {
            others[at] = Accumulator.of(layout.others[at].call());
        }
    }

    public void add(Fields record, Moment moment) {
        SummaryLayout layout = aggregates.layout();
        for (int at = 0; at < summaries.length; at++) {
            Value value = layout.summarised[at].in(record);
            if (!value.isNull()) {
                summary(at).take(value);
            }
        }
        for (int at = 0; at < others.length; at++) {
            Value value = layout.others[at].input().in(record);
            if (others[at] instanceof EachField each) {
                addEach(layout.others[at], each, value, record, moment);
            } else if (!value.isNull()) {
                others[at].add(value, record, moment);
            }
        }
    }

    /** Where all are summaries. */
    public void add(ReadingColumns readings, int at) {
        countRecords(1);
        for (int number = readings.firstNumber(at); number < readings.firstNumber(at + 1); number++) {
            summaryOfField(readings.field(number)).take(readings.number(number));
        }
    }

    /** For {@code count()}. */
    void countRecords(long records) {
        int place = aggregates.layout().placeOfRecords;
        if (place >= 0) {
            summary(place).countRecords(records);
        }
    }

    /** @param field its place among {@link Aggregates#summarised} */
    Summary summaryOfField(int field) {
        int records = aggregates.layout().placeOfRecords;
        return summary(records >= 0 && field >= records ? field + 1 : field);
    }

    private Summary summary(int place) {
        Summary summary = summaries[place];
        if (summary == null) {
            summary = aggregates.layout().newSummary(place);
            summaries[place] = summary;
        }
        return summary;
    }

    private static void addEach(Column column, EachField each, Value place, Fields record, Moment moment) {
        if (place instanceof Fields members) {
            for (int at = 0; at < members.size(); at++) {
                if (column.takes(members.name(at), members.value(at))) {
                    each.of(members.name(at)).add(members.value(at), record, moment);
                }
            }
        }
    }

    /** Loads the summaries into the processor's cache. The result means nothing. */
    public long prefetch() {
        long sum = 0;
        for (Summary summary : summaries) {
            sum += summary == null ? 0 : summary.prefetch();
        }
        return sum;
    }

    public void hold(Path field, Value value, long micros) {
        for (int at = 0; at < others.length; at++) {
            Accumulator accumulator = reading(at, field, value, Function.Feed.HELD_VALUES);
            if (accumulator != null) {
                accumulator.hold(value, micros);
            }
        }
    }

    public void judged(Counter counter, Verdict verdict, long time, Num value) {
        for (int at = 0; at < others.length; at++) {
            if (Counter.wrapOf(aggregates.layout().others[at].call()).equals(counter.wrap())) {
                Accumulator accumulator = reading(at, counter.field(), verdict.growth(), Function.Feed.VERDICTS);
                if (accumulator != null) {
                    accumulator.judged(verdict, time, value);
                }
            }
        }
    }

    private @Nullable Accumulator reading(int at, Path field, Value value, Function.Feed feed) {
        Column column = aggregates.layout().others[at];
        if (column.call().function().feed() != feed || !column.reads(field)) {
            return null;
        }
        if (others[at] instanceof EachField each) {
            return column.takes(field.lastName(), value) ? each.of(field.lastName()) : null;
        }
        return others[at];
    }

    public void merge(Accumulators other) {
        for (int at = 0; at < summaries.length; at++) {
            Summary theirs = other.summaries[at];
            if (theirs != null) {
                summary(at).merge(theirs);
            }
        }
        for (int at = 0; at < others.length; at++) {
            others[at].merge(other.others[at]);
        }
        if (other.missed != null) {
            missed = missed == null ? new boolean[other.missed.length] : missed;
            for (int at = 0; at < missed.length; at++) {
                missed[at] |= other.missed[at];
            }
        }
    }

    /** Marks as missed each column that the fingerprint lacks: a reading parsed without it may lack its input. */
    public void markUnknownExcept(byte[] fingerprint) {
        IntBuffer known = ByteBuffer.wrap(fingerprint).asIntBuffer();
        for (int at = 0; at < columns(); at++) {
            boolean served = false;
            for (int other = 0; other < known.limit(); other++) {
                served |= known.get(other) == aggregates.column(at).label();
            }
            if (!served) {
                miss(at);
            }
        }
    }

    /** Marks as missed each column whose result, or one of whose wildcard's results, may not be shown. */
    public void markUnknownExcept(Predicate<Call> known) {
        for (int at = 0; at < columns(); at++) {
            Call call = aggregates.column(at).call();
            Fields found = of(at) instanceof EachField each ? each.result() : Fields.EMPTY;
            if (!known.test(call)
                    || !IntStream.range(0, found.size())
                            .allMatch(field -> known.test(call.forField(found.name(field))))) {
                miss(at);
            }
        }
    }

    private void miss(int column) {
        missed = missed == null ? new boolean[columns()] : missed;
        missed[column] = true;
    }

    /** Whether the columns that both know have the same results. */
    public boolean agreeWith(Accumulators other) {
        return IntStream.range(0, columns()).allMatch(at -> {
            Accumulator mine = of(at);
            Accumulator theirs = other.of(at);
            return mine == null || theirs == null || mine.result().equals(theirs.result());
        });
    }

    /** Null if the column has missed readings. */
    private @Nullable Accumulator of(int column) {
        if (missed != null && missed[column]) {
            return null;
        }
        int place = aggregates.layout().places[column];
        if (place < 0) {
            return others[~place];
        }
        Call call = aggregates.column(column).call();
        Summary summary = summaries[place];
        return summary == null ? Accumulator.of(call) : summary.as(call.function());
    }

    /** Whether a function that adds up or averages the field has a result that may be shown. */
    public boolean showsSumOf(Path field, Predicate<Call> known) {
        return IntStream.range(0, columns()).anyMatch(at -> {
            Column column = aggregates.column(at);
            return column.call().function().sums()
                    && column.reads(field)
                    && of(at) != null
                    && known.test(column.call());
        });
    }

    private int columns() {
        return aggregates.layout().places.length;
    }

    /**
     * A named aggregate wins over a wildcard's result of the same name.
     *
     * @param known whether a call's result may be shown; it is asked for each field of a wildcard
     * @param withheld told each place whose result is not shown, for that reason or because it has missed readings
     */
    public void putResults(TreeBuilder row, Predicate<Call> known, Consumer<Path> withheld) {
        for (int at = 0; at < columns(); at++) {
            Aggregate aggregate = aggregates.column(at).aggregate();
            Accumulator accumulator = of(at);
            Accumulator shown = known.test(aggregate.call()) ? accumulator : null;
            if (shown == null) {
                withheld.accept(aggregate.place());
            }
            if (accumulator instanceof EachField each) {
                putEach(aggregate, each.result(), row, known, withheld);
            } else if (!aggregate.call().wildcard()) {
                row.put(aggregate.output(), shown == null ? Value.NULL : shown.result());
            }
        }
    }

    private void putEach(
            Aggregate aggregate, Fields results, TreeBuilder row, Predicate<Call> known, Consumer<Path> withheld) {
        for (int field = 0; field < results.size(); field++) {
            Path output = aggregate.outputFor(results.name(field));
            if (!aggregates.writes(output)) {
                boolean shown = known.test(aggregate.call().forField(results.name(field)));
                row.put(output, shown ? results.value(field) : Value.NULL);
                if (!shown) {
                    withheld.accept(output);
                }
            }
        }
    }

    public void write(Encoder out) {
        for (int at = 0; at < columns(); at++) {
            Accumulator accumulator = of(at);
            if (accumulator != null) {
                accumulator.write(out.count(kindOf(aggregates.column(at).call()))
                        .signed(aggregates.column(at).label()));
            }
        }
        out.count(0);
    }

    /** Reads as a set that has missed every column. */
    public static void writeNone(Encoder out) {
        out.count(0);
    }

    private static int kindOf(Call call) {
        return 1 + 2 * call.function().ordinal() + (call.wildcard() ? 1 : 0);
    }

    public static Accumulators read(Aggregates aggregates, Decoder in) {
        Accumulators all = new Accumulators(aggregates);
        boolean[] missing = new boolean[all.columns()];
        Arrays.fill(missing, true);
        int found = 0;
        for (int kind = in.below(2 * FUNCTIONS.length + 1); kind > 0; kind = in.below(2 * FUNCTIONS.length + 1)) {
            int at = all.columnOf(kind, in.signed(), missing, found);
            if (at < 0) {
                Accumulator.of(new Call(FUNCTIONS[(kind - 1) / 2], Path.ROOT, kind % 2 == 0, null, Value.NULL))
                        .read(in);
            } else {
                all.readColumn(at, in);
                missing[at] = false;
                found++;
            }
        }
        all.missed = found == missing.length ? null : missing;
        return all;
    }

    private void readColumn(int column, Decoder in) {
        int place = aggregates.layout().places[column];
        if (place < 0) {
            others[~place].read(in);
        } else {
            Accumulator stored = Accumulator.of(aggregates.column(column).call());
            stored.read(in);
            summary(place).restore(stored);
        }
    }

    private int columnOf(int kind, long label, boolean[] missing, int expected) {
        for (int tried = 0; tried < missing.length; tried++) {
            int at = (expected + tried) % missing.length;
            Column column = aggregates.column(at);
            if (missing[at] && column.label() == label && kindOf(column.call()) == kind) {
                return at;
            }
        }
        return -1;
    }
}
