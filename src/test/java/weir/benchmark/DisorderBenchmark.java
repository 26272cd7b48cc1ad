package weir.benchmark;

import static weir.benchmark.Benchmark.INPUT;

import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import weir.benchmark.Bench.Entrant;
import weir.testing.Arrival;

/**
 * What one key's readings cost out of order, against the same readings sorted: ten a second, from a meter that starts again every
 * half hour and runs for four of every five minutes. It fails unless all orders give the same rows, from a file and from a topic.
 */
final class DisorderBenchmark {

    /** A last message of this time closes all windows. Its own row is left out. */
    private static final long END_MILLIS =
            Load.START_MILLIS + Duration.ofDays(20).toMillis();

    private static final Pattern START = Pattern.compile("\"window_start\":(\\d+)");
    private static final Duration LONGEST_RUN = Duration.ofMinutes(5);

    /** @param window the settings of a {@code window} */
    record Job(String name, String window, String settings) {
        String pipeline() {
            String input = name.equals("duplicates") ? INPUT.replace("}", ", duplicates: drop}") : INPUT;
            return input + "window: {" + window + "}\n" + settings;
        }

        Job in(String other) {
            return new Job(name, other, settings);
        }
    }

    private static final String MINUTES = "size: 1m";
    private static final String WEEK = "size: 7d";

    static final Job INCREASE = new Job("increase", MINUTES, "aggregates: {total: increase(value)}");
    static final Job TIME_AVG = new Job("time_avg", WEEK, "hold: 1m\naggregates: {level: time_avg(value)}");
    static final Job CYCLES = new Job("cycles", "size: 30m", "cycles: {field: value}\n" + INCREASE.settings);
    static final Job EPISODES =
            new Job("episodes", "while: running == 1", "hold: 1m\naggregates: {n: count(), top: max(value)}");
    static final Job PREV =
            new Job("prev", MINUTES, "hold: 1m\nderive: {step: value - prev(value)}\naggregates: {top: max(step)}");
    static final Job MERGE = new Job(
            "merge",
            MINUTES,
            "merge: {fields: [value, running]}\nderive: {x: value * running}\naggregates: {y: sum(x)}");
    static final Job DUPLICATES = new Job("duplicates", MINUTES, "aggregates: {total: sum(value)}");

    private record Timed(double seconds, Set<String> rows) {}

    private final Bench bench;
    private final int readings;
    private final Map<Arrival, Path> files = new HashMap<>();
    private final Map<Arrival, String> topics = new HashMap<>();

    DisorderBenchmark(Bench bench, int readings) {
        this.bench = bench;
        this.readings = readings;
    }

    static void measure(Bench bench) throws Exception {
        DisorderBenchmark small = new DisorderBenchmark(bench, 300_000);
        for (DisorderBenchmark size : List.of(small, new DisorderBenchmark(bench, 3_000_000))) {
            for (Job job : List.of(INCREASE, TIME_AVG, CYCLES, EPISODES)) {
                size.compare(job, true, Arrival.SHUFFLED);
            }
        }
        small.compare(INCREASE.in(WEEK), false, Arrival.SHUFFLED, Arrival.REVERSED, Arrival.BLOCKS_SHUFFLED);
        for (Job job : List.of(TIME_AVG.in(MINUTES), PREV, MERGE, DUPLICATES)) {
            small.compare(job, false, Arrival.SHUFFLED);
        }
    }

    void compare(Job job, boolean served, Arrival... orders) throws Exception {
        Timed sorted = run(job, Arrival.SORTED);
        double sortedServed = served ? serve(job, Arrival.SORTED, sorted.rows) : 0;
        for (Arrival order : orders) {
            Timed run = run(job, order);
            if (sorted.rows.isEmpty() || !run.rows.equals(sorted.rows)) {
                throw new IllegalStateException(job + " has no rows, or other ones when " + order);
            }
            System.out.printf(
                    "%,9d readings %-15s %-10s %-19s %,5d equal rows  run %s%s%n",
                    readings,
                    order.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                    job.name,
                    job.window,
                    sorted.rows.size(),
                    ratio(run.seconds, sorted.seconds),
                    served ? "  serve " + ratio(serve(job, order, sorted.rows), sortedServed) : "");
        }
    }

