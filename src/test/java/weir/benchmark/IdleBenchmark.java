package weir.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** What twenty pipelines cost while they have nothing to do, and how soon they send a row afterwards. */
final class IdleBenchmark {
    private static final String ID = "idle";
    private static final int GROUPS = 4;
    private static final int DEVICES = 500;
    private static final long SETTLE_MILLIS = 20_000;
    private static final long MEASURE_MILLIS = 60_000;
    private static final int PROBES = 8;

    /** Longer than a pipeline takes to fall idle, and out of step with its samples. */
    private static final long BETWEEN_PROBES_MILLIS = 4130;

    /** The first pipeline, whose rows are timed. */
    private static final String PROBED = """
            input: {topic: TOPIC, key: id, time: ts}
            window: {size: 1s, grace: 3s}
            aggregates: {total: sum(v)}
            """;

    private static final String PIPELINE = """
            - {name: %1$s, input: {topic: idle-%1$s, key: id, time: ts}, output: {topic: idle-%1$s-out}, %2$s}
            """;
    private static final String ROLL_UP = """
            - {name: %1$s, input: {pipeline: %2$s}, window: {size: %3$s}, aggregates: {total: sum(total)}, archive: {}}
            """;

    private final Bench bench;
    private final List<String> topics = new ArrayList<>();

    /** @param brokerBytes the size of all of its logs */
    private record Usage(long millis, long processorMillis, long brokerBytes, long diskBytes) {}

    private IdleBenchmark(Bench bench) {
        this.bench = bench;
    }

    static void measure(Bench bench) throws Exception {
        new IdleBenchmark(bench).run();
    }

    private void run() throws Exception {
        Path log = bench.folder.resolve(ID + ".log");
        Process weir = Bench.weir("", "serve", config().toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try (Producer<String, String> producer = bench.producer(0)) {
            while (Files.readString(log).split(": running", -1).length <= 5 * GROUPS) {
                if (!weir.isAlive()) {
                    throw new IllegalStateException("weir has stopped: " + Files.readString(log));
                }
                Thread.sleep(500);
            }
            report("empty topics", weir);
            fill(producer);
            report("holding windows", weir);
            probe(producer);
        } finally {
            weir.destroyForcibly().onExit().join();
        }
    }

    /** In each group: windows with an archive, two roll-ups above them, silences, and alarms or the probed pipeline. */
    private Path config() throws Exception {
        StringBuilder more = new StringBuilder();
        for (int group = 0; group < GROUPS; group++) {
            more.append(pipeline("hours" + group, "window: {size: 1h}, aggregates: {total: sum(v)}, archive: {}"));
            more.append(ROLL_UP.formatted("days" + group, "hours" + group, "1d"));
            more.append(ROLL_UP.formatted("months" + group, "days" + group, "1mo"));
            more.append(pipeline("silences" + group, "window: {silent: 1h}"));
            if (group > 0) {
                more.append(pipeline("alarms" + group, "hold: 1h, window: {while: v > 0}"));
            }
        }
        bench.create(ID);
        bench.create(ID + "-out");
        return Files.writeString(bench.config(ID, ID, PROBED), more.toString().indent(2), StandardOpenOption.APPEND);
    }

    private String pipeline(String name, String settings) throws Exception {
        bench.create("idle-" + name);
        topics.add("idle-" + name);
        return PIPELINE.formatted(name, settings);
    }

    /** Three hours of readings up to now. Those of every other device have no Kafka key. */
    private void fill(Producer<String, String> producer) {
        long now = System.currentTimeMillis();
        for (String topic : topics) {
            for (int device = 0; device < DEVICES; device++) {
                String id = "dev-" + device;
                for (long time = now - 3 * 3_600_000; time <= now; time += 1_800_000) {
                    producer.send(new ProducerRecord<>(topic, device % 2 == 0 ? id : null, reading(id, time)));
                }
            }
        }
        producer.flush();
    }

    private static String reading(String id, long time) {
        return "{\"id\":\"%s\",\"ts\":%d,\"v\":1}".formatted(id, time);
    }

    private void report(String state, Process weir) throws Exception {
        Thread.sleep(SETTLE_MILLIS);
        Usage before = usageOf(weir);
        Thread.sleep(MEASURE_MILLIS);
        Usage after = usageOf(weir);
        double millis = after.millis - before.millis;
        System.out.printf(
                "idle, %-16s %.1f%% of a core, %.1f kB/s to the broker's logs, %.1f kB/s to its own disk%n",
                state,
                100 * (after.processorMillis - before.processorMillis) / millis,
                (after.brokerBytes - before.brokerBytes) / millis,
                (after.diskBytes - before.diskBytes) / millis);
    }

    private Usage usageOf(Process weir) throws IOException {
        String io = Files.readString(Path.of("/proc/" + weir.pid() + "/io"));
        return new Usage(
                System.currentTimeMillis(),
                weir.info().totalCpuDuration().orElseThrow().toMillis(),
                Bench.sizeOf(bench.folder.resolve("broker"), ".log"),
                Long.parseLong(io.replaceAll("(?s).*\nwrite_bytes: (\\d+).*", "$1")));
    }

    /** Each probe is sent to an idle pipeline, without a Kafka key. */
    private void probe(Producer<String, String> producer) throws InterruptedException {
        List<Long> quiet = new ArrayList<>();
        List<Long> closed = new ArrayList<>();
        try (KafkaConsumer<String, String> rows = bench.subscriber(ID + "-out")) {
            for (int probe = 0; probe < PROBES; probe++) {
                // Its second reading closes the first one's window. The wall clock closes its own, 4 s after its start.
                String id = "probe-" + probe;
                long sent = System.currentTimeMillis();
                long start = sent - sent % 1000;
                producer.send(new ProducerRecord<>(ID, probe % Bench.PARTITIONS, null, reading(id, start - 10_000)));
                producer.send(new ProducerRecord<>(ID, probe % Bench.PARTITIONS, null, reading(id, start)));
                List<Long> arrivals = awaitRows(rows, 2);
                closed.add(arrivals.get(0) - sent);
                quiet.add(arrivals.get(1) - (start + 4000));
                Thread.sleep(BETWEEN_PROBES_MILLIS);
            }
        }
        print("a row that a reading closes", closed);
        print("a quiet key's row", quiet);
    }

    /** Returns when each of them came. */
    private static List<Long> awaitRows(KafkaConsumer<String, String> rows, int count) {
        List<Long> arrivals = new ArrayList<>();
        for (long began = System.currentTimeMillis(); arrivals.size() < count; ) {
            rows.poll(Duration.ofMillis(20)).forEach(row -> arrivals.add(System.currentTimeMillis()));
            if (System.currentTimeMillis() - began > 60_000) {
                throw new IllegalStateException("an idle pipeline has sent " + arrivals.size() + " rows of " + count);
            }
        }
        return arrivals;
    }

    private static void print(String what, List<Long> millis) {
        Collections.sort(millis);
        System.out.printf(
                "after idleness, %-28s median %d ms, at most %d ms, of %d%n",
                what, millis.get(millis.size() / 2), millis.get(millis.size() - 1), millis.size());
    }
}
