package weir.benchmark;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import weir.benchmark.Bench.Entrant;
import weir.benchmark.Bench.Result;
import weir.json.Json;
import weir.value.Fields;

/** The measurements of docs/performance.md. Run it with {@code bin/benchmark}. */
public final class Benchmark {
    private static final String ALL =
            "rates formats sliding billing million live idle disorder scaling latency disk start";
    private static final int DEVICES = 10_000;
    private static final long MESSAGES = 12_000_000;
    private static final long MINUTE = 60_000;
    private static final Load PLAIN = Load.plain("plain", DEVICES, MESSAGES);
    static final String INPUT = "input: {topic: TOPIC, key: device_id, time: ts}\n";
    private static final String MINUTES = "window: {size: 1m, grace: 10s}\n";
    private static final String JOB = INPUT + MINUTES + figuresOf("");

    private final Bench bench;
    private Result plain;

    private Benchmark(Bench bench) {
        this.bench = bench;
    }

    public static void main(String[] arguments) throws Exception {
        Locale.setDefault(Locale.ROOT);
        try (Bench bench = new Bench()) {
            Benchmark benchmark = new Benchmark(bench);
            for (String name : arguments.length > 0 ? arguments : ALL.split(" ")) {
                switch (name) {
                    case "rates" -> benchmark.rates();
                    case "formats" -> benchmark.formats();
                    case "sliding" -> benchmark.sliding();
                    case "billing" -> BillingBenchmark.measure(bench, benchmark.plain());
                    case "live" -> LiveBenchmark.measure(bench);
                    case "idle" -> IdleBenchmark.measure(bench);
                    case "disorder" -> DisorderBenchmark.measure(bench);
                    case "million" -> benchmark.million();
                    case "scaling" -> benchmark.scaling();
                    case "latency" -> benchmark.latency();
                    case "disk" -> benchmark.disk();

                    case "start" -> benchmark.start();
                    default -> throw new IllegalArgumentException("there is no measurement " + name);
                }
            }
        }
    }

    static String figuresOf(String place) {
        return Stream.of("temperature", "humidity", "pressure")
                .flatMap(metric -> Stream.of("count", "avg", "min", "max")
                        .map(function -> "  %s_%s: %2$s(%s%1$s)\n".formatted(metric, function, place)))
                .collect(Collectors.joining("", "aggregates:\n", ""));
    }

    /** What the others are compared with. Its first round also has the broker compiled, and as the slowest does not count. */
    private Result plain() throws Exception {
        if (plain == null) {
            plain = bench.timeWeir(PLAIN, JOB, "", Math.max(3, Bench.ROUNDS), PLAIN.rows(MINUTE));
            show("the plain job", plain, plain);
        }
        return plain;
    }

    private Result timeJob(Load load, String javaOptions) throws Exception {
        return bench.timeWeir(load, JOB, javaOptions, load.rows(MINUTE));
    }

    static void show(String name, Result result, Result base) {
        System.out.printf(
                "%-36s %6.1f s %5.0fk msg/s %4.0f MB/s  ratio %.2f in messages, %.2f in bytes  peak %d MiB%n",
                name,
                result.seconds(),
                result.rate() / 1e3,
                result.byteRate() / 1e6,
                result.rate() / base.rate(),
                result.byteRate() / base.byteRate(),
                result.peakMebibytes());
    }

