package weir.benchmark;

import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;
import weir.benchmark.Bench.Entrant;

/**
 * The highest rate at which weir and the DSL keep up with a million devices that each report once a window. A higher rate is a
 * shorter window, so each trial is a fresh process. It lasts at least three windows: by the third, weir's windows also close and expire as in a steady state.
 *
 * <p>A rate counts if no message waits five seconds to be committed, and each window's rows are out before the next are due.
 */
final class LiveBenchmark {
    static final Duration GRACE = Duration.ofSeconds(1);

    private static final int DEVICES = 1_000_000;
    private static final String HEAP = "-Xmx512m";
    private static final long MOST_LAG = 5000;
    private static final int FEWEST_WINDOWS = 3;

    /** Or a rate that is a little too high would not build up its lag in time. */
    private static final int FEWEST_SECONDS = 90;

    private static final long TIME_TO_START = 6000;

    /** The lengths of window that are tried, each about a fifth more than the last. */
    private static final int[] SECONDS = {5, 6, 8, 10, 12, 15, 18, 20, 24, 30, 36, 40, 48, 60, 72, 90, 120, 180};

    private interface Starter {
        Entrant start(String topic, int windowSeconds, long offsetMillis) throws Exception;
    }

    private final Bench bench;
    private int trials;

    private LiveBenchmark(Bench bench) {
        this.bench = bench;
    }

    static void measure(Bench bench) throws Exception {
        LiveBenchmark live = new LiveBenchmark(bench);
        int weir = DEVICES / live.shortestWindow(live::weir, 72);
        int dsl = DEVICES / live.shortestWindow(live::dsl, 10);
        System.out.printf("live: weir %,d msg/s, the DSL %,d msg/s, ratio %.2f%n", weir, dsl, (double) weir / dsl);
    }

    private Entrant weir(String topic, int seconds, long offset) throws Exception {
        String window = "window: {size: %ds, offset: %ds, grace: %ds, corrections: 5s}\n"
                .formatted(seconds, offset / 1000, GRACE.toSeconds());
        return bench.serve(topic, Benchmark.INPUT + window + Benchmark.figuresOf(""), HEAP);
    }

    private Entrant dsl(String topic, int seconds, long offset) throws Exception {
        return bench.peer("live", topic, HEAP, seconds);
    }

    /** @param guess a good one saves trials */
    private int shortestWindow(Starter starter, int guess) throws Exception {
        int first = Arrays.binarySearch(SECONDS, guess);
        int at = first;
        while (!mostlyKeepsUp(starter, SECONDS[at])) {
            if (++at == SECONDS.length) {
                throw new IllegalStateException("it keeps up at none of the rates");
            }
        }
        while (at <= first && at > 0 && mostlyKeepsUp(starter, SECONDS[at - 1])) {
            at--;
        }
        return SECONDS[at];
    }

    /** In most of the rounds, which makes the rate that is found their median. */
    private boolean mostlyKeepsUp(Starter starter, int seconds) throws Exception {
        int passed = 0;
        for (int failed = 0; 2 * Math.max(passed, failed) <= Bench.ROUNDS; ) {
            if (keepsUp(starter, seconds)) {
                passed++;
            } else {
                failed++;
            }
        }
        return 2 * passed > Bench.ROUNDS;
    }

    private boolean keepsUp(Starter starter, int seconds) throws Exception {
        String topic = "fleet" + ++trials;
        bench.create(topic);
        long window = seconds * 1000L;
        long began = (System.currentTimeMillis() + TIME_TO_START) / 1000 * 1000;
        try (Entrant entrant = starter.start(topic, seconds, began % window);
                SteadyFleet fleet = new SteadyFleet(bench, topic, DEVICES, window, began)) {
            Trial trial = new Trial(entrant, topic, fleet, began, window);
            long end = began + Math.max(FEWEST_WINDOWS, (FEWEST_SECONDS + seconds - 1) / seconds) * window;
            trial.watchUntil(end - window);
            long steadyFrom = System.currentTimeMillis();
            double processor = entrant.processorSeconds();
            trial.watchUntil(end + GRACE.toMillis() + 500);
            long messages = fleet.messagesBefore(System.currentTimeMillis()) - fleet.messagesBefore(steadyFrom);
            String cost = trial.holds()
                    ? "%.0f us of a core for each message"
                            .formatted((entrant.processorSeconds() - processor) * 1e6 / messages)
                    : "behind after %d s".formatted((System.currentTimeMillis() - began) / 1000);
            System.out.printf(
                    "live: %-6s at %,7d msg/s: lag up to %.1f s, rows up to %.1f s, %s, peak %d MiB, sender %.1f s late%n",
                    entrant.id(),
                    DEVICES / seconds,
                    trial.lag / 1e3,
                    trial.rowDelay / 1e3,
                    cost,
                    entrant.peakMebibytes(),
                    fleet.mostBehind() / 1e3);
            return trial.holds();
        }
    }

    private final class Trial {
        private final Entrant entrant;
        private final String topic;
        private final SteadyFleet fleet;
        private final long began;
        private final long window;

        // The greatest so far, in milliseconds.
        private long lag;
        private long rowDelay;

        Trial(Entrant entrant, String topic, SteadyFleet fleet, long began, long window) {
            this.began = began;
            this.entrant = entrant;
            this.topic = topic;
            this.fleet = fleet;
            this.window = window;
        }

        boolean holds() {
            return lag < MOST_LAG && rowDelay < window;
        }

        void watchUntil(long end) throws Exception {
            for (long now; holds() && (now = System.currentTimeMillis()) < end; Bench.pause(entrant, began)) {
                long firstUnread = fleet.timeOf(bench.committed(entrant.group(), topic));
                long firstWithoutRow =
                        fleet.timeOf(LongStream.of(bench.sent(entrant)).sum());
                long due = began + ((firstWithoutRow - began) / window + 1) * window + GRACE.toMillis();
                // In the first window the process is cold, and has no fleet yet.
                lag = now < began + window ? 0 : Math.max(lag, now - firstUnread);
                rowDelay = Math.max(rowDelay, now - due);
            }
        }
    }
}
