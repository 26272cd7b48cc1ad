package weir.benchmark;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.state.WindowStore;

/** The plain job as one would write it in the Streams DSL, and a topology that only reads. Both are exactly once. */
public final class Peers {
    private static final JsonFactory JSON = new JsonFactory();
    private static final List<String> METRICS = List.of("temperature", "humidity", "pressure");

    private Peers() {}

    /** Arguments: dsl, live or empty, the broker, the input topic, the application id, the state folder, a window's seconds. */
    public static void main(String[] arguments) {
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, byte[]> input = builder.stream(arguments[2]);
        Duration size = Duration.ofSeconds(Long.parseLong(arguments[5]));
        String output = arguments[3] + "-out";
        switch (arguments[0]) {
            case "dsl" -> send(suppressed(input, size), output);
            case "live" -> send(emittedOnClose(input, size), output);
            default -> input.foreach((key, message) -> {});
        }
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "bootstrap.servers",
                arguments[1],
                "application.id",
                arguments[3],
                "state.dir",
                arguments[4],
                "processing.guarantee",
                "exactly_once_v2",
                "commit.interval.ms",
                1000,
                "num.stream.threads",
                Runtime.getRuntime().availableProcessors(),
                "default.key.serde",
                Serdes.StringSerde.class,
                "default.value.serde",
                Serdes.ByteArraySerde.class));
        properties.putAll(Map.of(
                "statestore.cache.max.bytes",
                128 << 20,
                "buffered.records.per.partition",
                20_000,
                "max.poll.records",
                5000,
                "receive.buffer.bytes",
                1 << 20,
                "fetch.max.wait.ms",
                50,
                "compression.type",
                "lz4",
                "batch.size",
                128 << 10));
        KafkaStreams streams = new KafkaStreams(builder.build(), properties);
        streams.setStateListener(
                (now, before) -> System.err.println("peer: " + now.name().toLowerCase(Locale.ROOT)));
        streams.start();
    }

    private static KTable<Windowed<String>, double[]> suppressed(KStream<String, byte[]> input, Duration size) {
        return input.groupByKey()
                .windowedBy(TimeWindows.ofSizeAndGrace(size, Duration.ofSeconds(10)))
                .aggregate(() -> new double[12], (key, message, figures) -> add(message, figures), store())
                .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()));
    }

    /** For a large fleet: open windows are in RocksDB and not on the heap, with no cache, as none is updated twice. */
    private static KTable<Windowed<String>, double[]> emittedOnClose(KStream<String, byte[]> input, Duration size) {
        return input.groupByKey()
                .windowedBy(TimeWindows.ofSizeAndGrace(size, LiveBenchmark.GRACE))
                .emitStrategy(EmitStrategy.onWindowClose())
                .aggregate(
                        () -> new double[12],
                        (key, message, figures) -> add(message, figures),
                        // By default a window is deleted as it closes, and in a backlog before its row is sent.
                        store().withCachingDisabled().withRetention(size.multipliedBy(3)));
    }

    private static Materialized<String, double[], WindowStore<Bytes, byte[]>> store() {
        return Materialized.with(Serdes.String(), figures());
    }

    private static void send(KTable<Windowed<String>, double[]> rows, String topic) {
        rows.toStream((window, figures) -> window.key())
                .mapValues(figures -> Arrays.toString(figures).getBytes(StandardCharsets.UTF_8))
                .to(topic);
    }

    /** Count, sum, minimum and maximum of each metric. */
    private static double[] add(byte[] message, double[] figures) {
        try (JsonParser parser = JSON.createParser(message)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                int at = 4 * METRICS.indexOf(name);
                if (at >= 0) {
                    double value = parser.getDoubleValue();
                    boolean first = figures[at]++ == 0;
                    figures[at + 1] += value;
                    figures[at + 2] = first ? value : Math.min(value, figures[at + 2]);
                    figures[at + 3] = first ? value : Math.max(value, figures[at + 3]);
                }
            }
            return figures;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Serde<double[]> figures() {
        return Serdes.serdeFrom(
                (topic, figures) -> {
                    ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * figures.length);
                    bytes.asDoubleBuffer().put(figures);
                    return bytes.array();
                },
                (topic, bytes) -> {
                    double[] figures = new double[12];
                    ByteBuffer.wrap(bytes).asDoubleBuffer().get(figures);
                    return figures;
                });
    }
}
