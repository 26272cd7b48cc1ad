package weir.counter;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import weir.time.Times;
import weir.value.Num;

/** Makes a true counter from a seed, and what a faulty device would report of it. Time starts at zero. */
public final class CounterSimulator {
    /** A daily reset is never further than this from midnight. */
    public static final long DRIFT = 3 * Times.HOUR;

    /** Further back than a series is remembered. */
    private static final long FIRMWARE_DATE = -3000 * Times.DAY;

    public enum Profile {
        /** Climbs by day under passing clouds, and resets each night. */
        SOLAR,
        /** Flat but for showers and cloudbursts in tips of 0.2, and resets each night. */
        RAIN_GAUGE,
        /** Far from zero, with a changing load, and never resets. */
        LIFETIME_METER,
        /** Fills batches of a few hours, waits, and resets for the next. */
        BATCH_TOTALIZER;

        public boolean resetsDaily() {
            return this == SOLAR || this == RAIN_GAUGE;
        }
    }

    public enum Fault {
        DROPOUT,
        DIP,
        JITTER,
        SPIKE,
        DECLINE,
        BOUNCE,
        /** No readings for up to four hours, which may hide a reset. */
        SILENCE,
        /** Of a lifetime meter, to a lower one. */
        SWAP,
        /** Of a lifetime meter, to a higher one. */
        SWAP_UP,
        /** A power cut of up to an hour, after which the counter goes on from what it saved up to three hours before. */
        FALL_BACK,
        /** Up to a dozen readings are dated one to six hours early or late, or from the firmware's date. */
        WRONG_CLOCK
    }

    public record Reading(long time, Num value) {}

    /**
     * The truth is what the same readings would show without their faults: growth that no reading could show is left
     * out.
     *
     * @param readings in the order of the times that they carry
     * @param days growth by the start of its day, with each step but a restart's shared in proportion to time
     * @param cycles growth from one reset to the next, for a counter that resets daily
     */
    public record Series(List<Reading> readings, TreeMap<Long, Double> days, TreeMap<Long, Double> cycles) {}

    private final Profile profile;
    private final Set<Fault> faults;
    private final Random random;
    private final long interval;
    private final int unitsInOne;
    private final double size;
    private final Series series = new Series(new ArrayList<>(), new TreeMap<>(), new TreeMap<>());

    private double level;
    private long reported;
    private long reportedAt;
    private boolean restarted;
    private long peak;
    private long unseenPeak;
    private long cycle;
    private long nextReset;
    private double weather = 1;
    private double load = 1;
    private long busyUntil;

    private Fault fault;
    private int faultLeft;
    private int faultLength;
    private double depth;
    private long clockError;
    private final Deque<Double> saved = new ArrayDeque<>();

    private CounterSimulator(Profile profile, Set<Fault> faults, long seed) {
        this.profile = profile;
        this.faults = faults;
        random = new Random(seed * 0x9E3779B97F4A7C15L + profile.ordinal());
        interval = (1 + random.nextInt(3)) * 5 * Times.MINUTE;
        unitsInOne = profile == Profile.RAIN_GAUGE ? 5 : random.nextBoolean() ? 1 : 100;
        size = Math.pow(10, between(2.5, 4.5));
        level = profile == Profile.LIFETIME_METER ? size * between(2_000, 50_000) : 0;
        reported = (long) level;
        planReset(0);
    }

    public static Series clean(Profile profile, long seed, int days) {
        return simulate(profile, EnumSet.noneOf(Fault.class), seed, days);
    }

    public static Series faulty(Profile profile, long seed, int days) {
        return simulate(profile, EnumSet.allOf(Fault.class), seed, days);
    }

    /** Each of the faults comes about once a day, but a decline or bounce at every third reset a wrong clock weekly, and a fall back and a swap each way monthly. */
    public static Series simulate(Profile profile, Set<Fault> faults, long seed, int days) {
        CounterSimulator simulator = new CounterSimulator(profile, faults, seed);
        for (long time = 0; time < days * Times.DAY; time += simulator.interval) {
            simulator.tick(time);
        }
        simulator.series.readings().sort(Comparator.comparingLong(Reading::time));
        return simulator.series;
    }

    private void tick(long time) {
        if (time >= nextReset) {
            reset(time);
        } else if (time > 0) {
            level += grow(time);
        }
        saved.addLast(level);
        if (saved.size() > 3 * Times.HOUR / interval) {
            saved.removeFirst();
        }
        if (faultLeft == 0 && time > 0) {
            maybeStartFault(time);
        }
        long units = (long) level;
        if (faultLeft == 0) {
            // A reset in a silence leaves no trace if the counter is already as high again.
            if (unseenPeak > 0 && units >= unseenPeak) {
                reported = unseenPeak;
                restarted = false;
            }
            unseenPeak = 0;
            report(time, units);
            // What was used across a fall back is unknown.
            book(time, Math.max(0, units - reported));
            reported = units;
        } else {
            faultLeft--;
            reportFalsely(time, units);
        }
    }

    private void book(long time, long units) {
        long day = time / Times.DAY * Times.DAY;
        double growth = (double) units / unitsInOne;
        double before = restarted || reportedAt >= day
                ? 0
                : growth * (double) (day - reportedAt) / (double) (time - reportedAt);
        before = unitsInOne == 1 ? Math.floor(before) : before;
        if (before > 0) {
            series.days().merge(day - Times.DAY, before, Double::sum);
        }
        series.days().merge(day, growth - before, Double::sum);
        series.cycles().merge(cycle, growth, Double::sum);
        reportedAt = time;
        restarted = false;
    }

