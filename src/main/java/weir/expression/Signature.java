package weir.expression;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import weir.value.Wording;

/**
 * How a function is called.
 *
 * @param arguments as a message about wrong use shows them
 */
record Signature(int least, int most, String arguments) {
    /** Of every function, by its name. */
    static final Map<String, Signature> ALL = new LinkedHashMap<>();

    private static final Set<String> AGGREGATES =
            Set.of(("avg average sum count first last stddev collect percentile time_avg integral duration increase"
                            + " change resets glitches verdicts time_of_max time_of_min circular_avg")
                    .split(" "));

    static {
        Maths.ALL.forEach(function ->
                ALL.put(function.name(), new Signature(function.least(), function.most(), function.arguments())));
        for (TimePart part : TimePart.values()) {
            ALL.put(part.label(), new Signature(1, 1, "(t), as in " + part.label() + "($time)"));
        }
        ALL.put("if", new Signature(3, 3, "(condition, then, otherwise)"));
        ALL.put("coalesce", new Signature(1, Integer.MAX_VALUE, "(a, b, ...)"));
        for (String name : List.of("number", "hex", "prev", "since")) {
            ALL.put(name, new Signature(1, 1, "(x)"));
        }
    }

    /** Ends the message about a function that is not there. */
    static String hintFor(String name) {
        if (AGGREGATES.contains(name)) {
            return "; figures over time belong under aggregates, and formulas over those under compute";
        }
        return switch (name) {
            case "lag", "previous" -> "; a field's value at the key's last earlier time is prev(x)";
            case "ifnull", "isnull", "nvl" -> "; the first value that is present is coalesce(a, b)";
            case "now" -> "; the record's time is $time";
            default -> {
                String suggestion = Wording.suggestion(name.substring(name.lastIndexOf('.') + 1), ALL.keySet());
                yield suggestion.isEmpty() ? "; there are " + String.join(", ", ALL.keySet()) : suggestion;
            }
        };
    }
}
