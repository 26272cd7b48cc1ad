package weir.kafka.task;

import static weir.testing.Messages.utf8;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import weir.codec.Encoder;
import weir.config.ServiceSettings;
import weir.kafka.TopicLayout;
import weir.kafka.TopicNames;
import weir.kafka.admin.StateCompatibility;
import weir.kafka.input.Activity;
import weir.kafka.input.Discontinuity;
import weir.kafka.input.EndOffsets;
import weir.kafka.input.InputProgress;
import weir.kafka.input.Positions;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.repartition.Destination;
import weir.kafka.repartition.Routed;
import weir.kafka.store.StreamsStore;
import weir.kafka.workarounds.Bundle;
import weir.kafka.workarounds.CommitHook;
import weir.message.PinnedKeys;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.row.JsonEncoder;
import weir.row.RowFitter;
import weir.store.Store;
import weir.testing.Published;
import weir.time.Times;
import weir.value.Fields;
import weir.value.SeriesKey;

/**
 * The service's real tasks, two for each pipeline, over topics and stores on the heap. Nothing is read, and no time
 * passes, until a test says so. A place is a partition of a topic or of a store, such as {@code in/0}.
 */
public final class HeapCluster {
    public static final int PARTITIONS = 2;
    public static final String SETTINGS = new TopicNames("weir", "").settings();

    /** The value is null for a tombstone, and the key may be. */
    public record Item(byte[] key, byte[] value) {}

    private final Map<String, NavigableMap<Long, Item>> topics;
    private final Map<String, KeyValueStore<Bytes, byte[]>> stores = new TreeMap<>();
    private final List<Running> tasks = new ArrayList<>();
    private final Activity activity = new Activity();
    private long now;
    private long readBefore = -Times.NEVER;

    /** The tasks read every topic from its start, as if their offsets had been reset. */
    public HeapCluster(
            ServiceSettings config,
            long now,
            Map<String, NavigableMap<Long, Item>> topics,
            Map<String, List<Item>> stored) {
        this.now = now;
        this.topics = new TreeMap<>(topics);
        for (PipelineSettings pipeline : config.pipelines()) {
            for (int partition = 0; partition < PARTITIONS; partition++) {
                tasks.add(new Running(config, pipeline, partition, stored));
            }
        }
    }

    public static int partitionOf(SeriesKey series) {
        return Destination.hashOf(series) % PARTITIONS;
    }

    public static Fields meaningOf(PipelineSettings pipeline) {
        return StateCompatibility.of(pipeline);
    }

    public void storeMeaning(PipelineSettings pipeline) {
        append(
                SETTINGS + "/0",
                utf8(pipeline.name()),
                Encoder.versioned().value(meaningOf(pipeline)).toBytes());
    }

    public void append(String place, byte[] key, byte[] value) {
        NavigableMap<Long, Item> log = topic(place);
        log.put(log.isEmpty() ? 0 : log.lastKey() + 1, new Item(key, value));
    }

    /** Sends a step of a backfill to the first pipeline. */
    public void command(int partition, UnaryOperator<Encoder> command) {
        append(
                tasks.get(0).layout.names().routed() + "/" + partition,
                null,
                command.apply(Routed.BACKFILL.start()).toBytes());
    }

    /** Tells the first pipeline where a backfill has put a subject's records. */
    public void repin(SeriesKey subject, PinnedKeys pins) {
        append(
                tasks.get(0).layout.names().routed() + "/" + partitionOf(subject),
                null,
                pins.write(Routed.PINS.start().bytes(subject.bytes())).toBytes());
    }

    /** Each task reads at most that many messages from each of its places that match. */
    public void read(String pattern, int most) {
        tasks.forEach(task -> task.read(pattern, most));
    }

    /** Each task reads all of its places, the input in one bundle. Those messages are stamped with the clock. */
    public void readBundled() {
        tasks.forEach(Running::readBundle);
        read(".*", Integer.MAX_VALUE);
    }

    public List<PipelineMetrics> metrics() {
        return tasks.stream().map(task -> task.metrics).toList();
    }

    /** Moves the clock, and tells the tasks that they have read all input. */
    public void tick(long micros) {
        now += micros;
        readBefore = now;
        tickBehind(0);
    }

    /** Moves the clock, and tells the tasks nothing new about their input. */
    public void tickBehind(long micros) {
        now += micros;
        tasks.forEach(task -> task.run(() -> task.task.tick(now / Times.MILLISECOND)));
    }

    /** As if the tasks had found their readings spread over very many series. */
    public void defer() {
        tasks.forEach(task -> task.task.feeder().defer());
    }

