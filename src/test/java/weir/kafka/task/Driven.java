package weir.kafka.task;

import static weir.testing.Messages.utf8;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;
import weir.config.ServiceSettings;
import weir.kafka.TopicLayout;
import weir.kafka.TopicNames;
import weir.kafka.input.Activity;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.repartition.Watermark;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.plan.ReferenceTables;
import weir.row.JsonEncoder;
import weir.testing.Harness;
import weir.testing.Published;
import weir.time.Times;
import weir.value.Fields;

/**
 * One pipeline's topology in Kafka's test driver, which runs partition 0 alone and hands it back whatever it routes to
 * other partitions.
 */
final class Driven implements AutoCloseable {
    static final int MESSAGE_BYTES = 64 << 10;

    private final TopologyTestDriver driver;
    private final TopicLayout layout;
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final List<Published> rows = new ArrayList<>();
    private final List<Published> deadLetters = new ArrayList<>();
    private long now = Harness.START + 30 * Times.DAY;
    private long readBefore = -Times.NEVER;

    Driven(ServiceSettings config, PipelineSettings pipeline, int partitions) {
        PipelineTopology.Parts parts = parts(config, pipeline, partitions, positions -> readBefore);
        layout = parts.layout();
        parts.metrics().bindTo(meters);
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "application.id",
                layout.names().application(),
                "state.dir",
                "target/topology-state",
                "default.key.serde",
                Serdes.ByteArraySerde.class,
                "default.value.serde",
                Serdes.ByteArraySerde.class,
                "processing.exception.handler.global.enabled",
                true));
        driver = new TopologyTestDriver(PipelineTopology.of(parts), properties, Times.instant(now));
    }

    /** It reads the topic "in" or the rows below it, and writes "out" and "dead". */
    static PipelineTopology.Parts parts(
            ServiceSettings config, PipelineSettings pipeline, int partitions, UnbrokenInput progress) {
        TopicNames names = new TopicNames("test", pipeline.name());
        String below = pipeline.input().pipeline();
        String input = below == null ? "in" : new TopicNames("test", below).rows();
        Map<String, Uuid> ids = Map.of(input, new Uuid(1, 1), names.routed(), new Uuid(2, 2));
        TopicLayout layout = new TopicLayout(
                names,
                Map.of(input, partitions),
                ids,
                "origin",
                partitions,
                partitions,
                true,
                "dead",
                MESSAGE_BYTES,
                MESSAGE_BYTES);
        return new PipelineTopology.Parts(
                new Pipeline(
                        pipeline.withTopics(pipeline.input().topics(), "out"),
                        config.pipelines(),
                        MESSAGE_BYTES,
                        ReferenceTables.NONE),
                new JsonEncoder(),
                layout,
                new PipelineMetrics(pipeline.name()),
                new HeapShares(),
                new Activity(),
                partition -> progress);
    }

    Driven send(String lines) {
        lines.lines().forEach(line -> send(null, line));
        return this;
    }

    Driven send(String key, String value, Header... headers) {
        byte[] bytes = value == null ? null : utf8(value);
        pipe(
                layout.inputs().get(0),
                new TestRecord<>(
                        key == null ? null : utf8(key), bytes, new RecordHeaders(headers), Times.instant(now)));
        return this;
    }

    /** Lets time pass while this partition has input left to read. */
    Driven lag(int seconds) {
        now += seconds * Times.SECOND;
        driver.advanceWallClockTime(Duration.ofSeconds(seconds));
        return this;
    }

    /** Lets time pass with this partition read to its end. */
    Driven idle(int seconds) {
        readBefore = now + seconds * Times.SECOND;
        return lag(seconds);
    }

    /** The other partitions tell that they have read to their ends. */
    Driven hearOthers() {
        for (int sender = 1; sender < layout.tasks(); sender++) {
            pipe(
                    layout.names().routed(),
                    new TestRecord<>(null, new Watermark(sender, now, now, now, null).toBytes(), Times.instant(now)));
        }
        return this;
    }

    /** Waits until all that is due has been sent. */
    Driven settle() {
        for (int round = 0; round < 3; round++) {
            idle(30).hearOthers();
        }
        return idle(1);
    }

    /** Reads the rows, and then the watermarks by which its own fall due. Its clock keeps up with the other's. */
    Driven readRowsOf(Driven below) {
        for (int round = 0; round < 2; round++) {
            lag((int) ((below.settle().now - now) / Times.SECOND));
            below.take(layout.inputs().get(0))
                    .forEach(row -> pipe(layout.inputs().get(0), row));
        }
        return lag(1);
    }

    List<Published> rows() {
        return collect("out", rows);
    }

    List<Fields> lastRows() {
        return Published.lastRows(rows());
    }

    List<Published> deadLetters() {
        return collect("dead", deadLetters);
    }

    long count(String metric, String... tags) {
        return (long) meters.get(metric).tags(tags).functionCounter().count();
    }

    TopicLayout layout() {
        return layout;
    }

    long now() {
        return now;
    }

    /** What has been written to the topic since the last call. */
    List<TestRecord<byte[], byte[]>> take(String topic) {
        return driver.createOutputTopic(topic, new ByteArrayDeserializer(), new ByteArrayDeserializer())
                .readRecordsToList();
    }

    private List<Published> collect(String topic, List<Published> all) {
        take(topic).forEach(one -> all.add(Published.of(0, text(one.key()), text(one.value()), one.headers())));
        return all;
    }

    private void pipe(String topic, TestRecord<byte[], byte[]> record) {
        driver.createInputTopic(topic, new ByteArraySerializer(), new ByteArraySerializer())
                .pipeInput(record);
    }

    private static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        driver.close();
    }
}
