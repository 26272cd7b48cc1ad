package weir.expression;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import weir.time.Times;
import weir.value.ColumnType;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** A formula, or a condition. Its text is part of the fingerprint of stored state. Thread-safe. */
public interface Expression {
    /** Stands for the time of a record that has none. */
    long NO_TIME = Times.NEVER;

    /** What a key's earlier records had. Inputs go by their place in {@link #inputs}. */
    interface Past {
        Past NONE = new Past() {
            @Override
            public Value previous(int input) {
                return Value.NULL;
            }

            @Override
            public Value secondsSince(int input) {
                return Value.NULL;
            }
        };

        Value previous(int input);

        Value secondsSince(int input);
    }

    /** The fields that it reads, now or at an earlier time. */
    List<Path> inputs();

    /** Those of its inputs that only a number can fill, so that anything else there is a {@code bad_value}. */
    List<Path> numericInputs();

    /** Those of its inputs whose spelling matters, so that a table must not read the hex digits 1e34 as a number. */
    List<Path> textInputs();

    /** Those of its inputs that {@code prev} or {@code since} reads. */
    List<Path> recalled();

    /** Whether it reads that input of the record itself, and not only of earlier ones. */
    boolean readsNow(Path input);

    /** Whether it reads {@code $time}. */
    boolean readsTime();

    /** What its result can be, where it has one: a value of some type, or that of an input which it passes on. */
    <T> Stream<T> results(Function<ColumnType, T> ofType, Function<Path, T> ofInput);

    /** Whether its result, where it has one, is {@code $time} or the value of an input that passes the test. */
    default boolean givesTime(Predicate<Path> isTime) {
        return results(type -> type == ColumnType.TIME, isTime::test)
                .reduce(Boolean::logicalAnd)
                .orElse(false);
    }

    /**
     * Null if an input outside of {@code coalesce} is absent or unfit, or if the result is no finite number. Never throws.
     *
     * @param values of its inputs, in their order; it may overwrite them
     * @param time what {@code $time} is
     */
    Value evaluate(Value[] values, long time, Past past);

    default Value evaluate(Value[] values, long time) {
        return evaluate(values, time, Past.NONE);
    }

    default Value valueFor(Fields record, long time) {
        List<Path> inputs = inputs();
        Value[] values = new Value[inputs.size()];
        for (int at = 0; at < values.length; at++) {
            values[at] = inputs.get(at).in(record);
        }
        return evaluate(values, time);
    }

    /** As a condition, which does not hold where it has no value. */
    default boolean holdsFor(Fields record, long time) {
        return Boolean.TRUE.equals(Term.truth(valueFor(record, time)));
    }
}