    private static String ratio(double seconds, double sorted) {
        return "%.1f s / %.1f s = %.1f".formatted(seconds, sorted, seconds / sorted);
    }

    private Timed run(Job job, Arrival order) throws Exception {
        return Bench.median(Bench.ROUNDS, () -> runOnce(job, order), Timed::seconds);
    }

    private Timed runOnce(Job job, Arrival order) throws Exception {
        String config = bench.config("disorder", "disorder", job.pipeline()).toString();
        ProcessBuilder command = Bench.weir("", "run", config, fileOf(order).toString());
        long began = System.nanoTime();
        Process run = command.redirectErrorStream(true).start();
        String output = new String(run.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (run.waitFor() != 0) {
            throw new IllegalStateException(output);
        }
        return new Timed(
                (System.nanoTime() - began) / 1e9, comparable(output.lines().toList()));
    }

    private double serve(Job job, Arrival order, Set<String> expected) throws Exception {
        return Bench.median(Bench.ROUNDS, () -> serveOnce(job, order, expected), seconds -> seconds);
    }

    /** The seconds from when it runs until a subscriber has those rows, and no others. */
    private double serveOnce(Job job, Arrival order, Set<String> expected) throws Exception {
        try (Entrant weir = bench.serve(topicOf(order), job.pipeline(), "");
                KafkaConsumer<String, String> subscriber = bench.subscriber(weir.id() + "-out")) {
            long began = System.nanoTime();
            Map<String, String> last = new HashMap<>();
            while (last.size() < expected.size() || !comparable(last.values()).equals(expected)) {
                do {
                    if (System.nanoTime() - began > LONGEST_RUN.toNanos()) {
                        throw new IllegalStateException(job + " has other rows in the service when " + order);
                    }
                } while (!update(last, subscriber));
            }
            return (System.nanoTime() - began) / 1e9;
        }
    }

    /** Returns whether any row came. */
    private static boolean update(Map<String, String> last, KafkaConsumer<String, String> subscriber) {
        boolean any = false;
        for (var row : subscriber.poll(Duration.ofMillis(100))) {
            last.compute(row.key(), (same, earlier) -> row.value());
            any = true;
        }
        return any;
    }

    private static Set<String> comparable(Collection<String> rows) {
        return rows.stream()
                .filter(row -> {
                    Matcher start = START.matcher(row);
                    return start.find()
                            && Long.parseLong(start.group(1))
                                    < END_MILLIS - Duration.ofDays(7).toMillis();
                })
                .map(DisorderBenchmark::withoutRevision)
                .collect(Collectors.toSet());
    }

    private static String withoutRevision(String row) {
        int from = row.indexOf("\"revision\":");
        return row.substring(0, from) + row.substring(row.indexOf(',', from) + 1);
    }

    private Path fileOf(Arrival order) throws Exception {
        if (!files.containsKey(order)) {
            files.put(order, bench.folder.resolve("disorder-" + order + readings + ".jsonl"));
            try (Writer lines = Files.newBufferedWriter(files.get(order))) {
                for (int place : order.places(readings)) {
                    long value = 3L * (place % 18_000) + Load.noise(place) % 3;
                    String fields = "\"value\":" + value + ",\"running\":" + (place % 3000 < 2400 ? 1 : 0);
                    lines.append(Load.message("meter", Load.START_MILLIS + 100L * place, fields))
                            .append('\n');
                }
                lines.append(Load.message("meter", END_MILLIS, "\"running\":0")).append('\n');
            }
        }
        return files.get(order);
    }

    private String topicOf(Arrival order) throws Exception {
        if (!topics.containsKey(order)) {
            String topic = "disorder-" + order + readings;
            bench.create(topic);
            try (Producer<String, String> producer = bench.producer(50);
                    var lines = Files.lines(fileOf(order))) {
                lines.forEach(line -> producer.send(new ProducerRecord<>(topic, "meter", line)));
            }
            topics.put(order, topic);
        }
        return topics.get(order);
    }
}
