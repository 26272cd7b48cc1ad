package weir.kafka.workarounds;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.Stores;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.kafka.TopicLayout;
import weir.kafka.TopicNames;
import weir.kafka.admin.ClientSettings;
import weir.testing.Configs;
import weir.testing.Rig;
import weir.testing.SharedBroker;

/**
 * A Streams application with weir's settings and clients, which gives each record of the topic "in" to a test. It has
 * the commit hook and one logged store, and commits only when asked to or when it closes.
 */
final class ProbeApplication implements AutoCloseable {
    static final String STORE = "state";

    final Map<Integer, Runnable> beforeCommit = new ConcurrentHashMap<>();
    final AtomicBoolean stateDiscarded = new AtomicBoolean();
    final TopicNames names;
    final Path folder;
    final StreamsClients clients;
    final SafeStreams streams;

    private final TopicPartition input;

    interface Step extends BiConsumer<ProcessorContext<Void, Void>, Record<byte[], byte[]>> {
        default void onTaskStart() {}
    }

    ProbeApplication(Rig rig, Function<Map<String, Object>, Consumer<byte[], byte[]>> consumer, Step step) {
        rig.variable("KAFKA_COMMIT_INTERVAL_MS", "500000").variable("KAFKA_PRODUCER_TRANSACTION_TIMEOUT_MS", "600000");
        ClientSettings settings =
                new ClientSettings(ConfigFile.load(rig.config(Configs.SUMS), rig.environment("probe"), Purpose.SERVE));
        names = new TopicNames(rig.id(), "probe");
        input = new TopicPartition(rig.name("in"), 0);
        folder = settings.stateFolder().resolve(names.application());
        Topology topology = new Topology()
                .addSource("source", input.topic())
                .addProcessor("step", () -> new Stepper(step), "source")
                .addStateStore(CommitHook.builder(beforeCommit), "step")
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                Stores.persistentKeyValueStore(STORE), Serdes.String(), Serdes.String()),
                        "step");
        StreamsConfig config = settings.streams(new TopicLayout(names, Map.of(), Map.of(), "", 1, 1, false, "", 0, 0));
        clients = new StreamsClients(consumer, topics -> Duration.ofDays(1).toMillis());
        streams = new SafeStreams(topology, config, clients, () -> stateDiscarded.set(true));
        rig.closing(this);
    }

    /** -1 before the first commit. */
    long committed() {
        OffsetAndMetadata offset = SharedBroker.await(SharedBroker.admin()
                        .listConsumerGroupOffsets(names.application())
                        .partitionsToOffsetAndMetadata())
                .get(input);
        return offset == null ? -1 : offset.offset();
    }

    @Override
    public void close() {
        streams.close(Rig.PATIENCE);
    }

    private static final class Stepper extends ContextualProcessor<byte[], byte[], Void, Void> {
        private final Step step;

        Stepper(Step step) {
            this.step = step;
        }

        @Override
        public void init(ProcessorContext<Void, Void> context) {
            super.init(context);
            step.onTaskStart();
        }

        @Override
        public void process(Record<byte[], byte[]> record) {
            step.accept(context(), record);
        }
    }
}
