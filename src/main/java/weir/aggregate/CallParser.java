package weir.aggregate;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import weir.json.Json;
import weir.time.CalendarDuration;
import weir.value.Num;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** Reads the text of one call. */
final class CallParser {
    private static final Map<String, Function> FUNCTIONS = new LinkedHashMap<>();

    static {
        for (Function function : Function.values()) {
            FUNCTIONS.put(function.label(), function);
        }
        FUNCTIONS.put("average", Function.AVG);
        FUNCTIONS.put("minimum", Function.MIN);
        FUNCTIONS.put("maximum", Function.MAX);
    }

    private CallParser() {}

    static Call parse(String written) {
        String text = written.strip();
        try {
            return call(text);
        } catch (UserError e) {
            MisplacedFormula.refuse(text, FUNCTIONS.keySet());
            throw e;
        }
    }

    private static Call call(String text) {
        int open = text.indexOf('(');
        if (open < 1 || !text.endsWith(")")) {
            throw new UserError(Wording.quote(text) + " is not a call of a function, such as avg(temperature)");
        }
        Function function = function(text.substring(0, open).strip());
        List<String> arguments = split(text.substring(open + 1, text.length() - 1));
        UserError misuse = new UserError(Wording.quote(text) + " must be written as " + function.usage());
        if (arguments.isEmpty() && function == Function.COUNT) {
            return new Call(function, Path.ROOT, false, null, Value.NULL);
        }
        if (arguments.isEmpty() || arguments.size() > 2 || arguments.contains("")) {
            throw misuse;
        }
        String first = arguments.get(0);
        boolean wildcard = first.equals("*") || first.endsWith(".*");
        String place = wildcard ? first.substring(0, Math.max(0, first.length() - 2)) : first;
        Path input = place.isEmpty() ? Path.ROOT : Path.parse(place);
        if (arguments.size() == 1) {
            if (function == Function.PERCENTILE || function == Function.INTEGRAL || function == Function.DURATION) {
                throw misuse;
            }
            return new Call(function, input, wildcard, null, Value.NULL);
        }
        String second = arguments.get(1);
        return function == Function.AVG
                ? new Call(function, input, wildcard, Path.parse(second), Value.NULL)
                : new Call(function, input, wildcard, null, argument(function, second, misuse));
    }

    private static Function function(String name) {
        Function function = FUNCTIONS.get(name.toLowerCase(Locale.ROOT));
        if (function == null) {
            String suggestion = name.equalsIgnoreCase("mean")
                    ? "; did you mean \"avg\"?"
                    : name.equalsIgnoreCase("median")
                            ? "; write percentile(x, 50)"
                            : Wording.suggestion(name, FUNCTIONS.keySet());
            throw new UserError("there is no function " + Wording.quote(name)
                    + (suggestion.isEmpty() ? "; there are " + String.join(", ", FUNCTIONS.keySet()) : suggestion));
        }
        return function;
    }

    private static Value argument(Function function, String text, UserError misuse) {
        Num number = Num.parse(text);
        Value argument = switch (function) {
            case PERCENTILE ->
                number != null && number.toDouble() >= 0 && number.toDouble() <= 100 ? number : Value.NULL;
            case INTEGRAL -> {
                CalendarDuration unit = CalendarDuration.parse(literal(text).text());
                yield unit.months() == 0 && unit.micros() > 0 ? Num.of(unit.micros()) : Value.NULL;
            }
            case DURATION -> literal(text);
            case INCREASE, RESETS, GLITCHES, VERDICTS -> number != null && number.toDouble() > 0 ? number : Value.NULL;
            default -> Value.NULL;
        };
        if (argument.isNull()) {
            throw misuse;
        }
        return argument;
    }

    /** JSON, text in single quotes, or a bare word. */
    private static Value literal(String text) {
        if (text.length() >= 2 && text.startsWith("'") && text.endsWith("'")) {
            return new Value.Text(text.substring(1, text.length() - 1));
        }
        try {
            return Json.parse(text.getBytes(StandardCharsets.UTF_8));
        } catch (Json.Unreadable e) {
            return new Value.Text(text);
        }
    }

    private static List<String> split(String list) {
        List<String> arguments = new ArrayList<>();
        int start = 0;
        char quote = 0;
        for (int at = 0; at < list.length(); at++) {
            char next = list.charAt(at);
            if (quote != 0) {
                at += next == '\\' ? 1 : 0;
                quote = next == quote ? 0 : quote;
            } else if (next == '"' || (next == '\'' && (at == 0 || " ,[".indexOf(list.charAt(at - 1)) >= 0))) {
                quote = next;
            } else if (next == '(' || next == ')') {
                throw new UserError("a function takes fields, not formulas: put the formula under derive, "
                        + "or put a name that has parentheses in double quotes");
            } else if (next == ',') {
                arguments.add(list.substring(start, at).strip());
                start = at + 1;
            }
        }
        if (!list.isBlank()) {
            arguments.add(list.substring(start).strip());
        }
        return arguments;
    }
}
