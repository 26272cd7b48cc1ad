package weir.row;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import weir.aggregate.Aggregate;
import weir.aggregate.Call;
import weir.aggregate.Function;
import weir.expression.Derived;
import weir.time.IsoTime;
import weir.time.WrittenTime;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/**
 * The figures of a pipeline's rows that are times, such as those of {@code time_of_max}. Formulas and roll-ups read them as
 * ISO 8601 in UTC, and {@code output} writes them as it writes the row's own times.
 *
 * @param times the aggregates that give them, here or in a pipeline below. A formula's result stands as its own {@code last}
 * @param others the places of named aggregates that give something else, which win over a wildcard
 */
public record TimeFigures(List<Aggregate> times, List<Path> others) {
    public static final TimeFigures NONE = new TimeFigures(List.of(), List.of());

    /**
     * Those of a pipeline that reads rows with these. A time stays one through functions such as {@code last}.
     *
     * @param passesFields whether its rows also show the fields that it reads
     */
    public TimeFigures through(List<Aggregate> aggregates, boolean passesFields) {
        List<Aggregate> nextTimes = new ArrayList<>(passesFields ? times : List.of());
        List<Path> nextOthers = new ArrayList<>(passesFields ? others : List.of());
        for (Aggregate aggregate : aggregates) {
            Call call = aggregate.call();
            if (call.function().givesTime() || (call.function().keepsValues() && has(call.input()))) {
                nextTimes.add(aggregate);
            } else if (!call.wildcard()) {
                nextOthers.add(aggregate.output());
            }
        }
        return new TimeFigures(nextTimes, nextOthers);
    }

    /**
     * With the results of formulas that give {@code $time}, or pass a time on.
     *
     * @param ownTimes the fields of a row's own that the formulas can read
     */
    public TimeFigures withResults(List<Derived> entries, List<Path> ownTimes) {
        TimeFigures all = new TimeFigures(new ArrayList<>(times), new ArrayList<>(others));
        for (Derived entry : entries) {
            Path output = entry.output();
            if (entry.expression().givesTime(field -> all.has(field) || ownTimes.contains(field))) {
                all.others.remove(output);
                all.times.add(new Aggregate(output, new Call(Function.LAST, output, false, null, Value.NULL)));
            } else {
                all.times.removeIf(time -> time.output().equals(output));
                all.others.add(output);
            }
        }
        return all;
    }

    public boolean has(Path field) {
        return field.depth() > 0 && !others.contains(field) && times.stream().anyMatch(time -> time.mayWrite(field));
    }

    /** The row with each of these as the style shows it. */
    Row shown(Row row, TimeStyle style) {
        if (times.isEmpty()) {
            return row;
        }
        Fields figures = row.figures();
        for (Aggregate aggregate : times) {
            for (Path place : placesOf(aggregate, figures)) {
                Value time = place.in(row.figures());
                figures = time.isNull() ? figures : place.put(figures, shown(time, style));
            }
        }
        return row.with(figures);
    }

    private List<Path> placesOf(Aggregate aggregate, Fields figures) {
        if (!aggregate.call().wildcard()) {
            return List.of(aggregate.output());
        }
        List<Path> places = new ArrayList<>();
        if (aggregate.place().in(figures) instanceof Fields members) {
            members.forEach((name, value) -> places.add(aggregate.place().then(name)));
        }
        return places.stream().filter(this::has).toList();
    }

    /** Anything but a time stays as it is. */
    public static Value shown(Value figure, TimeStyle style) {
        WrittenTime time = figure instanceof Value.Text ? IsoTime.parse(figure.text()) : null;
        return time == null || time.local() ? figure : style.show(time.in(ZoneOffset.UTC));
    }
}
