package weir.testing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import weir.testing.Fleet.Event;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * The figures of a counter whose faults leave no doubt, by rules that share nothing with the product's model. Times are
 * milliseconds. A full register is false, and so is a zero after which the counter is back at its level. Any other fall is a
 * restart.
 */
final class PlainCounter {
    static final long FULL_REGISTER = 0xFFFF_FFFFL;

    /** From the reading before to one that has that time, and was taken then or at the end of its span. */
    private record Step(long time, long from, long to, long value, long growth, boolean restart) {
        /** How much of it the counter would have shown by then. */
        long upTo(long edge) {
            return edge >= to ? growth : edge <= from ? 0 : growth * (edge - from) / (to - from);
        }
    }

    private final long size;
    private final long every;
    private final boolean cycles;

    private final List<Step> steps = new ArrayList<>();
    private final List<Long> faults = new ArrayList<>();

    PlainCounter(Scenario scenario, List<Event> sorted) {
        size = scenario.size() * 1000L;
        every = scenario.every() * 1000L;
        cycles = scenario.has(Scenario.Feature.CYCLES);
        List<Event> readings = sorted.stream()
                .filter(event -> !event.values().get("c").isNull())
                .toList();
        for (int at = 0; at < readings.size(); at++) {
            long value = valueOf(readings.get(at));
            long level = steps.isEmpty() ? value : steps.get(steps.size() - 1).value;
            long next = at + 1 < readings.size() ? valueOf(readings.get(at + 1)) : 0;
            if (value == FULL_REGISTER || (value < level && next >= level && next != FULL_REGISTER)) {
                faults.add(readings.get(at).time());
            } else {
                Event reading = readings.get(at);
                long from = steps.isEmpty() ? Long.MIN_VALUE : steps.get(steps.size() - 1).to;
                long to = Math.max(from, reading.time() + reading.length());
                steps.add(new Step(
                        reading.time(),
                        steps.isEmpty() ? to : from,
                        to,
                        value,
                        value < level ? value : value - level,
                        value < level));
            }
        }
    }

    private static long valueOf(Event event) {
        return Long.parseLong(event.values().get("c").text());
    }

    private boolean isShared(Step step) {
        return !cycles && !step.restart && step != steps.get(0);
    }

    boolean hasShare(long from, long until) {
        return steps.stream()
                .anyMatch(step -> isShared(step) && step.to > from && (step.from < until || step.to <= until));
    }

    boolean spansAllOf(long from, long until) {
        return steps.stream()
                .anyMatch(step -> isShared(step)
                        && step.from < from
                        && (step.to > until || (step.to == until && (step.time < from || step.time >= until))));
    }

    Fields figures(long from, long until) {
        List<Step> inside = between(from, until);
        long wrong =
                faults.stream().filter(time -> time >= from && time < until).count();
        long grown = steps.stream()
                        .filter(this::isShared)
                        .mapToLong(step -> step.upTo(until) - step.upTo(from))
                        .sum()
                + inside.stream()
                        .filter(step -> !isShared(step))
                        .mapToLong(Step::growth)
                        .sum();
        boolean none = inside.isEmpty() && wrong == 0 && !hasShare(from, until);
        boolean startsLate = !inside.isEmpty()
                && inside.get(0) == steps.get(0)
                && steps.get(0).to - (cycles ? steps.get(0).time / size * size : from) > size * 3 / 4;
        return Fields.EMPTY
                .with("grown", none ? Value.NULL : Num.of(grown))
                .with(
                        "restarts",
                        none
                                ? Value.NULL
                                : Num.of(inside.stream().filter(Step::restart).count()))
                .with("faults", none ? Value.NULL : Num.of(wrong))
                .with("estimated", Value.Bool.of(startsLate || !isSure(from) || !isSure(until)));
    }

    private boolean isSure(long edge) {
        return edge % every != 0
                || between(0, edge).isEmpty()
                || steps.stream()
                        .filter(step -> step.time < edge
                                || between(edge, Long.MAX_VALUE).stream()
                                        .limit(1)
                                        .allMatch(this::isShared))
                        .anyMatch(step -> Math.abs(step.to - edge) <= size * 3 / 4)
                || between(edge, Long.MAX_VALUE).stream().limit(1).anyMatch(across -> across.growth == 0);
    }

    /** By the four rules of docs/counters.md: the last fall from above a twentieth of the peak, after the peak's climb. */
    OptionalLong drop(long from, long windowEnd, long drift) {
        List<List<Step>> climbs = new ArrayList<>();
        for (Step step : between(from, windowEnd + drift + 1)) {
            if (climbs.isEmpty() || step.restart) {
                climbs.add(new ArrayList<>());
            }
            climbs.get(climbs.size() - 1).add(step);
        }
        Comparator<List<Step>> order = Comparator.<List<Step>, Boolean>comparing(
                        climb -> climb.stream().anyMatch(step -> step.time < windowEnd && step.value > 0))
                .thenComparingLong(
                        climb -> climb.stream().mapToLong(Step::growth).sum())
                .thenComparingLong(PlainCounter::top)
                .thenComparingInt(climbs::indexOf);
        int peak = climbs.stream()
                .filter(climb -> climb.get(0).time < windowEnd)
                .max(order)
                .map(climbs::indexOf)
                .orElse(climbs.size());
        for (int at = climbs.size() - 1; at > peak; at--) {
            if (20 * top(climbs.get(at - 1)) > top(climbs.get(peak))) {
                return OptionalLong.of(climbs.get(at).get(0).time);
            }
        }
        return OptionalLong.empty();
    }

    private static long top(List<Step> climb) {
        return climb.get(climb.size() - 1).value;
    }

    private List<Step> between(long from, long until) {
        return steps.stream()
                .filter(step -> step.time >= from && step.time < until)
                .toList();
    }
}
