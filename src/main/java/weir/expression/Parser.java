package weir.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import weir.expression.Term.Choice;
import weir.expression.Term.Constant;
import weir.expression.Term.Field;
import weir.expression.Term.Quoted;
import weir.expression.Tokens.Token;
import weir.expression.Tokens.TokenKind;
import weir.value.Num;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * Reads an expression by recursive descent, with one method for each level of precedence.
 *
 * <p>No library's grammar fits. EvalEx 3.6 has no {@code ? :}, {@code and} or {@code ["asset-id"]}. JEXL 3.7 takes
 * {@code ^} for exclusive or, and cannot read {@code if(a, b, c)} or a field named {@code size} or {@code température}.
 * CEL does not mix integers with decimals. None reads weir's paths, such as {@code values[-1]}.
 */
final class Parser {
    private static final int MAX_DEPTH = 50;
    private static final Set<String> EQUALITIES = Set.of("==", "=", "!=", "<>");
    private static final String TIME = "$time";
    private static final Map<String, IntPredicate> ORDERS = Map.of(
            "<", order -> order < 0, "<=", order -> order <= 0, ">", order -> order > 0, ">=", order -> order >= 0);
    private static final String BRACKETS = "a field is written [\"its name\"]";

    private final Tokens tokens;
    private final Inputs inputs;
    private int depth;

    Parser(Tokens tokens, Inputs inputs) {
        this.tokens = tokens;
        this.inputs = inputs;
    }

    Term whole() {
        Term term = inputs.requiringAll(this::choice);
        if (tokens.peek().kind() != TokenKind.END) {
            throw unexpected("an operator");
        }
        return term;
    }

    private Term choice() {
        Term condition = or();
        if (!tokens.accept("?")) {
            return condition;
        }
        Term then = nested(this::choice);
        expect(":");
        return new Choice(named(condition), then, nested(this::choice));
    }

    private Term or() {
        Term term = and();
        while (tokens.accept("||", "or")) {
            term = Choice.or(named(term), named(and()));
        }
        return term;
    }

    private Term and() {
        Term term = not();
        while (tokens.accept("&&", "and")) {
            term = Choice.and(named(term), named(not()));
        }
        return term;
    }

    private Term not() {
        return tokens.accept("not") ? Choice.not(named(nested(this::not))) : comparison();
    }

    private Term comparison() {
        Term left = sum();
        if (!isComparison(tokens.peek())) {
            return left;
        }
        Token operator = tokens.take();
        Term right = sum();
        if (isComparison(tokens.peek())) {
            throw tokens.error(tokens.peek().start(), "comparisons do not chain; write a < b and b < c");
        }
        if (left.equals(Term.NOTHING) || right.equals(Term.NOTHING)) {
            String why = "where an input is absent there is no result; coalesce or merge.defaults can give it a value";
            throw tokens.error(operator.start(), "nothing compares with null: " + why);
        }
        IntPredicate order = ORDERS.get(operator.text());
        boolean equals = operator.text().startsWith("=");
        if (left instanceof Term.RecordTime || right instanceof Term.RecordTime) {
            IntPredicate wanted = order != null ? order : found -> (found == 0) == equals;
            return new Term.Order(
                    partOf(TimePart.EPOCH, left, operator), partOf(TimePart.EPOCH, right, operator), wanted);
        }
        if (order != null && (left.isNumber() || right.isNumber())) {
            return new Term.Order(
                    compared(number(left, operator), right), compared(number(right, operator), left), order);
        }
        if ((isText(left) && isText(right)) || (order != null && left instanceof Quoted)) {
            throw tokens.error(operator.start(), "what stands in quotes is text; " + BRACKETS);
        }
        return order != null ? new Term.Order(left, right, order) : equality(left, right, equals);
    }

    private Term equality(Term left, Term right, boolean wanted) {
        Term first = right.isNumber() || right instanceof Constant ? named(left) : left;
        Term second = left.isNumber() || left instanceof Constant ? named(right) : right;
        return first instanceof Constant || first instanceof Quoted
                ? new Term.Equality(compared(second, first), compared(first, second), isText(first), wanted)
                : new Term.Equality(compared(first, second), compared(second, first), isText(second), wanted);
    }

