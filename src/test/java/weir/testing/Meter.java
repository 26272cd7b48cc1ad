package weir.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import weir.testing.Fleet.Event;
import weir.testing.Scenario.Feature;
import weir.time.Times;
import weir.value.Num;

/** The counter c of one device. It climbs, stalls, drops out and spikes, and mostly resets near the end of a window. */
final class Meter {
    /** Without {@link Feature#AMBIGUOUS} it resets only from this high, and drops out only from ten times that. */
    private static final long CLEAR_OF_ZERO = 60;

    private static final int LARGEST_STEP = 14;

    private final Random random;
    private final Scenario scenario;
    private final boolean ambiguous;
    private final long period;
    private long resetAt;
    private long level;

    Meter(Random random, Scenario scenario) {
        this.random = random;
        this.scenario = scenario;
        ambiguous = scenario.has(Feature.AMBIGUOUS);
        period = scenario.size() * 1000L;
        resetAt = Harness.START / Times.MILLISECOND + period;
    }

    /** The events, most of them with a reading. */
    List<Event> addTo(List<Event> events) {
        List<Integer> places = IntStream.range(0, events.size())
                .filter(at -> events.get(at).values() != null
                        && random.nextInt(6) > 0
                        && (ambiguous || !sharesTime(events, at)))
                .boxed()
                .toList();
        long[] levels = places.stream()
                .mapToLong(at -> advanceTo(events.get(at).time()))
                .toArray();
        long[] times = places.stream().mapToLong(at -> events.get(at).time()).toArray();
        List<Event> read = new ArrayList<>(events);
        for (int at = 0; at < levels.length; at++) {
            long shown = ambiguous ? withAnyFault(levels[at]) : withPlainFault(levels, times, at);
            Event event = events.get(places.get(at));
            read.set(
                    places.get(at),
                    new Event(
                            event.id(),
                            event.time(),
                            event.length(),
                            0,
                            event.values().with("c", Num.of(shown))));
        }
        return read;
    }

    /** Such a reading may be replaced or change places, which could make a plain fault an ambiguous one. */
    private static boolean sharesTime(List<Event> events, int at) {
        return IntStream.of(at - 1, at + 1)
                .anyMatch(other -> other >= 0
                        && other < events.size()
                        && events.get(other).time() == events.get(at).time());
    }

    private long advanceTo(long time) {
        if (time >= resetAt) {
            boolean resets =
                    ambiguous || scenario.has(Feature.CYCLES) ? random.nextInt(5) > 0 : random.nextInt(12) == 0;
            if (resets && (ambiguous || level >= CLEAR_OF_ZERO)) {

                level = 0;
            }
            resetAt = (time + period / 2) / period * period + period + random.nextLong(-period / 4, period / 4);
        } else {
            level += random.nextInt(4) == 0 ? 0 : random.nextInt(5, LARGEST_STEP + 1);
        }
        return level;
    }

    private long withAnyFault(long real) {
        return switch (random.nextInt(40)) {
            case 0 -> 0;
            case 1 -> real + 100_000;
            case 2 -> Math.max(0, real - 16);
            default -> real;
        };
    }

    /** One false reading at a time, amid true ones that climb. With cycles no zero is false, since it could be a reset. */
    private long withPlainFault(long[] levels, long[] times, int at) {
        boolean amidClimb = at % 12 == 11
                && at + 2 < levels.length
                && IntStream.range(at - 2, at + 2).allMatch(before -> levels[before] < levels[before + 1]);
        if (!amidClimb) {
            return levels[at];
        }
        // A zero is plainly a dropout only if the counter, at its fastest, could not nearly have climbed back in the
        // time.
        long shortest = IntStream.rangeClosed(1, at)
                .mapToLong(one -> times[one] - times[one - 1])
                .min()
                .orElseThrow();
        long reach = LARGEST_STEP * (times[at + 1] - times[at - 1]) / shortest;
        return !scenario.has(Feature.CYCLES)
                        && levels[at] >= Math.max(10 * CLEAR_OF_ZERO, 30 * reach)
                        && random.nextBoolean()
                ? 0
                : PlainCounter.FULL_REGISTER;
    }
}
