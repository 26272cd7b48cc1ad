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
    private static final Set<String> AGGREGATES = Set.of("avg", "sum", "count", "first", "last");
    private static final Map<String, IntPredicate> ORDERS = Map.of(
            "<", order -> order < 0, "<=", order -> order <= 0, ">", order -> order > 0, ">=", order -> order >= 0);
    private static final Term NOTHING = new Constant(Value.NULL);
    private static final String BRACKETS = "a field is written [\"its name\"]";

    private final Tokens tokens;
    private final Inputs inputs;
    private int depth;

    Parser(Tokens tokens, Inputs inputs) {
        this.tokens = tokens;
        this.inputs = inputs;
    }

    Term whole() {
        Term term = choice();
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
        if (left.equals(NOTHING) || right.equals(NOTHING)) {
            String why = "where an input is absent there is no result; merge.defaults can give it a value";
            throw tokens.error(operator.start(), "nothing compares with null: " + why);
        }
        IntPredicate order = ORDERS.get(operator.text());
        if (order != null && (left.isNumber() || right.isNumber())) {
            return new Term.Order(number(left, operator), number(right, operator), order);
        }
        if ((isText(left) && isText(right)) || (order != null && left instanceof Quoted)) {
            throw tokens.error(operator.start(), "what stands in quotes is text; " + BRACKETS);
        }
        return order != null
                ? new Term.Order(left, right, order)
                : equality(left, right, operator.text().startsWith("="));
    }

    private Term equality(Term left, Term right, boolean wanted) {
        Term first = right.isNumber() || right instanceof Constant ? named(left) : left;
        Term second = left.isNumber() || left instanceof Constant ? named(right) : right;
        return first instanceof Constant || first instanceof Quoted
                ? new Term.Equality(second, first, isText(first), wanted)
                : new Term.Equality(first, second, isText(second), wanted);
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
            return NOTHING;
        }
        try {
            return inputs.use(Path.parse(token.text()));
        } catch (UserError e) {
            throw tokens.error(token.start(), String.valueOf(e.getMessage()));
        }
    }

    private Term call(Token name, String word) {
        List<String> labels = new ArrayList<>();
        Maths.ALL.forEach(function -> labels.add(function.name()));
        labels.add("if");
        if (!labels.contains(word)) {
            String suggestion = Wording.suggestion(word.substring(word.lastIndexOf('.') + 1), labels);
            String known = suggestion.isEmpty() ? "; there are " + String.join(", ", labels) : suggestion;
            String hint = AGGREGATES.contains(word) ? "; figures over time belong under aggregates" : known;
            throw tokens.error(name.start(), "there is no function " + Wording.quote(name.text()) + hint);
        }
        List<Term> arguments = new ArrayList<>();
        if (!tokens.accept(")")) {
            do {
                arguments.add(nested(this::choice));
            } while (tokens.accept(","));
            expect(")");
        }
        if (word.equals("if")) {
            if (arguments.size() != 3) {
                throw tokens.error(name.start(), "write if(condition, then, otherwise)");
            }
            return new Choice(named(arguments.get(0)), arguments.get(1), arguments.get(2));
        }
        Maths function = Maths.ALL.get(labels.indexOf(word));
        if (arguments.size() < function.least() || arguments.size() > function.most()) {
            throw tokens.error(name.start(), "write " + word + function.arguments());
        }
        arguments.replaceAll(argument -> number(argument, name));
        return function.builder().apply(arguments);
    }

    private Term numbers(BiFunction<Num, Num, Value> operation, Term left, Token operator, Supplier<Term> right) {
        return new Term.TwoNumbers(operation, number(left, operator), number(right.get(), operator));
    }

    private Term number(Term written, Token user) {
        Term term = named(written);
        if (term instanceof Field field) {
            inputs.needsNumber(field);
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
