package weir.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import weir.testing.Fleet.Event;
import weir.testing.Scenario.Feature;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** The results of some formulas with {@code prev} and {@code since}, found by searching back from each record. */
final class PlainPrevious {
    static final String FORMULAS =
            "step: a - prev(a), age: since(b), pair: 'step + coalesce(prev(step), 0)', scaled: step * b";
    static final List<String> RESULTS = List.of("step", "age", "pair", "scaled");

    private final Scenario scenario;

    /** The last value of a, b and step at each time. */
    private final Map<String, NavigableMap<Long, Double>> known =
            Map.of("a", new TreeMap<>(), "b", new TreeMap<>(), "step", new TreeMap<>());

    PlainPrevious(Scenario scenario) {
        this.scenario = scenario;
    }

    /** @param mergedB the merged b at a time */
    List<Event> addTo(List<Event> sorted, LongFunction<Value> mergedB) {
        boolean merges = scenario.has(Feature.MERGE);
        List<Event> all = new ArrayList<>();
        for (int at = 0; at < sorted.size(); at++) {
            Event event = sorted.get(at);
            long time = event.time();
            Double a = note("a", time, number(event.values().get("a")));
            Double b = note("b", time, number(event.values().get("b")));
            if (merges && at + 1 < sorted.size() && sorted.get(at + 1).time() == time) {
                all.add(event);
                continue;
            }
            a = merges ? known.get("a").get(time) : a;
            b = merges ? known.get("b").get(time) : b;
            Double step = note(
                    "step",
                    time,
                    a == null || before("a", time) == null
                            ? null
                            : a - before("a", time).getValue());
            Map.Entry<Long, Double> lastStep = before("step", time);
            Map.Entry<Long, Double> lastB = before("b", time);
            Double factor = merges && b == null ? number(mergedB.apply(time)) : b;
            Double heldStep = merges && a == null && b != null && lastStep != null ? lastStep.getValue() : step;
            Fields values = event.values()
                    .with("step", value(step))
                    .with(
                            "age",
                            lastB == null || (merges && b == null)
                                    ? Value.NULL
                                    : Num.of((time - lastB.getKey()) / 1000.0))
                    .with(
                            "pair",
                            step == null ? Value.NULL : Num.of(step + (lastStep == null ? 0 : lastStep.getValue())))
                    .with("scaled", heldStep == null || factor == null ? Value.NULL : Num.of(heldStep * factor));
            all.add(new Event(event.id(), time, event.length(), event.offset(), values));
        }
        return all;
    }

    private Double note(String name, long time, Double value) {
        if (value != null) {
            known.get(name).put(time, value);
        }
        return value;
    }

    private Map.Entry<Long, Double> before(String name, long time) {
        Map.Entry<Long, Double> last = known.get(name).lowerEntry(time);
        boolean staysValid = name.equals("b") && scenario.has(Feature.ON_CHANGE);
        long hold = scenario.holdOf(name.equals("b") ? "b" : "a") * 1000L;
        return last != null && (staysValid || time - last.getKey() <= hold) ? last : null;
    }

    private static Double number(Value value) {
        return value.isNull() ? null : value.number().toDouble();
    }

    private static Value value(Double number) {
        return number == null ? Value.NULL : Num.of(number);
    }
}
