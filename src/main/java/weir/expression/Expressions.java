package weir.expression;

import java.util.ArrayList;
import java.util.List;
import weir.value.Num;
import weir.value.Path;
import weir.value.Rounding;
import weir.value.Value;

/** Makes expressions from their text. */
public final class Expressions {
    private Expressions() {}

    /** @throws UserError with the place and the cause, if the text is no expression */
    public static Expression parse(String text) {
        Inputs inputs = new Inputs();
        Term term = new Parser(new Tokens(text), inputs).whole();
        List<Path> numeric = inputs.numeric();
        boolean[] needsNumber = new boolean[inputs.all().size()];
        for (int at = 0; at < needsNumber.length; at++) {
            needsNumber[at] = numeric.contains(inputs.all().get(at));
        }
        return new ParsedExpression(spelling(text), term, inputs.all(), numeric, needsNumber);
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
            String text, Term term, List<Path> inputs, List<Path> numericInputs, boolean[] needsNumber)
            implements Expression {
        @Override
        public Value evaluate(Value[] values) {
            for (int at = 0; at < values.length; at++) {
                Value value = needsNumber[at] ? values[at].number() : values[at];
                if (value == null || value.isNull()) {
                    return Value.NULL;
                }
                values[at] = value;
            }
            Value result = term.of(values);
            if (result instanceof Num.Real real && !isAmong(real, values)) {
                return Rounding.figure(real.value());
            }
            return result instanceof Num && result.number() == null ? Value.NULL : result;
        }

        /** Whether the formula only chose the value, as {@code max(a, b)} does, and did not compute it. */
        @SuppressWarnings("ReferenceEquality")
        private static boolean isAmong(Value result, Value[] values) {
            for (Value value : values) {
                if (value == result) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
