package weir.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import weir.counter.Classifier;
import weir.counter.CounterRule;
import weir.counter.CycleFinder;
import weir.counter.CycleSettings;
import weir.counter.Verdict;
import weir.counter.Verdict.Kind;
import weir.counter.Verdicts;
import weir.testing.Fleet.Event;
import weir.testing.Scenario.Feature;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** One device's counter, judged in a single pass over all of its sorted readings. Times are milliseconds. */
final class JudgedSeries {
    private final long size;
    private final long drift;
    private final List<Event> readings;
    private final Map<Long, Verdict> own = new HashMap<>();
    /** Also for readings that only repeat the one before. */
    private final Map<Long, Verdict> all = new HashMap<>();

    JudgedSeries(Scenario scenario, List<Event> sorted) {
        size = scenario.size() * Times.SECOND;
        drift = scenario.drift() * Times.SECOND;
        boolean judged = scenario.has(Feature.COUNTER) || scenario.has(Feature.CYCLES);
        readings = sorted.stream()
                .filter(event -> judged && valueOf(event) != null)
                .toList();
        Classifier judge = new Classifier(new CounterRule(null, scenario.has(Feature.CYCLES) ? this::deadline : null));
        Verdicts verdicts = (moment, verdict) -> own.put(moment.offset(), verdict);
        readings.forEach(event ->
                judge.read(new Moment(event.time() * 1000, 0, 0, event.offset(), 0), valueOf(event), verdicts));
        judge.provisional(verdicts);
        Kind before = Kind.CLIMB;
        for (Event event : readings) {
            Verdict verdict = own.getOrDefault(event.offset(), new Verdict(before, Num.ZERO));
            all.put(event.offset(), verdict);
            before = verdict.kind() == Kind.GLITCH ? Kind.GLITCH : Kind.CLIMB;
        }
    }

    private static Num valueOf(Event event) {
        return event.values().get("c").number();
    }

    private long deadline(long time) {
        long nearestEnd = (time + size / 2) / size * size;
        return Math.abs(time - nearestEnd) <= drift ? nearestEnd + drift : Times.NEVER;
    }

    OptionalLong drop(long from, long windowEnd) {
        CycleFinder finder = new CycleFinder(windowEnd * 1000, drift, CycleSettings.DEFAULT_THRESHOLD);
        boolean begun = false;
        for (Event event : between(from, windowEnd + drift / 1000 + 1)) {
            Verdict verdict = all.get(event.offset());
            if (own.containsKey(event.offset()) || !begun) {
                finder.reading(event.time() * 1000, valueOf(event), verdict);
            }
            begun |= verdict.kind() != Kind.GLITCH;
        }
        return finder.drop().stream().map(time -> time / 1000).findAny();
    }

    Fields figures(long from, long until) {
        List<Verdict> verdicts = between(from, until).stream()
                .map(event -> all.get(event.offset()))
                .toList();
        Num grown = Num.of(verdicts.stream()
                .mapToDouble(verdict -> verdict.growth().toDouble())
                .sum());
        return new Fields.Builder()
                .put("grown", verdicts.isEmpty() ? Value.NULL : grown)
                .put("restarts", count(verdicts, Kind.RESET, Kind.HIDDEN_RESET))
                .put("faults", count(verdicts, Kind.GLITCH))
                .build();
    }

    private static Value count(List<Verdict> verdicts, Kind... kinds) {
        long count = verdicts.stream()
                .filter(verdict -> List.of(kinds).contains(verdict.kind()))
                .count();
        return verdicts.isEmpty() ? Value.NULL : Num.of(count);
    }

    private List<Event> between(long from, long until) {
        return readings.stream()
                .filter(event -> event.time() >= from && event.time() < until)
                .toList();
    }
}
