package weir.kafka.task;

import org.jspecify.annotations.Nullable;
import weir.engine.Sink;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.repartition.Destination;
import weir.kafka.repartition.Forwarder;
import weir.kafka.repartition.RowCodec;
import weir.kafka.repartition.Watermark;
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
            PipelineTopology.Parts parts,
            MergeOutcomes outcomes,
            ArchiveWriter archiveWriter,
            int partition) {
        this.outcomes = outcomes;
        this.archiveWriter = archiveWriter;
        this.forwarder = forwarder;
        output = parts.pipeline().settings().output();
        encoder = parts.encoder();
        metrics = parts.metrics();
        this.partition = partition;
        rowsTopic = parts.layout().feedsRollUps() ? parts.layout().names().rows() : null;
    }

    @Override
    public void row(Row row, boolean withdrawn) {
        if (rowsTopic != null) {
            byte[] key = RowCodec.key(row, withdrawn);
            forwarder.send(new Destination(rowsTopic, partition, key), RowCodec.write(row, withdrawn));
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
            Fields typed = shaped == null ? null : encoder.typed(shaped);
            if (typed != null && output.isTyped() && Row.hasRescued(typed)) {
                metrics.rescued(row, typed.get(Row.RESCUED));
            }
            byte[] value = typed == null ? null : encoder.value(typed);
            forwarder.send(new Destination(topic, Destination.hashOf(row.series()), key), value);
        }
    }
}