    private void rates() throws Exception {
        Result base = plain();
        show("the same in the DSL", bench.timePeer("dsl", base.input()), base);
        show("an empty topology", bench.timePeer("empty", base.input()), base);
        show("merge with derive", bench.timeWeir(PLAIN, INPUT + MINUTES + """
                merge: {fields: [temperature, humidity, pressure]}
                derive: {dew_point: temperature - (100 - humidity) / 5}
                aggregates: {dew_point_max: max(dew_point), temperature_avg: avg(temperature)}
                """, "", PLAIN.rows(MINUTE)), base);

        Load vehicles = Load.vehicles(DEVICES, MESSAGES);
        show("episodes", bench.timeWeir(vehicles, INPUT + """
                hold: 10m
                window: {while: ignition == 1, gap: 30s}
                aggregates: {readings: count(), speed_avg: avg(speed), speed_max: max(speed)}
                """, "", vehicles.rows(Load.TRIP_MILLIS)), base);
        Load meters = Load.meters(DEVICES / 10, MESSAGES);
        Files.writeString(bench.folder.resolve("catalog.csv"), """
                sensor_id,device_id,input_label,divider,multiplier,calibration_data
                1,*,fuel,10,1,"[{""in"":0,""out"":0},{""in"":100,""out"":80},{""in"":300,""out"":400}]"
                """);
        String sensors =
                INPUT.replace("device_id", "[device_id, sensor_name]") + MINUTES + "sensors: {catalog: catalog.csv}";
        show(
                "sensors",
                bench.timeWeir(
                        meters, sensors, "", LongStream.of(meters.rows(MINUTE)).sum()),
                base);
        Load nested = Load.nested(DEVICES, MESSAGES / 4);
        show(
                "1 KB nested messages",
                bench.timeWeir(nested, INPUT + MINUTES + figuresOf("uplink.decoded."), "", nested.rows(MINUTE)),
                base);
    }

    /** The plain job's messages span 40 minutes, so most of its sliding rows come after the last of them. */
    private void sliding() throws Exception {
        Result base = plain();
        String job = JOB.replace("size: 1m", "size: 1h, every: 1m");
        Load longer = Load.plain("longer", DEVICES / 10, MESSAGES);
        show("sliding, over 400 minutes", bench.timeWeir(longer, job, "", longer.rows(MINUTE, 60)), base);
        show("the same messages, tumbling", timeJob(longer, ""), base);
        show("sliding, over 40 minutes", bench.timeWeir(PLAIN, job, "", PLAIN.rows(MINUTE, 60)), base);
    }

    private void formats() throws Exception {
        Result base = plain();
        for (String format : List.of("avro", "protobuf")) {
            Load load = Load.plain(format, DEVICES, MESSAGES);
            bench.load(
                    load,
                    format.equals("avro")
                            ? Encodings.avro(load, bench.registry)
                            : Encodings.protobuf(load, bench.registry));
            String job = JOB.replace("TOPIC,", "TOPIC, format: " + format + ",");
            show("the plain job from " + format, bench.timeWeir(load, job, "", load.rows(MINUTE)), base);
        }
    }

    /** With 28 messages each, the million devices fill one window, as often as the few fill each of theirs. */
    private void million() throws Exception {
        for (long messages : new long[] {28_000_000, 6_000_000}) {
            Result few = timeJob(Load.plain("few" + messages, DEVICES, messages), "-Xmx512m");
            show("%,d of 10,000 devices".formatted(messages), few, few);
            show(
                    "%,d of 1,000,000 devices".formatted(messages),
                    timeJob(Load.plain("million" + messages, 1_000_000, messages), "-Xmx512m"),
                    few);
        }
    }

    private void scaling() throws Exception {
        Load tenth = Load.plain("tenth", DEVICES, MESSAGES / 10);
        Result few = timeJob(tenth, "-Xmx256m");
        tenTimes("messages", few, timeJob(PLAIN, "-Xmx256m"));
        tenTimes("windows", few, bench.timeWeir(tenth, JOB.replace("1m", "6s"), "-Xmx256m", tenth.rows(MINUTE / 10)));
        String everyField = INPUT + MINUTES + "aggregates: {\"*_avg\": avg(*)}";
        tenTimes(
                "fields",
                bench.timeWeir(Load.wide(3, DEVICES, MESSAGES / 10), everyField, "-Xmx256m", tenth.rows(MINUTE)),
                bench.timeWeir(Load.wide(30, DEVICES, MESSAGES / 10), everyField, "-Xmx256m", tenth.rows(MINUTE)));
    }