    /** Where one side is computed both are rounded, so that {@code x * 1 == x} holds too. */
    private static Term compared(Term side, Term other) {
        return (side.isComputed() || other.isComputed()) && !isText(side) ? new Term.Rounded(side) : side;
    }

    private Term sum() {
        Term term = product();
        for (Token operator = tokens.peek(); tokens.accept("+", "-"); operator = tokens.peek()) {
            boolean adds = operator.text().equals("+");
            term = numbers(adds ? Arithmetic::add : Arithmetic::subtract, term, operator, this::product);
        }
        return term;
    }

    private Term product() {
        Term term = signed();
        for (Token operator = tokens.peek(); tokens.accept("*", "/", "%"); operator = tokens.peek()) {
            BiFunction<Num, Num, Value> operation = switch (operator.text()) {
                case "*" -> Arithmetic::multiply;
                case "/" -> Arithmetic::divide;
                default -> Arithmetic::remainder;
            };
            term = numbers(operation, term, operator, this::signed);
        }
        return term;
    }

    private Term signed() {
        Token operator = tokens.peek();
        if (!tokens.accept("-", "+", "!")) {
            return power();
        }
        Term operand = nested(this::signed);
        return switch (operator.text()) {
            case "!" -> Choice.not(named(operand));
            case "-" -> new Term.OneNumber(Arithmetic::negate, number(operand, operator));
            default -> new Term.OneNumber(same -> same, number(operand, operator));
        };
    }

    private Term power() {
        Term base = single();
        Token operator = tokens.peek();
        return tokens.accept("^", "**") ? numbers(Arithmetic::power, base, operator, () -> nested(this::signed)) : base;
    }

    private Term single() {
        if (tokens.accept("(")) {
            Term inner = nested(this::choice);
            expect(")");
            return inner;
        }
        Token token = tokens.peek();
        return switch (token.kind()) {
            case NUMBER -> {
                Num number = Num.parse(tokens.take().text());
                if (number == null) {
                    throw tokens.error(token.start(), "the number is too large");
                }
                yield new Constant(number);
            }
            case DOUBLE_QUOTED -> new Quoted(new Value.Text(tokens.unquoted(tokens.take())));
            case SINGLE_QUOTED -> new Constant(new Value.Text(tokens.unquoted(tokens.take())));
            case NAME -> name();
            case SYMBOL, END -> throw unexpected("a field or a value");
        };
    }

    private Term name() {
        Token token = tokens.peek();
        String word = token.text().toLowerCase(Locale.ROOT);
        if (word.equals("and") || word.equals("or") || word.equals("not")) {
            throw unexpected("a field or a value");
        }
        tokens.take();
        if (tokens.accept("(")) {
            return call(token, word);
        }
        if (word.equals("true") || word.equals("false")) {
            return new Constant(Value.Bool.of(word.equals("true")));
        }
        if (word.equals("null")) {
            return Term.NOTHING;
        }
        if (token.text().equals(TIME)) {
            return inputs.time();
        }
        try {
            return inputs.use(Path.parse(token.text()));
        } catch (UserError e) {
            throw tokens.error(token.start(), String.valueOf(e.getMessage()));
        }
    }

