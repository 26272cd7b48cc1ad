package weir.benchmark;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import weir.demo.EmbeddedBroker;
import weir.testing.LocalRegistry;

/** A broker in a scratch folder, and entrants that each run as a fresh process against it. Linux only. */
final class Bench implements AutoCloseable {
    static final int PARTITIONS = 4;

    /** How often a job is timed, of which the median counts. */
    static final int ROUNDS = Integer.parseInt(System.getenv().getOrDefault("WEIR_ROUNDS", "3"));

    private static final long LONGEST_RUN_MILLIS = 900_000;

    /** A loaded topic. */
    record Input(String topic, long messages, long bytes) {}

    record Result(Input input, double seconds, long peakMebibytes) {
        double rate() {
            return input.messages / seconds;
        }

        double byteRate() {
            return input.bytes / seconds;
        }
    }

    /** @param group its consumer group */
    record Entrant(String id, String group, Process process, Path log) implements AutoCloseable {
        long peakMebibytes() throws IOException {
            String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
            return Long.parseLong(status.replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1")) >> 10;
        }

        double processorSeconds() {
            return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
        }

        @Override
        public void close() {
            process.destroyForcibly().onExit().join();
        }
    }

    final Path folder = Files.createTempDirectory("weir-benchmark");
    final LocalRegistry registry = new LocalRegistry();
    private final EmbeddedBroker broker = new EmbeddedBroker(folder.resolve("broker"), 0, Map.of());
    private final Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()));
    private final Map<String, Input> loaded = new HashMap<>();
    private int entrants;

    Bench() throws IOException {}

    Producer<String, String> producer(int lingerMillis) {
        return producer(lingerMillis, new StringSerializer());
    }

    private <T> Producer<String, T> producer(int lingerMillis, Serializer<T> values) {
        Map<String, Object> config = Map.of(
                "bootstrap.servers",
                broker.address(),
                "compression.type",
                "lz4",
                "batch.size",
                128 << 10,
                "linger.ms",
                lingerMillis,
                "max.in.flight.requests.per.connection",
                1);
        return new KafkaProducer<>(config, new StringSerializer(), values);
    }

    KafkaConsumer<String, String> subscriber(String topic) {
        Map<String, Object> config = Map.of(
                "bootstrap.servers",
                broker.address(),
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                20);
        KafkaConsumer<String, String> consumer =
                new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
        consumer.assign(partitions(topic));
        return consumer;
    }

    void create(String topic) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1)))
                .all()
                .get();
    }

    Input load(Load load) throws Exception {
        return load(load, n -> load.json(n).getBytes(StandardCharsets.UTF_8));
    }

    /** @param encoding gives each message's bytes, by its number */
    Input load(Load load, LongFunction<byte[]> encoding) throws Exception {
        if (!loaded.containsKey(load.name())) {
            create(load.name());
            long bytes = 0;
            try (Producer<String, byte[]> producer = producer(50, new ByteArraySerializer())) {
                for (long n = 0; n < load.total(); n++) {
                    byte[] message = encoding.apply(n);
                    bytes += message.length;
                    producer.send(new ProducerRecord<>(load.name(), null, load.time(n), load.key(n), message));
                }
            }
            loaded.put(load.name(), new Input(load.name(), load.total(), bytes));
        }
        return loaded.get(load.name());
    }

    /** @param pipeline the settings after {@code input}, whose {@code key} and {@code time} come first in it */
    Path config(String id, String topic, String pipeline) throws IOException {
        return Files.writeString(
                folder.resolve(id + ".yaml"),
                """
                kafka: {bootstrap.servers: "%s", application.id: %s, state.dir: "%s"}
                registry: {url: "%s"}
                http: {port: 0}
                pipelines:
                  - name: job
                    output: {topic: %s-out, time_format: epoch_ms}
                """.formatted(broker.address(), id, stateOf(id), registry.url(), id)
                        + pipeline.replace("TOPIC", topic).indent(4));
    }

    Path stateOf(String id) {
        return folder.resolve("state-" + id);
    }

    Entrant serve(String topic, String pipeline, String javaOptions) throws Exception {
        String id = "weir" + ++entrants;
        return start(
                id,
                id + "-job",
                weir(javaOptions, "serve", config(id, topic, pipeline).toString()));
    }

    Entrant peer(String kind, String topic) throws Exception {
        return peer(kind, topic, "-Xmx1g", 60);
    }

    Entrant peer(String kind, String topic, String heap, int windowSeconds) throws Exception {
        String id = kind + ++entrants;
        String java = ProcessHandle.current().info().command().orElseThrow();
        return start(
                id,
                id,
                new ProcessBuilder(
                        java,
                        heap,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Peers.class.getName(),
                        kind,
                        broker.address(),
                        topic,
                        id,
                        stateOf(id).toString(),
                        String.valueOf(windowSeconds)));
    }

    static ProcessBuilder weir(String javaOptions, String... arguments) {
        ProcessBuilder command = new ProcessBuilder(
                Stream.concat(Stream.of("bin/weir"), Stream.of(arguments)).toList());
        command.environment().keySet().removeIf(name -> name.startsWith("KAFKA_"));
        command.environment().put("WEIR_JAVA_OPTS", javaOptions);
        return command;
    }

    /** Returns once it runs. */
    private Entrant start(String id, String group, ProcessBuilder command) throws Exception {
        create(id + "-out");
        Path log = folder.resolve(id + ".log");
        Entrant entrant = new Entrant(
                id,
                group,
                command.redirectErrorStream(true).redirectOutput(log.toFile()).start(),
                log);
        for (long began = System.currentTimeMillis(); !Files.readString(log).contains(": running"); ) {
            pause(entrant, began);
        }
        return entrant;
    }

    /** From when it runs until it has committed the whole input and at least those rows: by partition, or in all. */
    Result time(Entrant entrant, Input input, long... rows) throws Exception {
        long began = System.currentTimeMillis();
        while (committed(entrant.group, input.topic) < input.messages || !hasSent(entrant, rows)) {
            pause(entrant, began);
        }
        return new Result(input, (System.currentTimeMillis() - began) / 1000.0, entrant.peakMebibytes());
    }

    Result timeWeir(Load load, String pipeline, String javaOptions, long... rows) throws Exception {
        return timeWeir(load, pipeline, javaOptions, ROUNDS, rows);
    }

    Result timeWeir(Load load, String pipeline, String javaOptions, int rounds, long[] rows) throws Exception {
        Input input = load(load);
        return median(rounds, () -> serve(input.topic, pipeline, javaOptions), input, rows);
    }

    Result timePeer(String kind, Input input) throws Exception {
        return median(ROUNDS, () -> peer(kind, input.topic), input);
    }

    private Result median(int rounds, Callable<Entrant> start, Input input, long... rows) throws Exception {
        Callable<Result> once = () -> {
            try (Entrant entrant = start.call()) {
                return time(entrant, input, rows);
            }
        };
        return median(rounds, once, Result::seconds);
    }

    static <T> T median(int rounds, Callable<T> once, ToDoubleFunction<T> seconds) throws Exception {
        List<T> results = new ArrayList<>();
        while (results.size() < rounds) {
            results.add(once.call());
        }
        results.sort(Comparator.comparingDouble(seconds));
        return results.get(rounds / 2);
    }

    private boolean hasSent(Entrant entrant, long[] rows) throws Exception {
        long[] sent = sent(entrant);
        return rows.length == 1
                ? LongStream.of(sent).sum() >= rows[0]
                : IntStream.range(0, rows.length).allMatch(at -> sent[at] >= rows[at]);
    }

    /** Its committed rows, by partition. The offsets also count a marker for each commit, which is too few to matter. */
    long[] sent(Entrant entrant) throws Exception {
        Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
        partitions(entrant.id + "-out").forEach(partition -> latest.put(partition, OffsetSpec.latest()));
        long[] sent = new long[PARTITIONS];
        admin.listOffsets(latest, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                .all()
                .get()
                .forEach((partition, end) -> sent[partition.partition()] = end.offset());
        return sent;
    }

    long committed(String group, String topic) throws Exception {
        return admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().entrySet().stream()
                .filter(offset -> offset.getKey().topic().equals(topic) && offset.getValue() != null)
                .mapToLong(offset -> offset.getValue().offset())
                .sum();
    }

    /** Waits a moment, and fails if the entrant has died or has taken far too long. */
    static void pause(Entrant entrant, long began) throws Exception {
        if (!entrant.process.isAlive() || System.currentTimeMillis() - began > LONGEST_RUN_MILLIS) {
            entrant.close();
            throw new IllegalStateException(entrant.id + " did not finish: " + Files.readString(entrant.log));
        }
        Thread.sleep(100);
    }

    /** The bytes that the broker holds of the topic. */
    long sizeOf(String topic) throws IOException {
        long size = 0;
        for (TopicPartition partition : partitions(topic)) {
            size += sizeOf(folder.resolve("broker").resolve(partition.toString()), ".log");
        }
        return size;
    }

    static long sizeOf(Path folder, String ending) throws IOException {
        return FileUtils.listFiles(folder.toFile(), null, true).stream()
                .filter(file -> file.getName().endsWith(ending))
                .mapToLong(File::length)
                .sum();
    }

    private static List<TopicPartition> partitions(String topic) {
        return IntStream.range(0, PARTITIONS)
                .mapToObj(n -> new TopicPartition(topic, n))
                .toList();
    }

    @Override
    public void close() throws IOException {
        registry.close();
        admin.close();
        broker.close();
        FileUtils.deleteDirectory(folder.toFile());
    }
}
