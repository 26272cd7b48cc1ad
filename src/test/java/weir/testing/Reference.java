package weir.testing;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.testing.Fleet.Event;
import weir.testing.Scenario.Feature;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** A scenario's last rows, worked out the slow and plain way: sort everything, then compute each window directly. */
public final class Reference {
    private final Scenario scenario;
    private final long size;
    private final long hold;
    private final List<Event> events;
    private final PlainCounter counter;
    private final PlainHolds holds;
    private final boolean withholds;

    private Reference(Scenario scenario, List<Event> sent, boolean withholds) {
        this.withholds = withholds;
        this.scenario = scenario;
        List<Event> sorted = sent.stream()
                .filter(event -> !PlainHolds.isInvalid(event))
                .map(Reference::withoutNullValues)
                .toList();
        size = scenario.size() * 1000L;
        hold = scenario.hold() * 1000L;
        boolean merges = scenario.has(Feature.MERGE);
        List<Event> read = scenario.has(Feature.SPANS) ? withoutReplacedSpans(sorted) : sorted;
        read = scenario.has(Feature.DERIVE) && !merges ? derived(read) : read;
        read = scenario.has(Feature.SPANS) ? read : withoutDuplicates(read);
        List<Event> counted = scenario.has(Feature.DERIVE) && merges ? derived(read) : read;
        events = scenario.has(Feature.PREVIOUS)
                ? new PlainPrevious(scenario).addTo(counted, time -> merged(counted, "b", time + 1))
                : counted;
        counter = new PlainCounter(scenario, events);
        holds = new PlainHolds(scenario, sent, events);
    }

    private static Event withoutNullValues(Event event) {
        Fields values = event.values();
        for (String name : List.of("a", "b")) {
            values = values != null && values.get(name) instanceof Value.Text ? values.without(name) : values;
        }
        return with(event, values);
    }

    /** By start and then by key, without revisions. */
    public static List<Fields> rows(Scenario scenario, List<Event> events) {
        return rows(scenario, events, true);
    }

    /** @param withholds false to have also the rows that a strict merge holds back */
    public static List<Fields> rows(Scenario scenario, List<Event> events, boolean withholds) {
        Map<String, List<Event>> devices = events.stream()
                .sorted(Comparator.comparingLong(Event::time).thenComparingLong(Event::offset))
                .collect(Collectors.groupingBy(Event::id, TreeMap::new, Collectors.toList()));
        List<Fields> rows = new ArrayList<>();
        devices.values().forEach(sorted -> rows.addAll(new Reference(scenario, sorted, withholds).windows()));
        rows.sort(Comparator.comparingLong(Reference::startOf));
        return scenario.has(Feature.ROLL_UP) ? rolledUp(rows, scenario) : rows;
    }

    private static long startOf(Fields row) {
        return (long) row.get("window_start").number().toDouble();
    }

    private List<Event> withoutReplacedSpans(List<Event> sorted) {
        Map<List<Long>, Event> winners = new HashMap<>();
        sorted.forEach(event -> winners.merge(
                List.of(event.time(), event.length()),
                event,
                (earlier, later) -> scenario.has(Feature.DROP) && earlier.values() != null && later.values() != null
                        ? earlier
                        : later));
        return sorted.stream()
                .filter(event -> winners.get(List.of(event.time(), event.length())) == event && event.values() != null)
                .toList();
    }

    private List<Event> withoutDuplicates(List<Event> sorted) {
        if (!scenario.has(Feature.DROP) && !scenario.has(Feature.REPLACE)) {
            return sorted;
        }
        Map<String, Event> winners = new HashMap<>();
        for (Event event : sorted) {
            for (String name : namesIn(event)) {
                winners.merge(
                        event.time() + name, event, (earlier, later) -> scenario.has(Feature.DROP) ? earlier : later);
            }
        }
        List<Event> kept = new ArrayList<>();
        for (Event event : sorted) {
            List<String> won = namesIn(event).stream()
                    .filter(name -> winners.get(event.time() + name) == event)
                    .toList();
            Fields.Builder values = new Fields.Builder();
            won.forEach(name -> values.put(name, event.values().get(name)));
            if (!won.isEmpty()) {
                kept.add(with(event, values.build()));
            }
        }
        return kept;
    }

