package weir.benchmark;

import java.time.Duration;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import weir.benchmark.Bench.Entrant;

/**
 * The highest rate at which weir and the DSL keep up with a million devices, all of them stored already. They report in turn by
 * the wall clock, and the windows are so short that each message has one of its own. So each message also gives a row, and
 * soon after a window expires for it.
 *
 * <p>The lag is the time from a window's end and grace until its last row is committed. A rate counts if that stays under five
 * seconds for three whole windows.
 */
final class LiveBenchmark {
    static final Duration GRACE = Duration.ofSeconds(1);
    private static final int WINDOW_SECONDS = 5;
    private static final long WINDOW = WINDOW_SECONDS * 1000L;
    private static final int DEVICES = 1_000_000;
    private static final String HEAP = "-Xmx512m";
    private static final long MOST_LAG = 5000;
    private static final int WINDOWS_IN_TRIAL = 3;
    private static final double STEP = 1.15;

    /** Between trials. The DSL closes windows only while messages come. */
    private static final int TRICKLE = 1000;

    private final Bench bench;
    private final Entrant entrant;
    private final SteadyFleet fleet;

    private LiveBenchmark(Bench bench, Entrant entrant, SteadyFleet fleet) {
        this.bench = bench;
        this.entrant = entrant;
        this.fleet = fleet;
    }

    static void measure(Bench bench) throws Exception {
        String job = Benchmark.INPUT
                + "window: {size: %ds, grace: %ds, corrections: %1$ds}\n".formatted(WINDOW_SECONDS, GRACE.toSeconds())
                + Benchmark.figuresOf("");
        bench.create("fleet");
        int weir = highestRate(bench, bench.serve("fleet", job, HEAP), "fleet", 14_000);
        bench.create("same-fleet");
        int dsl = highestRate(bench, bench.peer("live", "same-fleet", HEAP, WINDOW_SECONDS), "same-fleet", 65_000);
        System.out.printf("live: weir %,d msg/s, the DSL %,d msg/s, ratio %.2f%n", weir, dsl, (double) weir / dsl);
    }

    /** @param guess the rate of the first trial. A good one saves trials */
    private static int highestRate(Bench bench, Entrant entrant, String topic, int guess) throws Exception {
        try (entrant;
                SteadyFleet fleet = new SteadyFleet(bench, topic, DEVICES, WINDOW, TRICKLE)) {
            LiveBenchmark live = new LiveBenchmark(bench, entrant, fleet);
            int rate = live.search(guess);
            live.checkRows(fleet.stop());
            return rate;
        }
    }

    /** Goes up until a trial fails, or down until one passes. */
    private int search(int guess) throws Exception {
        int rate = guess;
        catchUp();
        if (keepsUp(rate)) {
            // Past that, a device would report twice in a window.
            while (rate * STEP < DEVICES / WINDOW_SECONDS && keepsUp((int) (rate * STEP))) {
                rate = (int) (rate * STEP);
            }
        } else {
            do {
                catchUp();
                rate = (int) (rate / STEP);
            } while (rate > TRICKLE && !keepsUp(rate));
        }
        fleet.setRate(TRICKLE);
        return rate;
    }

    /** Waits until no row is due, so that a trial inherits no lag. */
    private void catchUp() throws Exception {
        fleet.setRate(TRICKLE);
        for (long began = System.currentTimeMillis(); lagOf(firstOpenEnd()) > 0; ) {
            Bench.pause(entrant, began);
        }
    }

    /** It goes on at that rate until the rows of the last window are out, or too late. */
    private boolean keepsUp(int rate) throws Exception {
        fleet.setRate(rate);
        long began = System.currentTimeMillis();
        double processor = entrant.processorSeconds();
        long lastEnd = (began / WINDOW + WINDOWS_IN_TRIAL + 1) * WINDOW;
        long most = 0;
        for (long end; most < MOST_LAG && (end = firstOpenEnd()) <= lastEnd; Bench.pause(entrant, began)) {
            most = Math.max(most, lagOf(end));
        }
        double messages = rate * (System.currentTimeMillis() - began) / 1e3;
        System.out.printf(
                "live: %-6s at %,7d msg/s: lag up to %.1f s, %.0f us of a core for each message, peak %d MiB%n",
                entrant.id(),
                rate,
                most / 1e3,
                (entrant.processorSeconds() - processor) * 1e6 / messages,
                entrant.peakMebibytes());
        return most < MOST_LAG;
    }

    private static long lagOf(long windowEnd) {
        return System.currentTimeMillis() - windowEnd - GRACE.toMillis();
    }

    /** The end of the first window that lacks rows. */
    private long firstOpenEnd() throws Exception {
        return fleet.endOfWindowAfter(LongStream.of(bench.sent(entrant)).sum());
    }

    private void checkRows(long messages) throws Exception {
        long rows = 0;
        try (KafkaConsumer<String, String> subscriber = bench.subscriber(entrant.id() + "-out")) {
            long end = System.currentTimeMillis() + 60_000;
            while (rows < messages && System.currentTimeMillis() < end) {
                ConsumerRecords<String, String> polled = subscriber.poll(Duration.ofMillis(200));
                if (polled.isEmpty()) {
                    fleet.advanceStreamTime();
                }
                for (ConsumerRecord<String, String> row : polled) {
                    rows += row.key().contains("dev-") ? 1 : 0;
                }
            }
        }
        if (rows != messages) {
            throw new IllegalStateException(entrant.id() + " sent " + rows + " rows for " + messages + " messages");
        }
    }
}