    /** At its next tick, the first task finds that these offsets of its input were deleted unread. */
    public void lose(long from, long until) {
        tasks.get(0)
                .breaks
                .add(new Discontinuity(Discontinuity.Cause.DELETED, new TopicPartition("in", 0), from, until));
    }

    public long waiting() {
        return tasks.stream().mapToLong(task -> task.task.feeder().waiting()).sum();
    }

    /** Lets that long go by with everything read. */
    public void pass(long micros) {
        for (long end = now + micros; now < end; ) {
            read(".*", Integer.MAX_VALUE);
            tick(4 * Times.SECOND);
        }
    }

    /**
     * Lets that long go by as the service does, with samples of the ends and commits. Only those tasks run whose names, such as
     * {@code hours/0}, start with a match.
     */
    public void idle(long micros, String pattern) {
        List<Running> running = tasks.stream()
                .filter(task -> (task.layout.names().pipeline() + "/" + task.partition).matches("(" + pattern + ").*"))
                .toList();
        for (long end = now + micros; now < end; ) {
            now += Times.SECOND / 2;
            running.forEach(Running::sample);
            for (Running task : running) {
                task.read(".*", Integer.MAX_VALUE);
                task.run(() -> task.task.tick(now / Times.MILLISECOND));
                task.run(task.task::save);
            }
        }
    }

    /** The ends are sampled after that long, and no task runs. */
    public void sleep(long micros) {
        now += micros;
        tasks.forEach(Running::sample);
    }

    public Activity activity() {
        return activity;
    }

    /** The messages in all topics. */
    public long appended() {
        return topics.values().stream().mapToLong(Map::size).sum();
    }

    public Map<String, NavigableMap<Long, Item>> topics() {
        return topics;
    }

    public void commit() {
        tasks.forEach(task -> task.run(task.task::save));
    }

    public long now() {
        return now;
    }

    public NavigableMap<Long, Item> topic(String place) {
        return topics.computeIfAbsent(place, first -> new TreeMap<>());
    }

    /** Without what has been read from weir's own topics, but for the last message, which keeps the next offset. */
    public Map<String, NavigableMap<Long, Item>> purgedTopics() {
        Map<String, NavigableMap<Long, Item>> purged = new TreeMap<>(topics);
        tasks.forEach(task -> task.positions.forEach((place, last) -> {
            if (place.startsWith("weir-")) {
                purged.put(place, topic(place).tailMap(last, true));
            }
        }));
        return purged;
    }

    public Map<String, List<Item>> stored() {
        Map<String, List<Item>> stored = new TreeMap<>();
        stores.forEach((place, store) -> {
            List<Item> items = stored.computeIfAbsent(place, first -> new ArrayList<>());
            try (KeyValueIterator<Bytes, byte[]> all = store.all()) {
                all.forEachRemaining(entry -> items.add(new Item(entry.key.get(), entry.value)));
            }
        });
        return stored;
    }

    public Store store(String place) {
        return new StreamsStore(stores.get(place));
    }

    static KeyValueStore<Bytes, byte[]> addStore(MockProcessorContext<?, ?> context, String name) {
        KeyValueStore<Bytes, byte[]> store = Stores.keyValueStoreBuilder(
                        Stores.inMemoryKeyValueStore(name), Serdes.Bytes(), Serdes.ByteArray())
                .withLoggingDisabled()
                .build();
        store.init(context.getStateStoreContext(), store);
        context.addStateStore(store);
        return store;
    }

    /** The messages of all of the topic's partitions. */
    public List<Item> messages(String topic) {
        return IntStream.range(0, PARTITIONS)
                .mapToObj(partition -> topic(topic + "/" + partition).values())
                .flatMap(Collection::stream)
                .toList();
    }

    /** Fails unless the revisions rise. */
    public List<Fields> lastRows() {
        return Published.lastRows(messages("out").stream()
                .map(item -> new Published(0, text(item.key()), text(item.value()), Map.of()))
                .toList());
    }

