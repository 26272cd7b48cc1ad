package weir.aggregate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;
import weir.value.Fields;
import weir.value.Moment;
import weir.value.Path;
import weir.value.TreeBuilder;
import weir.value.Value;

/**
 * The running results of all of a pipeline's aggregates. Each is stored with the label of its call, so the config may
 * change: one that is gone is dropped, and one that the stored set lacks stays null, since it missed readings.
 */
public final class Accumulators {
    private static final Function[] FUNCTIONS = Function.values();

    private final Aggregates aggregates;
    private final @Nullable Accumulator[] running;

    public Accumulators(Aggregates aggregates) {
        this(aggregates, new Accumulator[aggregates.columns().size()]);
        Arrays.setAll(running, at -> Accumulator.of(column(at).call()));
    }

    private Accumulators(Aggregates aggregates, @Nullable Accumulator[] running) {
        this.aggregates = aggregates;
        this.running = running;
    }

    private Column column(int at) {
        return aggregates.column(at);
    }

    public void add(Fields record, Moment moment) {
        Path read = null;
        Value value = Value.NULL;
        for (int at = 0; at < running.length; at++) {
            Column column = column(at);
            if (column.input() != read) {
                read = column.input();
                value = read.in(record);
            }
            if (value.isNull()) {
                continue;
            }
            Accumulator accumulator = running[at];
            // The commonest are called as what they are: a call that may go to any class costs more than they do.
            if (accumulator instanceof Extreme extreme) {
                extreme.add(value, record, moment);
            } else if (accumulator instanceof Count count) {
                count.add(value, record, moment);
            } else if (accumulator instanceof Average average) {
                average.add(value, record, moment);
            } else if (accumulator instanceof EachField each) {
                addEach(column, each, value, record, moment);
            } else if (accumulator != null) {
                accumulator.add(value, record, moment);
            }
        }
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

    /** Reads each accumulator's header from memory. The result means nothing. */
    public int prefetch() {
        int sum = 0;
        for (Accumulator accumulator : running) {
            sum += accumulator instanceof Count ? 1 : 0;
        }
        return sum;
    }

    public void hold(Path field, Value value, long micros) {
        for (int at = 0; at < running.length; at++) {
            Accumulator accumulator = reading(at, field, value, Function.Feed.HELD_VALUES);
            if (accumulator != null) {
                accumulator.hold(value, micros);
            }
        }
    }

    public void judged(Counter counter, Verdict verdict) {
        for (int at = 0; at < running.length; at++) {
            if (column(at).call().argument().equals(counter.wrap())) {
                Accumulator accumulator = reading(at, counter.field(), verdict.growth(), Function.Feed.VERDICTS);
                if (accumulator != null) {
                    accumulator.judged(verdict);
                }
            }
        }
    }

    private @Nullable Accumulator reading(int at, Path field, Value value, Function.Feed feed) {
        Column column = column(at);
        if (column.call().function().feed() != feed || !column.reads(field)) {
            return null;
        }
        if (running[at] instanceof EachField each) {
            return column.takes(field.lastName(), value) ? each.of(field.lastName()) : null;
        }
        return running[at];
    }

    public void merge(Accumulators other) {
        for (int at = 0; at < running.length; at++) {
            Accumulator mine = running[at];
            Accumulator theirs = other.running[at];
            if (mine != null && theirs != null) {
                mine.merge(theirs);
            } else {
                running[at] = null;
            }
        }
    }

    /** A named aggregate wins over a wildcard's result of the same name. */
    public void putResults(TreeBuilder row) {
        for (int at = 0; at < running.length; at++) {
            Aggregate aggregate = column(at).aggregate();
            Accumulator accumulator = running[at];
            if (accumulator instanceof EachField each) {
                Fields results = each.result();
                for (int field = 0; field < results.size(); field++) {
                    Path output = aggregate.outputFor(results.name(field));
                    if (!aggregates.writes(output)) {
                        row.put(output, results.value(field));
                    }
                }
            } else if (!aggregate.call().wildcard()) {
                row.put(aggregate.output(), accumulator == null ? Value.NULL : accumulator.result());
            }
        }
    }

    public void write(Encoder out) {
        for (int at = 0; at < running.length; at++) {
            Accumulator accumulator = running[at];
            if (accumulator != null) {
                Call call = column(at).call();
                out.count(1 + 2L * call.function().ordinal() + (call.wildcard() ? 1 : 0));
                accumulator.write(out.signed(column(at).label()));
            }
        }
        out.count(0);
    }

    public static Accumulators read(Aggregates aggregates, Decoder in) {
        Accumulators all = new Accumulators(
                aggregates, new Accumulator[aggregates.columns().size()]);
        int expected = 0;
        for (int kind = in.below(2 * FUNCTIONS.length + 1); kind > 0; kind = in.below(2 * FUNCTIONS.length + 1)) {
            Call stored = new Call(FUNCTIONS[(kind - 1) / 2], Path.ROOT, kind % 2 == 0, null, Value.NULL);
            int at = all.freePlace(in.signed(), stored, expected++);
            Accumulator accumulator =
                    Accumulator.of(at < 0 ? stored : all.column(at).call());
            accumulator.read(in);
            if (at >= 0) {
                all.running[at] = accumulator;
            }
        }
        return all;
    }

    private int freePlace(long label, Call stored, int expected) {
        for (int tried = 0; tried < running.length; tried++) {
            int at = (expected + tried) % running.length;
            Call call = column(at).call();
            if (running[at] == null
                    && column(at).label() == label
                    && call.function() == stored.function()
                    && call.wildcard() == stored.wildcard()) {
                return at;
            }
        }
        return -1;
    }
}