    private Term call(Token name, String word) {
        Signature signature = Signature.ALL.get(word);
        if (signature == null) {
            throw tokens.error(
                    name.start(), "there is no function " + Wording.quote(name.text()) + Signature.hintFor(word));
        }
        Supplier<Term> argument = () -> nested(this::choice);
        List<Term> arguments = new ArrayList<>();
        if (!tokens.accept(")")) {
            do {
                arguments.add(word.equals("coalesce") ? inputs.requiringAll(argument) : argument.get());
            } while (tokens.accept(","));
            expect(")");
        }
        if (arguments.size() < signature.least() || arguments.size() > signature.most()) {
            throw tokens.error(name.start(), "write " + word + signature.arguments());
        }
        return switch (word) {
            case "if" -> new Choice(named(arguments.get(0)), arguments.get(1), arguments.get(2));
            case "coalesce" -> new Term.Coalesce(arguments);
            case "number" -> inputs.leadingNumber(named(arguments.get(0)));
            case "hex" -> inputs.hex(named(arguments.get(0)));
            case "prev" -> inputs.previous(field(arguments.get(0), name));
            case "since" -> inputs.since(field(arguments.get(0), name));
            default -> {
                Maths function = Maths.BY_NAME.get(word);
                yield function == null
                        ? partOf(TimePart.valueOf(word.toUpperCase(Locale.ROOT)), named(arguments.get(0)), name)
                        : function.builder()
                                .apply(arguments.stream()
                                        .map(each -> number(each, name))
                                        .toList());
            }
        };
    }

    private Field field(Term written, Token user) {
        if (named(written) instanceof Field field) {
            return field;
        }
        throw tokens.error(
                user.start(),
                user.text() + " takes a field; give the formula an entry of its own above this one, and name that");
    }

    private Term partOf(TimePart part, Term time, Token user) {
        Term term = inputs.partOf(part, time);
        if ((time instanceof Constant || time instanceof Quoted)
                && term.of(new Term.Scope(new Value[0], 0, Expression.Past.NONE))
                        .isNull()) {
            throw tokens.error(
                    user.start(),
                    user.text()
                            + " needs a time, such as '2026-07-01T22:00'; the time of day is hour($time) and minute($time)");
        }
        return term;
    }

    private Term numbers(BiFunction<Num, Num, Value> operation, Term left, Token operator, Supplier<Term> right) {
        return new Term.TwoNumbers(operation, number(left, operator), number(right.get(), operator));
    }

    private Term number(Term written, Token user) {
        Term term = named(written);
        if (term instanceof Field field) {
            inputs.needsNumber(field.slot());
        } else if (term instanceof Term.Previous previous) {
            inputs.needsNumber(previous.slot());
        } else if (term instanceof Term.RecordTime) {
            throw tokens.error(user.start(), user.text() + " needs a number; epoch($time) is the time in seconds");
        } else if (isText(term)) {
            String cause = user.text() + " needs a number, and what stands in single quotes is text; ";
            throw tokens.error(user.start(), cause + BRACKETS);
        }
        return term;
    }

    /** Where text has no meaning, double quotes hold a name, as they do in a path. */
    private Term named(Term term) {
        return term instanceof Quoted quoted && !Path.isEnvelope(quoted.value().text())
                ? inputs.use(Path.of(quoted.value().text()))
                : term;
    }

    private Term nested(Supplier<Term> inner) {
        if (++depth > MAX_DEPTH) {
            throw tokens.error(tokens.peek().start(), "it is nested more than " + MAX_DEPTH + " levels deep");
        }
        Term term = inner.get();
        depth--;
        return term;
    }

    private void expect(String symbol) {
        if (!tokens.accept(symbol)) {
            throw unexpected("an operator or \"" + symbol + "\"");
        }
    }

    private UserError unexpected(String wanted) {
        Token found = tokens.peek();
        String hint = switch (found.text()) {
            case "&", "|" -> "; write and, or, && or ||";
            case "," -> "; a decimal number is written with a point";
            case "if", "then", "else" -> "; a choice is written if(condition, then, otherwise)";
            default -> found.kind() == TokenKind.NAME ? "; if its name has a space, " + BRACKETS : "";
        };
        String instead = "expected " + wanted + ", not " + Wording.quote(found.text()) + hint;
        return tokens.error(found.start(), found.kind() == TokenKind.END ? wanted + " is missing" : instead);
    }

    private static boolean isComparison(Token token) {
        return EQUALITIES.contains(token.text()) || ORDERS.containsKey(token.text());
    }

    private static boolean isText(Term term) {
        return term instanceof Quoted || (term instanceof Constant constant && constant.value() instanceof Value.Text);
    }
}