    private static void tenTimes(String what, Result few, Result many) {
        System.out.printf(
                "ten times the %-20s %.1f s to %.1f s (%.1f times), peak %d to %d MiB%n",
                what,
                few.seconds(),
                many.seconds(),
                many.seconds() / few.seconds(),
                few.peakMebibytes(),
                many.peakMebibytes());
    }

    /** From a window's end plus grace, which is a little before the message that makes it due. */
    private void latency() throws Exception {
        bench.create("live");
        Map<Boolean, List<Long>> byQuiet = Map.of(false, new ArrayList<>(), true, new ArrayList<>());
        try (Entrant weir = bench.serve("live", INPUT + "window: {size: 10s, grace: 1s}\n" + figuresOf(""), "");
                KafkaConsumer<String, String> rows = bench.subscriber(weir.id() + "-out")) {
            long warm = System.currentTimeMillis() + 15_000;
            for (CompletableFuture<Void> sending = new LiveFleet(bench, "live", DEVICES, 50_000).sendFor(60);
                    !sending.isDone(); ) {
                for (ConsumerRecord<String, String> row : rows.poll(Duration.ofMillis(20))) {
                    long due = Long.parseLong(
                                    Json.parse(row.key().getBytes(StandardCharsets.UTF_8)) instanceof Fields key
                                            ? key.get("window_end").text()
                                            : "")
                            + 1000;
                    if (due > warm && row.value().contains("\"revision\":0")) {
                        byQuiet.get(row.key().contains("quiet")).add(System.currentTimeMillis() - due);
                    }
                }
            }
        }
        byQuiet.forEach((quiet, millis) -> {
            Collections.sort(millis);
            System.out.printf(
                    "latency, %-25s median %d ms, 99th percentile %d ms, of %d rows%n",
                    quiet ? "quiet keys" : "reporting keys",
                    millis.get(millis.size() / 2),
                    millis.get(millis.size() * 99 / 100),
                    millis.size());
        });
    }

    private void disk() throws Exception {
        bench.create("steady");
        try (Entrant weir = bench.serve(
                "steady", INPUT + "window: {size: 1s, grace: 0s, corrections: 20s}\n" + figuresOf(""), "-Xmx256m")) {
            CompletableFuture<Void> sending = new LiveFleet(bench, "steady", 5000, 5000).sendFor(300);
            for (int seconds = 30; !sending.isDone(); seconds += 30) {
                Thread.sleep(30_000);
                System.out.printf(
                        "after %3d s: state %.1f MB on disk, changelog %.1f MB, rows %.1f MB%n",
                        seconds,
                        Bench.sizeOf(bench.stateOf(weir.id()), ".sst") / 1e6,
                        bench.sizeOf(weir.group() + "-state-changelog") / 1e6,
                        bench.sizeOf(weir.id() + "-out") / 1e6);
            }
        }
    }

    private void start() throws Exception {
        Path file = Files.write(
                bench.folder.resolve("small.jsonl"),
                LongStream.range(0, 1000).mapToObj(PLAIN::json).toList());
        double[] seconds = new double[5];
        for (int round = 0; round < seconds.length; round++) {
            seconds[round] = timeRun(bench.config("small", "small", JOB), file, "", "temperature_avg");
        }
        Arrays.sort(seconds);
        System.out.printf("weir run on 1,000 lines            %.2f s, the median of five%n", seconds[2]);
    }

    private static double timeRun(Path config, Path file, String javaOptions, String expected) throws Exception {
        long began = System.nanoTime();
        Process run = Bench.weir(javaOptions, "run", config.toString(), file.toString())
                .redirectErrorStream(true)
                .start();
        check(new String(run.getInputStream().readAllBytes(), StandardCharsets.UTF_8), expected);
        run.waitFor();
        return (System.nanoTime() - began) / 1e9;
    }

    private static void check(String output, String expected) {
        if (!output.contains(expected)) {
            throw new IllegalStateException("expected " + expected + " in " + output);
        }
    }
}
