package weir.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.value.ColumnType;
import weir.value.Num;
import weir.value.Path;
import weir.value.Rounding;
import weir.value.Value;

/** Makes expressions from their text. */
public final class Expressions {
    private Expressions() {}

    /** @throws UserError with the place and the cause, if the text is no expression */
    public static Expression parse(String text, Conventions conventions) {
        Inputs inputs = new Inputs(conventions);
        Term term = new Parser(new Tokens(text), inputs).whole();
        List<Path> numeric = inputs.numeric();
        boolean[] needsNumber = new boolean[inputs.all().size()];
        for (int at = 0; at < needsNumber.length; at++) {
            needsNumber[at] = numeric.contains(inputs.all().get(at));
        }
        return new ParsedExpression(
                spelling(text) + inputs.conventionsUsed(),
                term,
                inputs.all(),
                numeric,
                inputs.texts(),
                inputs.recalled(),
                inputs.readNow(),
                inputs.readsTime(),
                needsNumber);
    }

    /** Whether an expression can call a function of that name. */
    public static boolean hasFunction(String name) {
        return Signature.ALL.containsKey(name.toLowerCase(Locale.ROOT));
    }

    /** Whether an expression's result counts as true in a condition. */
    public static boolean isTrue(Value result) {
        return Boolean.TRUE.equals(Term.truth(result));
    }

    /** The tokens joined by single spaces, so that a change of white space does not count as a new formula. */
    private static String spelling(String text) {
        List<String> words = new ArrayList<>();
        for (Tokens tokens = new Tokens(text); tokens.peek().kind() != Tokens.TokenKind.END; ) {
            words.add(tokens.take().text());
        }
        return String.join(" ", words);
    }

    private record ParsedExpression(
            String text,
            Term term,
            List<Path> inputs,
            List<Path> numericInputs,
            List<Path> textInputs,
            List<Path> recalled,
            List<Path> readNow,
            boolean readsTime,
            boolean[] needsNumber)
            implements Expression {
        @Override
        public Value evaluate(Value[] values, long time, Past past) {
            for (int at = 0; at < values.length; at++) {
                Value value = needsNumber[at] ? values[at].number() : values[at];
                values[at] = value == null ? Value.NULL : value;
            }
            Value result = term.of(new Term.Scope(values, time, past));
            if (result instanceof Num.Real real && !isChosen(real, values, past)) {
                return Rounding.intermediate(real.unrounded());
            }
            return result instanceof Num && result.number() == null ? Value.NULL : result;
        }

        /** Whether the formula only chose the value, as {@code max(a, b)} does, and did not compute it. */
        @SuppressWarnings("ReferenceEquality")
        private boolean isChosen(Value result, Value[] values, Past past) {
            for (int at = 0; at < values.length; at++) {
                if (values[at] == result || (!recalled.isEmpty() && past.previous(at) == result)) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public boolean readsNow(Path input) {
            return readNow.contains(input);
        }

        @Override
        public <T> Stream<T> results(Function<ColumnType, T> ofType, Function<Path, T> ofInput) {
            return term.results().filter(result -> !result.equals(Term.NOTHING)).map(result -> {
                if (result instanceof Term.Field field) {
                    return ofInput.apply(inputs.get(field.slot()));
                }
                return result instanceof Term.Previous previous
                        ? ofInput.apply(inputs.get(previous.slot()))
                        : ofType.apply(typeOf(result));
            });
        }

        /** Of a term that makes its own value. */
        private static ColumnType typeOf(Term term) {
            if (term.isNumber()) {
                return ColumnType.NUMBER;
            }
            if (term instanceof Term.Constant constant) {
                return Objects.requireNonNull(ColumnType.of(constant.value()));
            }
            if (term instanceof Term.Equality || term instanceof Term.Order) {
                return ColumnType.BOOLEAN;
            }
            if (term instanceof Term.Quoted) {
                return ColumnType.TEXT;
            }
            if (term instanceof Term.RecordTime) {
                return ColumnType.TIME;
            }
            throw new IllegalArgumentException("no type is defined for " + term.getClass());
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