    private void reset(long time) {
        saved.clear();
        restarted = true;
        peak = reported;
        level = 0;
        reported = 0;
        cycle += Times.DAY;
        planReset(time);
        faultLeft = fault == Fault.SILENCE || fault == Fault.WRONG_CLOCK ? faultLeft : 0;
        unseenPeak = faultLeft > 0 ? Math.max(unseenPeak, peak) : 0;
        if (faultLeft == 0) {
            start(Fault.DECLINE, 1 / 3.0, 1 + random.nextInt(3));
        }
        if (faultLeft == 0) {
            start(Fault.BOUNCE, 1 / 2.0, 2);
        }
    }

    private void planReset(long time) {
        weather = between(0.15, 1);
        if (profile == Profile.BATCH_TOTALIZER) {
            busyUntil = time + (long) (between(2, 7) * Times.HOUR);
            nextReset = busyUntil + (long) (between(0.1, 2) * Times.HOUR);
        } else {
            nextReset = profile.resetsDaily() ? cycle + Times.DAY + (long) (between(-1, 2) * Times.HOUR) : Times.NEVER;
        }
    }

    /** In the smallest units that the counter shows. */
    private double grow(long time) {
        double hours = (double) interval / Times.HOUR;
        load = Math.max(0.2, Math.min(2, load * Math.exp(random.nextGaussian() * 0.2)));
        return switch (profile) {
            case SOLAR -> {
                double sun = Math.sin(((double) (time % Times.DAY) / Times.HOUR - 6) / 12 * Math.PI);
                yield Math.max(0, sun) * weather * load * size * hours;
            }
            case RAIN_GAUGE -> {
                if (time >= busyUntil && random.nextDouble() < hours / 20) {
                    busyUntil = time + (long) (between(0.2, 4) * Times.HOUR);
                    weather = Math.exp(random.nextGaussian());
                }
                yield time < busyUntil ? 10 * weather * Math.exp(random.nextGaussian()) * hours : 0;
            }
            case LIFETIME_METER -> (random.nextInt(30) == 0 ? between(3, 10) : load) * size * hours;
            case BATCH_TOTALIZER -> time < busyUntil ? between(0.8, 1.2) * (0.5 + weather) * size * hours : 0;
        };
    }

    private void maybeStartFault(long time) {
        double daily = (double) interval / Times.DAY;
        int hour = (int) (Times.HOUR / interval);
        start(Fault.DROPOUT, daily, 1 + random.nextInt(random.nextInt(4) == 0 ? 3 * hour : 3));
        start(Fault.DIP, daily, 1 + random.nextInt(4));
        start(Fault.JITTER, daily, 1 + random.nextInt(3));
        start(Fault.SPIKE, daily, 1 + random.nextInt(3));
        start(Fault.SILENCE, daily, 1 + random.nextInt(4 * hour));
        if (profile == Profile.LIFETIME_METER && faults.contains(Fault.SWAP) && random.nextDouble() < daily / 30) {
            level = level > size * 1000 ? level * between(0.1, 0.7) : size * between(1e6, 1e7);
            rebase();
        }
        if (profile == Profile.LIFETIME_METER && faults.contains(Fault.SWAP_UP) && random.nextDouble() < daily / 30) {
            level += size * between(2_000, 50_000);
            rebase();
        }
        if (faultLeft == 0 && start(Fault.WRONG_CLOCK, daily / 7, 1 + random.nextInt(12))) {
            long hours = (1 + random.nextInt(6)) * Times.HOUR * (random.nextBoolean() ? 1 : -1);
            clockError = (depth < 1 / 3.0 ? FIRMWARE_DATE - time : hours) + (1 + random.nextInt(59)) * Times.SECOND;
        }
        if (faultLeft == 0 && start(Fault.FALL_BACK, daily / 30, 1 + random.nextInt(hour))) {
            level = List.copyOf(saved).get(random.nextInt(saved.size()));

            saved.clear();
        }
    }

    private void rebase() {
        reported = (long) level;
        saved.clear();
        saved.add(level);
    }

    private boolean start(Fault kind, double chance, int readings) {
        if (faults.contains(kind) && random.nextDouble() < chance) {
            fault = kind;
            faultLeft = readings;
            faultLength = readings;
            depth = random.nextDouble();
            return true;
        }
        return false;
    }

    private void reportFalsely(long time, long units) {
        switch (fault) {
            case DROPOUT -> report(time, 0);
            case DIP -> report(time, (long) (reported * between(0.05, 0.95)));
            case JITTER -> report(time, reported - (long) Math.min(reported * 0.01 * depth, size / 20));
            case SPIKE ->
                report(time, depth < 0.3 ? 0xFFFF_FFFFL * unitsInOne : (long) ((units + size) * between(2, 50)));
            case DECLINE -> report(time, (long) (peak * (faultLeft + depth) / (faultLength + 1)));
            case BOUNCE -> report(time, faultLeft > 0 ? 0 : (long) (peak * between(0.3, 1)));
            case WRONG_CLOCK -> report(time + clockError, units);
            case SILENCE, FALL_BACK, SWAP, SWAP_UP -> {}
        }
    }

    private void report(long time, long units) {
        series.readings().add(new Reading(time, unitsInOne == 1 ? Num.of(units) : Num.of((double) units / unitsInOne)));
    }

    private double between(double low, double high) {
        return low + (high - low) * random.nextDouble();
    }
}
