package weir.kafka.task;

import org.jspecify.annotations.Nullable;
import weir.engine.Sink;
import weir.kafka.TopicLayout;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.repartition.Destination;
import weir.kafka.repartition.Forwarder;
import weir.kafka.repartition.RowCodec;
import weir.kafka.repartition.Watermark;
import weir.plan.Pipeline;
import weir.row.OutputSettings;
import weir.row.Row;
import weir.row.RowEncoder;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.SeriesKey;

/** Sends one task's rows to the output topic, to its archive, and to the topic that roll-ups read. */
final class TopicSink implements Sink {
    private static final byte[] WATERMARK_KEY = {};

    private final Forwarder forwarder;
    private final OutputSettings output;
    private final RowEncoder encoder;
    private final PipelineMetrics metrics;
    private final MergeOutcomes outcomes;
    private final ArchiveWriter archiveWriter;
    private final @Nullable String rowsTopic;
    private final int partition;

    TopicSink(
            Forwarder forwarder,
            TopicLayout layout,
            Pipeline pipeline,
            PipelineMetrics metrics,
            MergeOutcomes outcomes,
            ArchiveWriter archiveWriter,
            int partition) {
        this.outcomes = outcomes;
        this.archiveWriter = archiveWriter;
        this.forwarder = forwarder;
        output = pipeline.settings().output();
        encoder = pipeline.output().encoder();
        this.metrics = metrics;
        this.partition = partition;
        rowsTopic = layout.feedsRollUps() ? layout.names().rows() : null;
    }

    @Override
    public void row(Row row, boolean withdrawn) {
        if (rowsTopic != null) {
            forwarder.send(
                    new Destination(rowsTopic, partition, RowCodec.key(row, withdrawn)),
                    RowCodec.write(row, withdrawn));
        }
    }

    @Override
    public void superseded() {
        outcomes.superseded();
    }

    @Override
    public void spanReplaced(SeriesKey series, long start) {
        metrics.spanReplaced();
    }

    @Override
    public void sentAnew(Interval range) {
        archiveWriter.sentAnew(range);
    }

    /** Tells roll-ups that every row which the watermark made due has been sent. */
    void sendWatermark(Watermark watermark) {
        if (rowsTopic != null) {
            forwarder.send(new Destination(rowsTopic, partition, WATERMARK_KEY), watermark.toBytes());
        }
    }

    @Override
    public void publish(Row row, @Nullable Fields shaped) {
        metrics.published(row, shaped == null);
        archiveWriter.published(row, shaped);
        String topic = output.topic();
        if (topic != null) {
            byte[] key = encoder.key(row.identity(output.timeStyle()));
            forwarder.send(
                    new Destination(topic, Destination.hashOf(row.series()), key),
                    shaped == null ? null : encoder.value(shaped));
        }
    }
}