    public static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
    }

    private final class Running {
        private final MockProcessorContext<Destination, byte[]> context;
        private final int partition;
        private final TopicLayout layout;
        private final Task task;
        private final PipelineMetrics metrics;
        private final Map<String, Long> positions = new HashMap<>();
        private final List<Discontinuity> breaks = new ArrayList<>();

        /** The inputs of the pipelines below it, and its own. */
        private final List<String> chain;

        /** The newest first. */
        private final List<EndOffsets.Snapshot> samples = new ArrayList<>();

        Running(ServiceSettings config, PipelineSettings pipeline, int partition, Map<String, List<Item>> stored) {
            this.partition = partition;
            metrics = new PipelineMetrics(pipeline.name());
            Properties properties = new Properties();
            properties.put("processing.exception.handler.global.enabled", true);
            context = new MockProcessorContext<>(properties, new TaskId(0, partition), null);
            context.setCurrentSystemTimeMs(now / Times.MILLISECOND);
            addStore(context, CommitHook.NAME);
            for (String name : List.of(TopicNames.STATE_STORE, TopicNames.ARCHIVE_STORE)) {
                String place = pipeline.name() + "-" + name + "/" + partition;
                KeyValueStore<Bytes, byte[]> store = addStore(context, name);
                stored.getOrDefault(place, List.of()).forEach(item -> store.put(Bytes.wrap(item.key), item.value));
                stores.put(place, store);
            }
            TopicNames names = new TopicNames("weir", pipeline.name());
            String below = pipeline.input().pipeline();
            String input = below == null ? "in" : new TopicNames("weir", below).rows();
            chain = config.chainTo(pipeline).stream()
                    .map(level -> level.input().pipeline())
                    .map(under -> under == null ? "in" : new TopicNames("weir", under).rows())
                    .toList();
            boolean feeds = config.pipelines().stream()
                    .anyMatch(other -> pipeline.name().equals(other.input().pipeline()));
            Map<String, Uuid> ids = Map.of(input, new Uuid(1, 1), names.routed(), new Uuid(2, 2));
            int bytes = RowFitter.DEFAULT_MESSAGE_BYTES;
            layout = new TopicLayout(
                    names,
                    Map.of(input, PARTITIONS),
                    ids,
                    "origin",
                    PARTITIONS,
                    PARTITIONS,
                    feeds,
                    "dead",
                    bytes,
                    bytes);
            task = new Task(
                    context,
                    new PipelineTopology.Parts(
                            new Pipeline(
                                    feeds
                                            ? pipeline
                                            : pipeline.withTopics(
                                                    pipeline.input().topics(), "out"),
                                    config.pipelines()),
                            new JsonEncoder(),
                            layout,
                            metrics,
                            new HeapShares(),
                            activity,
                            any -> input()));
        }

        private InputProgress input() {
            return new UnbrokenInput() {
                @Override
                public long readBefore(Positions known) {
                    return samples.isEmpty()
                            ? readBefore
                            : Math.max(readBefore, samples.get(0).time());
                }

                @Override
                public List<EndOffsets.Snapshot> reached() {
                    return samples;
                }

                @Override
                public List<Discontinuity> follow(Positions known) {
                    List<Discontinuity> found = List.copyOf(breaks);
                    breaks.clear();
                    return found;
                }
            };
        }

        void sample() {
            long digest = digestOf(chain);
            long below = digestOf(chain.subList(0, chain.size() - 1));
            boolean standsStill = !samples.isEmpty() && samples.get(0).digest() == digest;
            samples.add(0, new EndOffsets.Snapshot(now, Map.of(), digest, below, standsStill));
        }

        private long digestOf(List<String> names) {
            return names.stream().map(name -> messages(name).size()).toList().hashCode();
        }

        void read(String pattern, int most) {
            for (String topic : List.of(layout.inputs().get(0), layout.names().routed())) {
                String place = topic + "/" + partition;
                for (int left = place.matches(pattern) ? most : 0; left > 0; left--) {
                    Map.Entry<Long, Item> next = topic(place).higherEntry(positions.getOrDefault(place, -1L));
                    if (next == null) {
                        break;
                    }
                    positions.put(place, next.getKey());
                    context.setRecordMetadata(topic, partition, next.getKey());
                    run(() -> task.process(new Record<>(next.getValue().key, next.getValue().value, 0)));
                }
            }
        }

        void readBundle() {
            String topic = layout.inputs().get(0);
            String place = topic + "/" + partition;
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            topic(place).tailMap(positions.getOrDefault(place, -1L), false).forEach((offset, item) -> {
                records.add(new ConsumerRecord<>(
                        topic,
                        partition,
                        offset,
                        now / Times.MILLISECOND - offset % 7 * 1000,
                        TimestampType.CREATE_TIME,
                        0,
                        0,
                        item.key,
                        item.value,
                        new RecordHeaders(),
                        Optional.empty()));
                positions.put(place, offset);
            });
            if (!records.isEmpty()) {
                context.setRecordMetadata(topic, partition, records.get(0).offset());
                run(() -> task.process(new Record<>(null, null, 0, new RecordHeaders(List.of(new Bundle(records))))));
            }
        }

        void run(Runnable step) {
            context.setCurrentSystemTimeMs(now / Times.MILLISECOND);
            step.run();
            context.forwarded().forEach(sent -> {
                Destination to = sent.record().key();
                append(
                        to.topic() + "/" + to.hash() % PARTITIONS,
                        to.key(),
                        sent.record().value());
            });
            context.resetForwards();
        }
    }
}
