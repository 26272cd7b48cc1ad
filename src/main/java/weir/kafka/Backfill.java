package weir.kafka;

import java.security.SecureRandom;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregates;
import weir.codec.Encoder;
import weir.config.ServiceSettings;
import weir.pipeline.BackfillCommands;
import weir.pipeline.BackfillReport;
import weir.pipeline.BackfillReport.Stage;
import weir.pipeline.Pipeline;
import weir.pipeline.PipelineSettings;
import weir.pipeline.Recomputation;
import weir.value.Interval;
import weir.value.Mistake;

/** A backfill's dealings with the cluster: it reads the input there, and has the live service install the results. */
public final class Backfill implements AutoCloseable {
    private static final long BEGIN_PATIENCE_MILLIS = 60_000;

    public interface Progress {
        void show(String doing, long done, long total);
    }

    private final ServiceSettings service;
    private final PipelineSettings settings;
    private final Interval range;
    private final Progress progress;
    private final ClientSettings clients;
    private final Cluster cluster;
    private final TopicNames names;
    private final BackfillCommands commands = new BackfillCommands(new SecureRandom().nextLong() | 1);
    private final AtomicReference<@Nullable Exception> sendFailure = new AtomicReference<>();
    private Map<TopicPartition, Long> ends = Map.of();
    private boolean allSeries;
    private boolean fromTopic;

    public Backfill(ServiceSettings service, PipelineSettings settings, Interval range, Progress progress) {
        this.service = service;
        this.settings = settings;
        this.range = range;
        this.progress = progress;
        clients = new ClientSettings(service);
        cluster = Cluster.connect(clients, service);
        names = new TopicNames(service.applicationId(), settings.name());
    }

    /** With the catalog as it is now. */
    public Pipeline pipeline() {
        return explained(() -> {
            try (CatalogWatch watch = CatalogWatch.start(settings, clients)) {
                return new Pipeline(settings, service.pipelines(), Aggregates.LARGEST_ROW, watch.catalog());
            }
        });
    }

    /** Has every partition note the readings that come from now on. Must come before the input is read. */
    public void begin(Pipeline pipeline) {
        explained(() -> {
            int partitions = seriesPartitions();
            new Meanings(
                            new ServiceSettings(
                                    service.kafka(), service.http(), service.deadLetters(), List.of(settings)),
                            cluster,
                            clients)
                    .check();
            try (Producer<byte[], byte[]> producer = clients.producer()) {
                tellAll(producer, partitions, commands.begin(Routed.BACKFILL.start(), pipeline, range));
            }
            await(Stage.BEGUN, partitions, 0);
            return ends = cluster.offsets(inputs(), OffsetSpec.latest());
        });
    }

    /** @throws Mistake if the input no longer covers the range */
    public void readTopic(Pipeline pipeline, Recomputation into) {
        explained(() -> {
            List<TopicPartition> inputs = inputs();
            refuseCompacted();
            ends = ends.isEmpty() ? cluster.offsets(inputs, OffsetSpec.latest()) : ends;
            TopicHistory history =
                    new TopicHistory(pipeline, range, cluster.offsets(ends.keySet(), OffsetSpec.earliest()), ends);
            try (KafkaConsumer<byte[], byte[]> consumer = clients.consumerOfEveryRecord()) {
                history.read(consumer, into, count -> progress.show("reading messages", count, history.size()));
            }
            into.startAtFirstReading();
            fromTopic = true;
            return allSeries = history.isWhole();
        });
    }

