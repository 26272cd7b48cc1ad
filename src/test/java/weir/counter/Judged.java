package weir.counter;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import weir.counter.CounterSimulator.Reading;
import weir.counter.Verdict.Kind;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Num;

/** A whole series with its verdicts, cut into windows or cycles. A follower has a null verdict. */
record Judged(List<Reading> readings, List<Verdict> verdicts) {
    static final CounterRule PLAIN = rule(null, null);

    record Cycle(long start, long end, boolean reset, double total) {}

    static CounterRule rule(Num wrap, CounterRule.Schedule schedule) {
        return new CounterRule(wrap, schedule, CycleSettings.DEFAULT_THRESHOLD, Double.POSITIVE_INFINITY, true);
    }

    static CounterRule daily(long drift) {
        return rule(null, time -> {
            long end = Math.floorDiv(time + Times.DAY / 2, Times.DAY) * Times.DAY;
            return Math.abs(time - end) <= drift ? end + drift : Times.NEVER;
        });
    }

    /** Values ten minutes apart. {@code 0x3} is three zeros, and {@code @25:30} sets the time of the next one. */
    static List<Reading> parse(String text) {
        List<Reading> readings = new ArrayList<>();
        long time = 0;
        for (String word : text.split(" +", -1)) {
            String[] parts = word.split("[@:x]", -1);
            if (word.startsWith("@")) {
                time = Long.parseLong(parts[1]) * Times.HOUR + Long.parseLong(parts[2]) * Times.MINUTE;
                continue;
            }
            for (int left = parts.length > 1 ? Integer.parseInt(parts[1]) : 1; left > 0; left--) {
                readings.add(new Reading(time, Num.parse(parts[0])));
                time += 10 * Times.MINUTE;
            }
        }
        return readings;
    }

    static Moment moment(List<Reading> readings, int index) {
        return new Moment(readings.get(index).time(), 0, 0, index, 0);
    }

    static Judged of(List<Reading> readings, CounterRule rule) {
        List<Verdict> verdicts = new ArrayList<>();
        BiConsumer<Moment, Verdict> out = (at, verdict) -> verdicts.set((int) at.offset(), verdict);
        Classifier judge = new Classifier(rule);
        for (int at = 0; at < readings.size(); at++) {

            verdicts.add(null);
            judge.read(moment(readings, at), readings.get(at).value(), out);
        }
        judge.provisional(out);
        return new Judged(readings, verdicts);
    }

    double growth(int index) {
        return verdicts.get(index) == null ? 0 : verdicts.get(index).growth().toDouble();
    }

    double total() {
        return windows(Times.NEVER).values().stream().mapToDouble(sum -> sum).sum();
    }

    long resets() {
        return verdicts.stream()
                .filter(verdict ->
                        verdict != null && (verdict.kind() == Kind.RESET || verdict.kind() == Kind.HIDDEN_RESET))
                .count();
    }

    boolean isDoubtful() {
        return verdicts.stream().anyMatch(verdict -> verdict != null && verdict.doubtful());
    }

    int glitches() {
        int glitches = 0;
        boolean glitch = false;
        for (Verdict verdict : verdicts) {
            glitch = verdict == null ? glitch : verdict.kind() == Kind.GLITCH;
            glitches += glitch ? 1 : 0;
        }
        return glitches;
    }

    /** The growth in each window that has a reading, by its start. */
    TreeMap<Long, Double> windows(long size) {
        TreeMap<Long, Double> sums = new TreeMap<>();
        for (int at = 0; at < readings.size(); at++) {
            sums.merge(Math.floorDiv(readings.get(at).time(), size) * size, growth(at), Double::sum);
        }
        return sums;
    }

    /** Daily cycles, by their window's start. */
    TreeMap<Long, Cycle> cycles(long drift) {
        TreeMap<Long, Cycle> cycles = new TreeMap<>();
        long day = Math.floorDiv(readings.get(0).time(), Times.DAY) * Times.DAY;
        long start = day;
        for (int at = 0; at < readings.size(); day += Times.DAY) {
            OptionalLong drop = drop(at, day + Times.DAY, drift);
            long end = drop.orElse(day + Times.DAY);
            double total = 0;
            for (; at < readings.size() && readings.get(at).time() < end; at++) {
                total += growth(at);
            }
            cycles.put(day, new Cycle(start, end, drop.isPresent(), total));
            start = end;
        }
        return cycles;
    }

    private OptionalLong drop(int first, long windowEnd, long drift) {
        CycleFinder finder = new CycleFinder(windowEnd, drift, CycleSettings.DEFAULT_THRESHOLD);
        int leader = first;
        while (verdicts.get(leader) == null) {
            leader--;
        }
        for (int at = first; at < readings.size() && readings.get(at).time() <= windowEnd + drift; at++) {
            Reading reading = readings.get(at);
            if (verdicts.get(at) != null) {
                finder.reading(reading.time(), reading.value(), verdicts.get(at));
            } else if (at == first && verdicts.get(leader).kind() != Kind.GLITCH) {
                finder.reading(reading.time(), reading.value(), new Verdict(Kind.CLIMB, Num.ZERO));
            }
        }
        return finder.drop();
    }
}