    private static List<String> namesIn(Event event) {
        List<String> names = List.of("a", "b", "c", "p").stream()
                .filter(name -> !event.values().get(name).isNull())
                .toList();
        return names.isEmpty() ? List.of("nothing") : names;
    }

    private static Event with(Event event, Fields values) {
        return new Event(event.id(), event.time(), event.length(), event.offset(), values);
    }

    private List<Event> derived(List<Event> sorted) {
        List<Event> derived = new ArrayList<>();
        boolean fresh = false;
        for (int at = 0; at < sorted.size(); at++) {
            Event event = sorted.get(at);
            Value a = event.values().get("a");
            Value b = event.values().get("b");
            if (scenario.has(Feature.MERGE)) {
                fresh |= !a.isNull() || !b.isNull();
                boolean endsTime = at + 1 == sorted.size() || sorted.get(at + 1).time() > event.time();
                a = fresh && endsTime ? merged(sorted.subList(0, at + 1), "a", event.time() + 1) : Value.NULL;
                b = a.isNull() ? Value.NULL : merged(sorted.subList(0, at + 1), "b", event.time() + 1);
                fresh &= !endsTime;
            }
            derived.add(with(event, event.values().with("p", product(a, b))));
        }
        return derived;
    }

    private static Value product(Value a, Value b) {
        return a.isNull() || b.isNull()
                ? Value.NULL
                : Num.of(a.number().toDouble() * b.number().toDouble());
    }

    /** As it stood just before that time. */
    private Value merged(List<Event> sorted, String name, long end) {
        for (int at = sorted.size() - 1; at >= 0; at--) {
            Event event = sorted.get(at);
            if (event.time() < end && !event.values().get(name).isNull()) {
                long since = scenario.has(Feature.ON_CHANGE) && name.equals("b")
                        ? sorted.stream()
                                .mapToLong(Event::time)
                                .filter(time -> time < end)
                                .max()
                                .orElseThrow()
                        : event.time();
                return since + scenario.holdOf(name) * 1000L >= end
                        ? event.values().get(name)
                        : Value.NULL;
            }
        }
        return name.equals("b") && scenario.has(Feature.STRICT_MERGE) ? Num.of(5) : Value.NULL;
    }

    private List<Fields> windows() {
        List<Fields> rows = new ArrayList<>();
        if (events.isEmpty()) {
            return rows;
        }
        long last = events.get(events.size() - 1).time() + 2 * hold + 2 * size;
        long every = scenario.every() * 1000L;
        long first = events.get(0).time() / every * every + every - size;
        for (long start = first, from = first; start <= last; start += every) {
            OptionalLong drop = scenario.has(Feature.CYCLES)
                    ? counter.drop(from, start + size, scenario.drift() * 1000L)
                    : OptionalLong.empty();
            // A fall between two readings of the cycle's first time is the one that opened it.
            drop = drop.orElse(from) > from ? drop : OptionalLong.empty();
            long until = drop.orElse(start + size);
            Fields.Builder row = new Fields.Builder()
                    .put("id", new Value.Text(events.get(0).id()))
                    .put("window_start", Num.of(start))
                    .put("window_end", Num.of(start + size));
            if (scenario.has(Feature.CYCLES)) {
                row.put("cycle_start", Num.of(from)).put("cycle_end", Num.of(until));
                row.put("reset", Value.Bool.of(drop.isPresent()));
            }
            if (putFigures(row, from, until)) {
                rows.add(scenario.has(Feature.COMPUTE) ? computed(row.build(), start) : row.build());
            }
            from = until + every - size;
        }
        return rows;
    }

    private Fields computed(Fields row, long start) {
        double rate = row.get("total").isNull() ? 0 : row.get("total").number().toDouble() / scenario.size();
        Value high = row.get("high");
        return row.with("rate", Num.of(rate))
                .with(
                        "mark",
                        high.isNull()
                                ? high
                                : Num.of(rate * high.number().toDouble() + (double) (start / 60_000 % 60)));
    }

