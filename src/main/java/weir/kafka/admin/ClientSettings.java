package weir.kafka.admin;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.LogAndFailProcessingExceptionHandler;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregates;
import weir.config.ServiceSettings;
import weir.kafka.TopicLayout;
import weir.kafka.TopicNames;
import weir.kafka.store.SharedRocksDb;
import weir.kafka.workarounds.BoundedConsumer;
import weir.kafka.workarounds.SafeStreams;
import weir.value.UserError;

/** The properties of every Kafka client: weir's defaults, then the user's, then the few that weir depends on. */
public final class ClientSettings {
    private static final Map<String, Object> STREAMS_DEFAULTS = Map.ofEntries(
            // A task that is caught up asks for commits sooner.
            Map.entry(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 2000),
            Map.entry(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true),
            Map.entry(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false),
            // There are no global stores, but without these Streams and its assignor warn at each start.
            Map.entry("processing.exception.handler.global.enabled", true),
            Map.entry("main.consumer.processing.exception.handler.global.enabled", true),
            // These are bundles. A task that has other work must not let the heap fill up with its input.
            Map.entry("buffered.records.per.partition", 20),
            Map.entry(JmxReporter.EXCLUDE_CONFIG, SafeStreams.HIDDEN_FROM_JMX),
            Map.entry(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5000),
            Map.entry(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100),
            Map.entry(ConsumerConfig.RECEIVE_BUFFER_CONFIG, 1 << 20),
            // How long a killed instance holds on to its partitions.
            Map.entry(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000),
            Map.entry(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1000),
            Map.entry(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 30_000),
            Map.entry(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4"),
            Map.entry(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10));

    private static final Map<String, Object> STREAMS_FIXED = Map.ofEntries(
            Map.entry(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class),
            Map.entry(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class),
            // To go on after a fault would drop a whole bundle of messages.
            Map.entry(
                    StreamsConfig.PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG,
                    LogAndFailProcessingExceptionHandler.class),
            Map.entry(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2),
            // The other protocol makes its own consumers.
            Map.entry(StreamsConfig.GROUP_PROTOCOL_CONFIG, "classic"),
            // Order across topics means nothing here, so waiting for an empty one would gain nothing.
            Map.entry(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, -1),
            // Only the commit hook is cached.
            Map.entry(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 1 << 20),
            Map.entry(StreamsConfig.DEFAULT_INTERACTIVE_QUERY_ISOLATION_LEVEL_CONFIG, "READ_COMMITTED"),
            Map.entry(
                    StreamsConfig.producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG), 2 * Aggregates.LARGEST_ROW));

    private final ServiceSettings service;
    private volatile @Nullable String address;
    private @Nullable AbstractConfig resolved;

    public ClientSettings(ServiceSettings service) {
        this.service = service;
    }

    public void advertise(String hostAndPort) {
        address = hostAndPort;
    }

    /** Where other instances reach this one; null if it has no API. */
    public @Nullable String address() {
        return address;
    }

    /** @throws UserError if Kafka refuses a property */
    public StreamsConfig streams(TopicLayout layout) {
        Map<String, Object> properties = new HashMap<>(STREAMS_DEFAULTS);
        int cores = Runtime.getRuntime().availableProcessors();
        int pipelines = service.pipelines().size();
        int share = (cores + pipelines - 1) / pipelines;
        properties.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, Math.min(layout.tasks(), share));
        properties.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, SharedRocksDb.class);
        properties.put(StreamsConfig.STATE_DIR_CONFIG, stateFolder().toString());
        properties.putAll(service.kafka());
        // Streams checks the commit interval only against the prefixed name.
        String timeout = ProducerConfig.TRANSACTION_TIMEOUT_CONFIG;
        properties.putIfAbsent(StreamsConfig.producerPrefix(timeout), properties.get(timeout));
        // Streams sets read_committed, but lets a setting for one kind of consumer undo that.
        properties.keySet().removeIf(name -> name.endsWith(ConsumerConfig.ISOLATION_LEVEL_CONFIG));
        properties.putAll(STREAMS_FIXED);
        if (address != null) {
            properties.put(StreamsConfig.APPLICATION_SERVER_CONFIG, address);
        }
        TopicNames names = layout.names();
        properties.put(StreamsConfig.APPLICATION_ID_CONFIG, names.application());
        properties.computeIfPresent(StreamsConfig.CLIENT_ID_CONFIG, (name, id) -> id + "-" + names.pipeline());
        return new StreamsConfig(properties);
    }

    public Path stateFolder() {
        String chosen = service.kafka().get(StreamsConfig.STATE_DIR_CONFIG);
        if (chosen != null) {
            return Path.of(chosen.strip());
        }
        // Streams' own default is the temporary folder, whose cleaners delete a store's older files from under it.
        Path home = Path.of(System.getProperty("user.home"));
        return home.isAbsolute() && Files.isWritable(home)
                ? home.resolve(".local/state/weir")
                : Path.of(System.getProperty("java.io.tmpdir"), "kafka-streams");
    }

    public Map<String, Object> admin() {
        Map<String, Object> properties = new HashMap<>();
        properties.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 10_000);
        properties.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000);
        properties.putAll(own(StreamsConfig.ADMIN_CLIENT_PREFIX));
        return properties;
    }

    /** For a consumer outside any group that reads committed records from where it is told to. */
    public KafkaConsumer<byte[], byte[]> consumer() {
        return consumer("earliest");
    }

    /** One that fails where retention has overtaken it, and does not skip what is gone. */
    public KafkaConsumer<byte[], byte[]> consumerOfEveryRecord() {
        return consumer("none");
    }

    private KafkaConsumer<byte[], byte[]> consumer(String offsetReset) {
        Map<String, Object> properties = own(StreamsConfig.CONSUMER_PREFIX);
        properties.keySet().removeAll(List.of(ConsumerConfig.GROUP_ID_CONFIG, ConsumerConfig.GROUP_INSTANCE_ID_CONFIG));
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, offsetReset);
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        properties.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
        return new BoundedConsumer(properties);
    }

    public KafkaProducer<byte[], byte[]> producer() {
        return new KafkaProducer<>(
                own(StreamsConfig.PRODUCER_PREFIX), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** How many copies the user wants of each topic that weir creates. */
    Optional<Short> replicationFactor() {
        String name = StreamsConfig.REPLICATION_FACTOR_CONFIG;
        try {
            return Optional.ofNullable(
                    (Short) ConfigDef.parseType(name, resolved().originals().get(name), ConfigDef.Type.SHORT));
        } catch (ConfigException e) {
            throw new UserError("kafka." + name + ": it must be a number of replicas, such as 3");
        }
    }

    /** The user's {@code topic.*} settings, without that prefix. */
    Map<String, String> topicSettings() {
        Map<String, String> settings = new HashMap<>();
        resolved()
                .originalsWithPrefix(StreamsConfig.TOPIC_PREFIX)
                .forEach((name, value) -> settings.put(name, value.toString()));
        return settings;
    }

    /** The user's properties, with what config providers hold filled in. */
    private synchronized AbstractConfig resolved() {
        if (resolved == null) {
            resolved = new AbstractConfig(new ConfigDef(), service.kafka(), false);
        }
        return resolved;
    }

    private Map<String, Object> own(String prefix) {
        Map<String, Object> properties = new HashMap<>(service.kafka());
        properties.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
        service.kafka().forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                properties.put(name.substring(prefix.length()), value);
            }
        });
        return properties;
    }
}
