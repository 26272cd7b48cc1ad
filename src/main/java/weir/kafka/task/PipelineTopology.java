package weir.kafka.task;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;
import weir.kafka.TopicLayout;
import weir.kafka.TopicNames;
import weir.kafka.admin.TopicSpec;
import weir.kafka.input.Activity;
import weir.kafka.input.InputProgress;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.repartition.Destination;
import weir.kafka.workarounds.CommitHook;
import weir.plan.Pipeline;
import weir.row.RowEncoder;

/**
 * One pipeline as a Streams topology: its input and its routed topic feed one processor, so that partition n of both
 * is one task with one store, and a reading that is already in its series' partition takes no detour.
 */
public final class PipelineTopology {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final String PROCESSOR = "series";

    /** @param progress by partition */
    public record Parts(
            Pipeline pipeline,
            RowEncoder encoder,
            TopicLayout layout,
            PipelineMetrics metrics,
            HeapShares heap,
            Activity activity,
            IntFunction<InputProgress> progress) {}

    private PipelineTopology() {}

    // StreamPartitioner has deprecated its one abstract method.
    @SuppressWarnings("removal")
    public static Topology of(Parts parts) {
        Map<Integer, Runnable> beforeCommit = new ConcurrentHashMap<>();
        boolean rollsUp = parts.pipeline.settings().input().pipeline() != null;
        Topology topology = new Topology()
                // Streams would drop a record without a timestamp.
                .addSource(
                        rollsUp ? AutoOffsetReset.earliest() : null,
                        (record, partitionTime) -> Math.max(0, record.timestamp()),
                        "input",
                        parts.layout.inputs().toArray(String[]::new))
                // A task takes the record with the lowest time first, and routed readings have waited once already.
                // A source with a reset of its own also makes the consumer report offsets that are out of range.
                .addSource(
                        AutoOffsetReset.earliest(),
                        (record, partitionTime) -> 0,
                        "routed",
                        parts.layout.ownSources().toArray(String[]::new))
                .addProcessor(PROCESSOR, () -> new TaskProcessor(parts, beforeCommit), "input", "routed")
                .addStateStore(CommitHook.builder(beforeCommit), PROCESSOR)
                .addStateStore(store(TopicNames.STATE_STORE), PROCESSOR)
                .<Destination, byte[]>addSink(
                        "output",
                        (destination, value, context) -> destination.topic(),
                        (topic, destination) -> destination.key(),
                        new ByteArraySerializer(),
                        (topic, destination, value, partitions) -> Optional.of(Set.of(destination.hash() % partitions)),
                        PROCESSOR);
        return parts.pipeline.settings().archive() == null
                ? topology
                : topology.addStateStore(store(TopicNames.ARCHIVE_STORE), PROCESSOR);
    }

    private static StoreBuilder<KeyValueStore<Bytes, byte[]>> store(String name) {
        return Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), Serdes.Bytes(), Serdes.ByteArray())
                .withLoggingEnabled(TopicSpec.CHANGELOG);
    }

    /** What is on the heap goes when the task closes: whoever runs it next starts from what was committed. */
    private static final class TaskProcessor
            implements Processor<byte @Nullable [], byte @Nullable [], Destination, byte @Nullable []> {
        private final Parts parts;
        private final Map<Integer, Runnable> beforeCommit;
        private @Nullable Task task;
        private int partition;

        TaskProcessor(Parts parts, Map<Integer, Runnable> beforeCommit) {
            this.parts = parts;
            this.beforeCommit = beforeCommit;
        }

        @Override
        public void init(ProcessorContext<Destination, byte @Nullable []> context) {
            partition = context.taskId().partition();
            Task started = new Task(context, parts);
            task = started;
            parts.heap.join();
            beforeCommit.put(partition, started::save);
            context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, started::tick);
        }

        @Override
        public void process(Record<byte @Nullable [], byte @Nullable []> record) {
            Objects.requireNonNull(task).process(record);
        }

        @Override
        public void close() {
            if (task != null) {
                if (!task.hasUnsavedChanges()) {
                    beforeCommit.remove(partition);
                }
                task.stop();
                task = null;
                parts.heap.leave();
                parts.metrics.closed(partition);
            }
        }
    }
}
