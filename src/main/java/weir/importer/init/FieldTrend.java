package weir.importer.init;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.time.Times;
import weir.value.Path;

/** How one field moves over time, which tells a counter from a gauge. */
final class FieldTrend {
    /**
     * When a daily totalizer restarts.
     *
     * @param hour of the day, on the clock of the sample's times
     * @param drift in hours, to either side
     */
    record Daily(long hour, long drift) {}

    private static final double RESET = 0.05;

    /** In hours. Further from the edge, a working day's dropout would pass for the reset. */
    private static final int MOST_DRIFT = 6;

    private final Path path;
    private final Name name;
    private final List<Long> resets = new ArrayList<>();
    private final List<Long> periods = new ArrayList<>();
    private int rises;
    private int falls;
    private boolean negative;

    /** @param name of what is measured */
    FieldTrend(Path path, Name name, Collection<List<Timed>> series, Sentinels sentinels) {
        this.path = path;
        this.name = name;
        for (List<Timed> one : series) {
            follow(one.stream()
                    .filter(record -> sentinels.isReading(record.number(path)))
                    .toList());
        }
    }

    private void follow(List<Timed> readings) {
        double peak = 0;
        double previous = Double.NaN;
        Timed drop = null;
        Timed lastReset = null;
        for (Timed reading : readings) {
            double value = reading.number(path);
            negative |= value < 0;
            rises += value > previous ? 1 : 0;
            falls += value < previous ? 1 : 0;
            // A value that returns to its peak in one step was a dropout, not a reset.
            if (drop != null && value > previous) {
                if (value < peak) {
                    resets.add(drop.time());
                    if (lastReset != null) {
                        periods.add(drop.time() - lastReset.time());
                    }
                    lastReset = drop;
                    peak = 0;
                }
                drop = null;
            } else if (drop == null && peak > 0 && value <= RESET * peak) {
                drop = reading;
            }
            peak = Math.max(peak, value);
            previous = value;
        }
    }

    /** A morning's temperature climbs too, so without a counter's name it takes a long climb. */
    boolean isCounter() {
        return !negative && (name.isCounter() ? rises >= 2 && 4 * falls <= rises : rises >= 100 && 20 * falls <= rises);
    }

    /** Whether it is surely no counter. One that stands still may be. */
    boolean isGauge() {
        return !isCounter() && (!name.isCounter() || negative || falls > 1);
    }

    /** Null unless it restarts about once a day. */
    @Nullable
    Daily daily() {
        long period = periods.isEmpty() ? 0 : quantile(periods, 0.5);
        boolean daily = periods.isEmpty() ? name.isDaily() : Math.abs(period - Times.DAY) < 4 * Times.HOUR;
        if (!daily || resets.isEmpty()) {
            return null;
        }
        // Midnight gives the rows the right dates, so it stands unless the resets are far from it.
        long hour = 0;
        if (quantile(distances(0), 0.5) > 4 * Times.HOUR) {
            for (long other = 1; other < 24; other++) {
                hour = quantile(distances(other), 0.75) < quantile(distances(hour), 0.75) ? other : hour;
            }
        }
        return new Daily(hour, Math.min(MOST_DRIFT, quantile(distances(hour), 0.98) / Times.HOUR + 2));
    }

    private List<Long> distances(long hour) {
        return resets.stream()
                .map(time -> Math.floorMod(time - hour * Times.HOUR, Times.DAY))
                .map(after -> Math.min(after, Times.DAY - after))
                .toList();
    }

    static long quantile(List<Long> numbers, double share) {
        return numbers.stream().sorted().toList().get((int) (share * numbers.size()));
    }
}