    /** Returns whether there is a row. */
    private boolean putFigures(Fields.Builder row, long from, long until) {
        List<Event> inside = between(from, until);
        boolean reachedInto = (scenario.has(Feature.COUNTER) && counter.hasShare(from, until))
                || (scenario.has(Feature.WEIGHTED)
                        && overlapping(from, until).stream()
                                .anyMatch(event -> isRead(event, "a") || isRead(event, "b")));
        if (inside.isEmpty() && !reachedInto && !(scenario.has(Feature.FILL) && holds.fills(from))) {
            return false;
        }
        List<Value> a = values(inside, "a");
        List<Value> b = values(inside, "b");
        double mean = a.stream()
                .mapToDouble(value -> value.number().toDouble())
                .average()
                .orElse(0);
        double squares = a.stream()
                .mapToDouble(value -> Math.pow(value.number().toDouble() - mean, 2))
                .sum();
        row.put("n", Num.of(inside.size())).put("total", sum(a)).put("mean", a.isEmpty() ? Value.NULL : Num.of(mean));
        row.put("spread", a.size() < 2 ? Value.NULL : Num.of(Math.sqrt(squares / (a.size() - 1))));
        row.put("low", b.stream().min(Comparator.comparing(Value::number)).orElse(Value.NULL))
                .put("high", highest(b));
        row.put("opening", a.isEmpty() ? Value.NULL : a.get(0))
                .put("closing", b.isEmpty() ? Value.NULL : b.get(b.size() - 1));
        if (scenario.has(Feature.COLLECT)) {
            row.put("each", new Value.Items(b));
        }
        if (scenario.has(Feature.DERIVE)) {
            row.put("p_total", sum(values(inside, "p")))
                    .put("p_count", Num.of(values(inside, "p").size()));
        }
        if (scenario.has(Feature.PREVIOUS)) {
            PlainPrevious.RESULTS.forEach(name -> row.put(name + "_each", new Value.Items(values(inside, name))));
        }
        if (scenario.has(Feature.WEIGHTED)) {
            putWeighted(row, from, until);
        }
        if (scenario.has(Feature.COUNTER)) {
            row.putAll(counter.figures(from, until));
        }
        if (scenario.has(Feature.SPANS)) {
            row.put("covered", Num.of(covered(from, until) / 1000.0));
        }
        return !scenario.has(Feature.MERGE)
                || putMerged(row, until, !a.isEmpty())
                || (inside.isEmpty() && reachedInto)
                || (scenario.has(Feature.COUNTER) && counter.spansAllOf(from, until));
    }

    private static boolean isRead(Event event, String name) {
        return !event.values().get(name).isNull();
    }

    private List<Event> overlapping(long from, long until) {
        return events.stream()
                .filter(event -> event.length() > 0 && event.time() < until && event.time() + event.length() > from)
                .toList();
    }

    private boolean putMerged(Fields.Builder row, long until, boolean triggered) {
        Value a = merged(events, "a", until);
        Value b = merged(events, "b", until);
        row.put("a", a).put("b", b);
        if (scenario.has(Feature.DERIVE) && !product(a, b).isNull()) {
            row.put("p", product(a, b));
        }
        return !withholds || !scenario.has(Feature.STRICT_MERGE) || (triggered && !a.isNull() && !b.isNull());
    }

    private void putWeighted(Fields.Builder row, long from, long until) {
        Map<Double, Long> a = heldFor("a", from, until);
        Map<Double, Long> b = heldFor("b", from, until);
        long held = a.values().stream().mapToLong(Long::longValue).sum();
        row.put("level", a.isEmpty() ? Value.NULL : Num.of(area(a) / held));
        row.put("area", b.isEmpty() ? Value.NULL : Num.of(area(b) / 1000));
        row.put("at_one", b.isEmpty() ? Value.NULL : Num.of(b.getOrDefault(1.0, 0L) / 1000.0));
        if (scenario.holdsProduct()) {
            Map<Double, Long> p = heldFor("p", from, until);
            row.put("p_area", p.isEmpty() ? Value.NULL : Num.of(area(p) / 1000));
        }
    }

    private static double area(Map<Double, Long> held) {
        return held.entrySet().stream()
                .mapToDouble(entry -> entry.getKey() * entry.getValue())
                .sum();
    }

