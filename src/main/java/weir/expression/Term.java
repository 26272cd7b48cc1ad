package weir.expression;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import weir.filter.Ordering;
import weir.value.Num;
import weir.value.Value;

/** A part of a parsed expression. Its value is null where it has none, and then so is that of the whole. */
sealed interface Term {
    Value of(Value[] inputs);

    default boolean isNumber() {
        return this instanceof OneNumber
                || this instanceof TwoNumbers
                || (this instanceof Constant constant && constant.value() instanceof Num);
    }

    /** A CSV file has its booleans as text. */
    static @Nullable Boolean truth(Value value) {
        if (value instanceof Value.Bool) {
            return value == Value.Bool.TRUE;
        }
        Num number = value.number();
        if (number != null) {
            return number.toDouble() != 0;
        }
        boolean isWord = value instanceof Value.Text
                && (value.text().equalsIgnoreCase("true") || value.text().equalsIgnoreCase("false"));
        return isWord ? Boolean.valueOf(value.text()) : null;
    }

    record Constant(Value value) implements Term {
        @Override
        public Value of(Value[] inputs) {
            return value;
        }
    }

    /** Text in double quotes. The parser makes a field of it where text would have no meaning. */
    record Quoted(Value.Text value) implements Term {
        @Override
        public Value of(Value[] inputs) {
            return value;
        }
    }

    record Field(int slot) implements Term {
        @Override
        public Value of(Value[] inputs) {
            return inputs[slot];
        }
    }

    record OneNumber(Function<Num, Value> operation, Term operand) implements Term {
        @Override
        public Value of(Value[] inputs) {
            Num number = operand.of(inputs).number();
            return number == null ? Value.NULL : operation.apply(number);
        }
    }

    record TwoNumbers(BiFunction<Num, Num, Value> operation, Term left, Term right) implements Term {
        @Override
        public Value of(Value[] inputs) {
            Num first = left.of(inputs).number();
            Num second = right.of(inputs).number();
            return first == null || second == null ? Value.NULL : operation.apply(first, second);
        }
    }

    /** @param rightIsText text that the user wrote matches as in a filter, so '007' is not 7 */
    record Equality(Term left, Term right, boolean rightIsText, boolean wanted) implements Term {
        @Override
        public Value of(Value[] inputs) {
            Value first = left.of(inputs);
            Value second = right.of(inputs);
            if (first.isNull() || second.isNull()) {
                return Value.NULL;
            }
            Num number = rightIsText ? null : second.number();
            Boolean word = second instanceof Value.Bool && first.number() == null ? truth(first) : null;
            boolean same = word != null
                    ? Value.Bool.of(word) == second
                    : Ordering.matches(first, number != null && first.number() != null ? number : second);
            return Value.Bool.of(same == wanted);
        }
    }

    record Order(Term left, Term right, IntPredicate wanted) implements Term {
        @Override
        public Value of(Value[] inputs) {
            Value first = left.of(inputs);
            Value second = right.of(inputs);
            Ordering.ValueKind kind = Ordering.kind(first);
            return kind == Ordering.ValueKind.UNORDERED || kind != Ordering.kind(second)
                    ? Value.NULL
                    : Value.Bool.of(wanted.test(Ordering.compare(first, second)));
        }
    }

    /** Also serves and, or and not. Only the chosen side is computed, so {@code n > 0 ? x / n : 0} has a value. */
    record Choice(Term condition, Term then, Term otherwise) implements Term {
        private static final Term TRUE = new Constant(Value.Bool.TRUE);
        private static final Term FALSE = new Constant(Value.Bool.FALSE);

        static Term and(Term left, Term right) {
            return new Choice(left, new Choice(right, TRUE, FALSE), FALSE);
        }

        static Term or(Term left, Term right) {
            return new Choice(left, TRUE, new Choice(right, TRUE, FALSE));
        }

        static Term not(Term operand) {
            return new Choice(operand, FALSE, TRUE);
        }

        @Override
        public Value of(Value[] inputs) {
            Boolean holds = truth(condition.of(inputs));
            return holds == null ? Value.NULL : (holds ? then : otherwise).of(inputs);
        }
    }
}
