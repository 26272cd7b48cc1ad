package weir.query;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Accumulator;
import weir.aggregate.Call;
import weir.aggregate.Function;
import weir.row.TimeFigures;
import weir.row.TimeStyle;
import weir.time.CalendarDuration;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

/** One figure that a query asks for, and its column in the result. */
public record Figure(String name, Call call) {
    /** @throws UserError if the text is no call that makes sense over these rows */
    public static Call call(String text, Schema schema) {
        Call call = text.replace(" ", "").equalsIgnoreCase("count(*)") ? Call.parse("count()") : Call.parse(text);
        Function function = call.function();
        if (call.wildcard()) {
            throw new UserError("a query names each of its columns, and takes no *");
        }
        if (function == Function.COLLECT) {
            throw new UserError("collect gives no key figure; to see the values, read the rows themselves");
        }
        if (function.feed() == Function.Feed.VERDICTS) {
            throw new UserError(
                    function.label() + " needs a counter's own readings: compute it in the pipeline, and sum it here");
        }
        if (function.feed() == Function.Feed.HELD_VALUES && !schema.pipeline().hasWindowedRows()) {
            throw new UserError(function.label() + " weighs rows by their spans, and these rows have only a time");
        }
        return call;
    }

    /** Names each after its column and, where that is used twice or the name is taken, after its function too. */
    public static List<Figure> named(List<Call> calls, Collection<String> taken) {
        List<String> plain = calls.stream()
                .map(call -> call.input().depth() == 0 ? "count" : nameOf(call.input()))
                .toList();
        List<Figure> figures = new ArrayList<>();
        for (int at = 0; at < calls.size(); at++) {
            String name = plain.get(at);
            boolean shared = taken.contains(name) || plain.indexOf(name) != plain.lastIndexOf(name);
            figures.add(new Figure(shared ? name + " (" + title(calls.get(at)) + ")" : name, calls.get(at)));
        }
        return figures;
    }

    public static String nameOf(Path column) {
        return column.depth() == 1 ? column.name(0) : column.toString();
    }

    private static String title(Call call) {
        String label = call.function().label();
        String capitalized = Character.toUpperCase(label.charAt(0)) + label.substring(1);
        Value argument = call.argument();
        return switch (call.function()) {
            case MIN -> "Minimum";
            case MAX -> "Maximum";
            case AVG -> call.weight() == null ? "Average" : "Average by " + nameOf(call.weight());
            case TIME_AVG -> "TimeWeightedAverage";
            case TIME_OF_MIN -> "Time of minimum";
            case TIME_OF_MAX -> "Time of maximum";
            case CIRCULAR_AVG -> "Circular average";
            case INTEGRAL -> "Integral " + CalendarDuration.of(Long.parseLong(argument.text()));
            default -> argument.isNull() ? capitalized : capitalized + " " + argument.text();
        };
    }

    /** Whether it weighs rows by their time. */
    boolean isOverTime() {
        return call.function().feed() == Function.Feed.HELD_VALUES;
    }

    /** @param moment null for the rest of an episode that started earlier, which counts only in figures over time */
    void feed(Accumulator accumulator, Fields row, @Nullable Moment moment, long length) {
        Value value = call.input().in(row);
        if (value.isNull()) {
            return;
        }
        if (isOverTime()) {
            accumulator.hold(value, length);
        } else if (moment != null) {
            accumulator.add(value, row, moment);
        }
    }

    Value result(Accumulator accumulator, TimeStyle style) {
        return call.function().givesTime() ? TimeFigures.shown(accumulator.result(), style) : accumulator.result();
    }

    /** Whether the row has a value that this figure can use. For a sum, "ERR" is as useless as null. */
    boolean hasValueIn(Fields row) {
        Value value = call.input().in(row);
        return (call.function().need() == Function.Need.NUMBER ? value.number() != null : !value.isNull())
                && (call.weight() == null || call.weight().in(row).number() != null);
    }
}
