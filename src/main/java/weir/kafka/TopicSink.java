package weir.kafka;

import org.jspecify.annotations.Nullable;
import weir.pipeline.Sink;
import weir.row.OutputSettings;
import weir.row.Row;
import weir.value.Fields;
import weir.value.Interval;
import weir.value.Json;

/** Sends one task's rows to the output topic, to its archive, and to the topic that roll-ups read. */
final class TopicSink implements Sink {
    private static final byte[] MARK_KEY = {};

    private final Outlet outlet;
    private final OutputSettings output;
    private final PipelineMetrics metrics;
    private final Archivist archivist;
    private final @Nullable String rowsTopic;
    private final int partition;

    TopicSink(
            Outlet outlet,
            Wiring wiring,
            OutputSettings output,
            PipelineMetrics metrics,
            Archivist archivist,
            int partition) {
        this.archivist = archivist;
        this.outlet = outlet;
        this.output = output;
        this.metrics = metrics;
        this.partition = partition;
        rowsTopic = wiring.feedsRollUps() ? wiring.names().rows() : null;
    }

    @Override
    public void row(Row row, boolean withdrawn) {
        if (rowsTopic != null) {
            outlet.send(
                    new Address(rowsTopic, partition, RowCodec.key(row, withdrawn)), RowCodec.write(row, withdrawn));
        }
    }

    @Override
    public void sentAnew(Interval range) {
        archivist.sentAnew(range);
    }

    /** Tells roll-ups that every row which the horizon made due has been sent. */
    void mark(Mark mark) {
        if (rowsTopic != null) {
            outlet.send(new Address(rowsTopic, partition, MARK_KEY), mark.toBytes());
        }
    }

    @Override
    public void publish(Row row, @Nullable Fields shaped) {
        metrics.published(row, shaped == null);
        archivist.published(row, shaped);
        String topic = output.topic();
        if (topic != null) {
            byte[] key = Json.bytes(row.identity(output.timeStyle()));
            outlet.send(
                    new Address(topic, Address.hashOf(row.series()), key), shaped == null ? null : Json.bytes(shaped));
        }
    }
}
