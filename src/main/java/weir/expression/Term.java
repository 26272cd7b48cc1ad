package weir.expression;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.filter.Ordering;
import weir.time.Times;
import weir.value.Num;
import weir.value.Rounding;
import weir.value.Value;

/** A part of a parsed expression. Its value is null where it has none. */
sealed interface Term {
    Term NOTHING = new Constant(Value.NULL);

    /** What one evaluation sees. */
    record Scope(Value[] inputs, long time, Expression.Past past) {}

    Value of(Scope scope);

    /** The terms of which it passes one's value on. */
    default Stream<Term> results() {
        return Stream.of(this);
    }

    default boolean isNumber() {
        return isComputed()
                || this instanceof OfTime
                || this instanceof OfText
                || this instanceof Since
                || (this instanceof Constant constant && constant.value() instanceof Num);
    }

    /** Whether its last digits may be an error of arithmetic. */
    default boolean isComputed() {
        return this instanceof OneNumber || this instanceof TwoNumbers || this instanceof SeveralNumbers;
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
        public Value of(Scope scope) {
            return value;
        }
    }

    /** Text in double quotes. The parser makes a field of it where text would have no meaning. */
    record Quoted(Value.Text value) implements Term {
        @Override
        public Value of(Scope scope) {
            return value;
        }
    }

    record Field(int slot) implements Term {
        @Override
        public Value of(Scope scope) {
            return scope.inputs[slot];
        }
    }

    record Previous(int slot) implements Term {
        @Override
        public Value of(Scope scope) {
            return scope.past.previous(slot);
        }
    }

    record Since(int slot) implements Term {
        @Override
        public Value of(Scope scope) {
            return scope.past.secondsSince(slot);
        }
    }

    record RecordTime() implements Term {
        @Override
        public Value of(Scope scope) {
            return scope.time == Expression.NO_TIME ? Value.NULL : new Value.Text(Times.iso(scope.time));
        }
    }

    /** @param hasFormat whether the operand is the field that the input's {@code time_format} is about */
    record OfTime(TimePart part, Term operand, Conventions conventions, boolean hasFormat) implements Term {
        @Override
        public Value of(Scope scope) {
            long time = operand instanceof RecordTime ? scope.time : conventions.timeOf(operand.of(scope), hasFormat);
            return time == Expression.NO_TIME ? Value.NULL : part.of(time, conventions.zone());
        }
    }

    /** Reads a number from text. */
    record OfText(UnaryOperator<Value> reader, Term operand) implements Term {
        @Override
        public Value of(Scope scope) {
            return reader.apply(operand.of(scope));
        }
    }

    /** Has no value unless all of those uses of inputs do, even the ones on a side that is not chosen. */
    record Requiring(Term[] uses, Term term) implements Term {
        @Override
        public Value of(Scope scope) {
            for (Term use : uses) {
                if (use.of(scope).isNull()) {
                    return Value.NULL;
                }
            }
            return term.of(scope);
        }

        @Override
        public Stream<Term> results() {
            return term.results();
        }
    }

    record Coalesce(List<Term> choices) implements Term {
        @Override
        public Value of(Scope scope) {
            for (Term choice : choices) {
                Value value = choice.of(scope);
                if (!value.isNull() && !(value instanceof Num && value.number() == null)) {
                    return value;
                }
            }
            return Value.NULL;
        }

        @Override
        public Stream<Term> results() {
            return choices.stream().flatMap(Term::results);
        }
    }

    /** A number as a row would show it, so that {@code 0.1 + 0.2 == 0.3} holds. */
    record Rounded(Term operand) implements Term {
        @Override
        public Value of(Scope scope) {
            Value value = operand.of(scope);
            return value.number() instanceof Num.Real real ? Rounding.figure(real.unrounded()) : value;
        }
    }

    record SeveralNumbers(Function<Num[], Value> operation, List<Term> operands) implements Term {
        @Override
        public Value of(Scope scope) {
            Num[] numbers = new Num[operands.size()];
            for (int at = 0; at < numbers.length; at++) {
                Num number = operands.get(at).of(scope).number();
                if (number == null) {
                    return Value.NULL;
                }
                numbers[at] = number;
            }
            return operation.apply(numbers);
        }
    }

    record OneNumber(Function<Num, Value> operation, Term operand) implements Term {
        @Override
        public Value of(Scope scope) {
            Num number = operand.of(scope).number();
            return number == null ? Value.NULL : operation.apply(number);
        }
    }

    record TwoNumbers(BiFunction<Num, Num, Value> operation, Term left, Term right) implements Term {
        @Override
        public Value of(Scope scope) {
            Num first = left.of(scope).number();
            Num second = right.of(scope).number();
            return first == null || second == null ? Value.NULL : operation.apply(first, second);
        }
    }

    /** @param rightIsText text that the user wrote matches as in a filter, so '007' is not 7 */
    record Equality(Term left, Term right, boolean rightIsText, boolean wanted) implements Term {
        @Override
        public Value of(Scope scope) {
            Value first = left.of(scope);
            Value second = right.of(scope);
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
        public Value of(Scope scope) {
            Value first = left.of(scope);
            Value second = right.of(scope);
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

        @Override
        public Stream<Term> results() {
            return Stream.concat(then.results(), otherwise.results());
        }

        static Term not(Term operand) {
            return new Choice(operand, FALSE, TRUE);
        }

        @Override
        public Value of(Scope scope) {
            Boolean holds = truth(condition.of(scope));
            return holds == null ? Value.NULL : (holds ? then : otherwise).of(scope);
        }
    }
}