    /** The milliseconds for which each value held. */
    private Map<Double, Long> heldFor(String name, long from, long until) {
        if (!scenario.has(Feature.SPANS)) {
            return holds.heldFor(name, from, until);
        }
        Map<Double, Long> held = new HashMap<>();
        overlapping(from, until).stream()
                .filter(event -> isRead(event, name))
                .forEach(event -> held.merge(
                        event.values().get(name).number().toDouble(),
                        Math.min(until, event.time() + event.length()) - Math.max(from, event.time()),
                        Long::sum));
        return held;
    }

    /** Counted millisecond by millisecond, by the records that have every summed field which any has. */
    private long covered(long from, long until) {
        boolean weighted = scenario.has(Feature.WEIGHTED);
        List<Event> records =
                weighted || scenario.has(Feature.COUNTER) ? overlapping(from, until) : between(from, until);
        // Only time_avg and integral take a value from a record of an earlier window.
        BiPredicate<Event, String> gives =
                (event, name) -> isRead(event, name) && (event.time() >= from || (weighted && !name.equals("p")));
        List<String> needed = Stream.of("a", weighted ? "b" : "a", scenario.has(Feature.DERIVE) ? "p" : "a")
                .filter(name -> records.stream().anyMatch(event -> gives.test(event, name)))
                .toList();
        BitSet covered = new BitSet();
        records.stream()
                .filter(event -> needed.stream().allMatch(name -> gives.test(event, name)))
                .forEach(event -> covered.set((int) Math.max(0, event.time() - from), (int)
                        (Math.min(until, event.time() + event.length()) - from)));
        return covered.cardinality();
    }

    private List<Event> between(long from, long until) {
        return events.stream()
                .filter(event -> event.time() >= from && event.time() < until)
                .toList();
    }

    private static List<Value> values(List<Event> events, String name) {
        return column(events.stream().map(Event::values).toList(), name);
    }

    private static List<Value> column(List<Fields> rows, String name) {
        return rows.stream()
                .map(row -> row.get(name))
                .filter(value -> !value.isNull())
                .toList();
    }

    private static Value sum(List<Value> values) {
        return values.isEmpty()
                ? Value.NULL
                : Num.of(values.stream()
                        .mapToDouble(value -> value.number().toDouble())
                        .sum());
    }

    private static Value highest(List<Value> values) {
        return values.stream().max(Comparator.comparing(Value::number)).orElse(Value.NULL);
    }

    private static List<Fields> rolledUp(List<Fields> rows, Scenario scenario) {
        long size = scenario.size() * 3000L;
        Set<Value> devices = new HashSet<>();
        Map<Long, List<Fields>> windows = rows.stream()
                .collect(Collectors.groupingBy(row -> startOf(row) / size * size, TreeMap::new, Collectors.toList()));
        List<Fields> above = new ArrayList<>();
        windows.forEach((start, below) -> {
            devices.addAll(column(below, "id"));
            Fields row = new Fields.Builder()
                    .put("window_start", Num.of(start))
                    .put("rows", Num.of(below.size()))
                    .put("n", sum(column(below, "n")))
                    .put("total", sum(column(below, "total")))
                    .put("high", highest(column(below, "high")))
                    .put(
                            "covered",
                            Num.of(devices.stream()
                                    .mapToDouble(id -> coveredBy(id, below, scenario))
                                    .min()
                                    .orElseThrow()))
                    .build();
            row = scenario.has(Feature.COMPUTE) ? row.with("mark", highest(column(below, "mark"))) : row;
            above.add(
                    scenario.has(Feature.COUNTER)
                            ? row.with(
                                    "estimated",
                                    Value.Bool.of(column(below, "estimated").contains(Value.Bool.TRUE)))
                            : row);
        });
        return above;
    }

    private static double coveredBy(Value id, List<Fields> below, Scenario scenario) {
        boolean needsTotal = !column(below, "total").isEmpty();
        return below.stream()
                .filter(row -> row.get("id").equals(id)
                        && !(needsTotal && row.get("total").isNull()))
                .mapToDouble(
                        row -> row.has("covered") ? row.get("covered").number().toDouble() : scenario.size())
                .sum();
    }
}