    /** Returns, once their rows are sent, how many series the service has installed. */
    public long install(Recomputation results) {
        return explained(() -> {
            int partitions = seriesPartitions();
            long[] series = {0};
            try (Producer<byte[], byte[]> producer = clients.producer()) {
                results.export(part -> {
                    series[0] += part.number() == 0 ? 1 : 0;
                    send(
                            producer,
                            Address.hashOf(part.series()) % partitions,
                            commands.part(Routed.BACKFILL.start(), part));
                    progress.show("sending series", series[0], 0);
                });
                flush(producer);
                Map<BackfillCommands.Source, Long> readUntil = new HashMap<>();
                ends.forEach((input, end) ->
                        readUntil.put(new BackfillCommands.Source(input.topic(), input.partition()), end));
                BackfillCommands.Ending ending =
                        new BackfillCommands.Ending(readUntil, results.range(), allSeries, !fromTopic);
                tellAll(producer, partitions, commands.end(Routed.BACKFILL.start(), ending));
            }
            return await(Stage.DONE, partitions, series[0]);
        });
    }

    private long await(Stage stage, int partitions, long series) {
        long began = System.currentTimeMillis();
        try (BackfillReports reports = new BackfillReports(clients, names, commands.id())) {
            while (true) {
                Collection<BackfillReport> answers = reports.read();
                answers.forEach(this::checkAnswer);
                long installed =
                        answers.stream().mapToLong(BackfillReport::series).sum();
                if (answers.stream().filter(answer -> answer.stage() == stage).count() == partitions) {
                    return installed;
                }
                if (stage == Stage.BEGUN && System.currentTimeMillis() - began > BEGIN_PATIENCE_MILLIS) {
                    throw new Failed(
                            "the pipeline " + settings.name()
                                    + " does not answer, and nothing was changed. The service installs a backfill, so weir serve must be running");
                }
                progress.show(
                        stage == Stage.BEGUN ? "waiting for the service" : "the service is installing series",
                        installed,
                        series);
                Utils.sleep(200);
            }
        }
    }

    private void checkAnswer(BackfillReport answer) {
        if (answer.stage() == Stage.OTHER_CONFIG) {
            throw new Mistake("the service runs " + settings.name()
                    + " with settings that give other figures than this config; deploy the config first");
        }
        if (answer.stage() == Stage.DROPPED) {
            throw new Failed("another backfill of " + settings.name()
                    + " has taken the place of this one; run it again when that has ended");
        }
    }

    private int seriesPartitions() {
        TopicDescription routed = cluster.describe(List.of(names.routed())).get(names.routed());
        if (routed == null) {
            throw new Failed("the pipeline " + settings.name()
                    + " has never run in this cluster. The service installs a backfill, so start weir serve first");
        }
        return routed.partitions().size();
    }

    private List<TopicPartition> inputs() {
        return Cluster.partitionsOf(
                new Wirer(service, cluster).inputsOf(settings).values());
    }

    /** Compaction leaves no trace of what it took. Records with spans are meant to replace each other. */
    private void refuseCompacted() {
        for (String topic : settings.input().hasSpans()
                ? List.<String>of()
                : settings.input().topics()) {
            if (cluster.settings(List.of(topic), TopicConfig.CLEANUP_POLICY_CONFIG)
                    .getOrDefault(topic, "")
                    .contains(TopicConfig.CLEANUP_POLICY_COMPACT)) {
                throw new Mistake(
                        "the topic " + topic + " is compacted, so it no longer covers the range; backfill from files");
            }
        }
    }

    private void tellAll(Producer<byte[], byte[]> producer, int partitions, Encoder command) {
        IntStream.range(0, partitions).forEach(partition -> send(producer, partition, command));
        flush(producer);
    }

    private void send(Producer<byte[], byte[]> producer, int partition, Encoder command) {
        producer.send(
                new ProducerRecord<>(names.routed(), partition, null, command.toBytes()),
                (sent, failure) -> sendFailure.compareAndSet(null, failure));
    }

    private void flush(Producer<byte[], byte[]> producer) {
        producer.flush();
        if (sendFailure.get() != null) {
            throw new KafkaException(sendFailure.get());
        }
    }

    private <T> T explained(Supplier<T> work) {
        try {
            return work.get();
        } catch (KafkaException | Waiting e) {
            throw new Failed(Failures.describe(e, service));
        }
    }

    @Override
    public void close() {
        cluster.close();
    }
}
