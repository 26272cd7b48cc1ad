package weir.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import weir.testing.Fleet.Event;
import weir.testing.Scenario.Feature;
import weir.value.Fields;
import weir.value.Value;

/** What a device's fields hold at any millisecond, found by looking back from there. */
public final class PlainHolds {
    private final Scenario scenario;

    /** The records that count. */
    private final NavigableSet<Long> times = new TreeSet<>();

    /** Every time at which something was sent. */
    private final NavigableSet<Long> changes = new TreeSet<>();

    /** The last word on each field at each time: its value, or null for "no reading". */
    private final Map<String, NavigableMap<Long, Value>> said = new HashMap<>();

    private final Map<String, NavigableMap<Long, Value>> read = new HashMap<>();

    /**
     * @param sent all records, as they were sent
     * @param counted those that count, with the values that do
     */
    PlainHolds(Scenario scenario, List<Event> sent, List<Event> counted) {
        this.scenario = scenario;
        Map<Long, Event> byOffset = new HashMap<>();
        counted.forEach(event -> byOffset.put(event.offset(), event));
        counted.forEach(event -> times.add(event.time()));
        for (String name : List.of("a", "b", "c", "p")) {
            said.put(name, new TreeMap<>());
            read.put(name, new TreeMap<>());
            counted.stream()
                    .filter(event -> !event.values().get(name).isNull())
                    .forEach(event ->
                            read.get(name).put(event.time(), event.values().get(name)));
        }
        for (Event event : sent) {
            changes.add(event.time());
            Fields values = byOffset.containsKey(event.offset())
                    ? byOffset.get(event.offset()).values()
                    : Fields.EMPTY;
            for (String name : List.of("a", "b", "c")) {
                if (!values.get(name).isNull()) {
                    said.get(name).put(event.time(), values.get(name));
                } else if (ends(event, name)
                        && !(scenario.has(Feature.DROP) && read.get(name).containsKey(event.time()))) {
                    said.get(name).put(event.time(), Value.NULL);
                    if (!name.equals("c")) {
                        said.get("p").put(event.time(), Value.NULL);
                    }
                }
            }
            if (!values.get("p").isNull() && !(scenario.has(Feature.MERGE) && (hasEnded("a") || hasEnded("b")))) {
                said.get("p").put(event.time(), values.get("p"));
            }
        }
    }

    private boolean hasEnded(String name) {
        return !said.get(name).isEmpty()
                && said.get(name).lastEntry().getValue().isNull();
    }

    private static boolean ends(Event event, String name) {
        return event.values() != null
                && (isInvalid(event) ? event.values().has(name) : event.values().get(name) instanceof Value.Text);
    }

    public static boolean isInvalid(Event event) {
        return event.values() != null && event.values().has("q");
    }

    private Value at(NavigableMap<Long, Value> values, String name, long time) {
        Map.Entry<Long, Value> last = values.floorEntry(time);
        if (last == null || last.getValue().isNull()) {
            return Value.NULL;
        }
        long since = scenario.has(Feature.ON_CHANGE) && name.equals("b") ? times.floor(time) : last.getKey();
        return time - since < scenario.holdOf(name) * 1000L ? last.getValue() : Value.NULL;
    }

    /** Whether a value of a field that the pipeline reads is valid then. */
    boolean fills(long time) {
        boolean timed = scenario.has(Feature.WEIGHTED) || scenario.has(Feature.ON_CHANGE);
        boolean counts = scenario.has(Feature.COUNTER) || scenario.has(Feature.CYCLES);
        return Stream.of("a", "b", counts ? "c" : "a", scenario.holdsProduct() ? "p" : "a")
                .anyMatch(name -> {
                    boolean merged = scenario.has(Feature.MERGE) && name.matches("a|b");
                    return !at((timed && !merged ? said : read).get(name), name, time)
                            .isNull();
                });
    }

    /** The milliseconds for which each value held. */
    Map<Double, Long> heldFor(String name, long from, long until) {
        long hold = scenario.holdOf(name) * 1000L;
        NavigableSet<Long> cuts = new TreeSet<>(List.of(from, until));
        changes.subSet(from - hold, until).forEach(time -> cuts.addAll(List.of(time, time + hold)));
        Map<Double, Long> held = new HashMap<>();
        for (long time : cuts.subSet(from, until)) {
            Value value = at(said.get(name), name, time);
            if (!value.isNull()) {
                held.merge(value.number().toDouble(), cuts.higher(time) - time, Long::sum);
            }
        }
        return held;
    }
}
