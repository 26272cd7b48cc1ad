package weir.kafka.backfill;

import java.security.SecureRandom;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregates;
import weir.backfill.BackfillCommands;
import weir.backfill.BackfillReport;
import weir.backfill.BackfillReport.Stage;
import weir.backfill.MoveCheck;
import weir.backfill.Recomputation;
import weir.config.ServiceSettings;
import weir.format.decode.Decoders;
import weir.format.decode.SchemaSource;
import weir.kafka.Failed;
import weir.kafka.Failures;
import weir.kafka.Lifetime;
import weir.kafka.TopicNames;
import weir.kafka.Waiting;
import weir.kafka.admin.Cluster;
import weir.kafka.admin.StateCompatibility;
import weir.kafka.admin.TopicProvisioner;
import weir.kafka.input.TableWatch;
import weir.kafka.task.BackfillReports;
import weir.kafka.task.LossNotices;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.registry.PatientSchemas;
import weir.store.Store;
import weir.time.Interval;
import weir.value.SeriesKey;
import weir.value.UserError;

/** A backfill's dealings with the cluster: it reads the input there, and has the live service install the results. */
public final class Backfill implements AutoCloseable {
    private static final long BEGIN_PATIENCE_MILLIS = 60_000;
    private static final long POLL_MILLIS = 200;

    public interface ProgressListener {
        void show(String doing, long done, long total);
    }

    private final ServiceSettings service;
    private final PipelineSettings settings;
    private final Interval range;
    private final ProgressListener progress;
    private final Cluster cluster;
    private final TopicNames names;
    private final BackfillCommands commands = new BackfillCommands(new SecureRandom().nextLong() | 1);
    private @Nullable BackfillSender sender;
    private @Nullable BackfillReports reports;
    private Map<TopicPartition, Long> ends = Map.of();
    private int partitions;
    private boolean allSeries;
    private boolean fromTopic;

    public Backfill(ServiceSettings service, PipelineSettings settings, Interval range, ProgressListener progress) {
        this.service = service;
        this.settings = settings;
        this.range = range;
        this.progress = progress;
        cluster = Cluster.connect(service);
        names = new TopicNames(service.applicationId(), settings.name());
    }

    /** With its tables as they are now. */
    public Pipeline pipeline() {
        SchemaSource schemas = PatientSchemas.of(service.registry(), note -> progress.show(note, 0, 0));
        return translatingErrors(() -> {
            try (TableWatch watch = TableWatch.start(settings, cluster.clients(), new Lifetime())) {
                return new Pipeline(
                        settings,
                        service.pipelines(),
                        Aggregates.LARGEST_ROW,
                        watch.tables(),
                        Decoders.of(settings.input(), schemas));
            }
        });
    }

    /** Waits for its turn, and has every partition note the readings that come from then on. Must come before the input is read. */
    public void begin(Pipeline pipeline) {
        translatingErrors(() -> {
            partitions = seriesPartitions();
            ServiceSettings alone = service.withPipelines(List.of(settings));
            new StateCompatibility(alone, cluster).check();
            BackfillSender opened = new BackfillSender(cluster.clients(), names, partitions, commands);
            sender = opened;
            reports = new BackfillReports(cluster.clients(), names, commands.id());
            // Of two that start together, the one that the coordinator takes is the only one to ask the others.
            claim(opened, 1, pipeline);
            claim(opened, partitions, pipeline);
            return ends = cluster.offsets(inputs(), OffsetSpec.latest());
        });
    }

    /** @throws UserError if the input no longer covers the range */
    public void readTopic(Pipeline pipeline, Recomputation into, Store scratch) {
        translatingErrors(() -> {
            List<TopicPartition> inputs = inputs();
            refuseCompacted();
            ends = ends.isEmpty() ? cluster.offsets(inputs, OffsetSpec.latest()) : ends;
            TopicHistory history =
                    new TopicHistory(pipeline, range, cluster.offsets(ends.keySet(), OffsetSpec.earliest()), ends);
            LossNotices.requireNoneAfter(new StateCompatibility(service, cluster).stored(), names, history.needed());
            into.includeDependents(scratch);
            try (KafkaConsumer<byte[], byte[]> consumer = cluster.clients().consumerOfEveryRecord()) {
                history.read(consumer, into, count -> progress.show("reading messages", count, history.size()));
            }
            into.startAtFirstReading();
            fromTopic = true;
            allSeries = history.isWhole();
            if (allSeries) {
                into.includeAllSeries();
            }
            return allSeries;
        });
    }

    /**
     * Returns, once their rows are sent, how many series the service has installed.
     *
     * @throws UserError if a record would count under two keys
     */
    public long install(Recomputation results) {
        return translatingErrors(() -> {
            BackfillSender opened = Objects.requireNonNull(sender);
            long[] series = {0};
            List<MoveCheck.StagedStretch> stretches = results.stretchesToCheck();
            Set<SeriesKey> replaced = new HashSet<>();
            results.export(part -> {
                series[0] += part.number() == 0 ? 1 : 0;
                if (!stretches.isEmpty()) {
                    replaced.add(part.series());
                }
                opened.send(part);
                progress.show("sending series", series[0], 0);
            });
            // Parts are only stored aside, but pins take effect at once.
            await(new MoveCheck(stretches, replaced, opened::partitionOf, opened::ask));
            results.pins().forEach(opened::send);
            Map<BackfillCommands.Source, Long> readUntil = new HashMap<>();
            ends.forEach(
                    (input, end) -> readUntil.put(new BackfillCommands.Source(input.topic(), input.partition()), end));
            opened.propose(new BackfillCommands.Proposal(readUntil, results.range(), allSeries, !fromTopic));
            while (true) {
                Collection<BackfillReport> answers = answers();
                long installed =
                        answers.stream().mapToLong(BackfillReport::series).sum();
                if (count(answers, Stage.DONE) == partitions) {
                    return installed;
                }
                progress.show("the service is installing series", installed, series[0]);
                Cluster.pause(POLL_MILLIS);
            }
        });
    }

    private void await(MoveCheck check) {
        while (!check.isDone()) {
            progress.show("checking for records that change their key", 0, 0);
            Cluster.pause(POLL_MILLIS);
            check.accept(answers());
        }
    }

    /** Begins on the first so many partitions. It waits for as long as another backfill runs there. */
    private void claim(BackfillSender opened, int first, Pipeline pipeline) {
        long began = System.currentTimeMillis();
        for (long askedAt = 0; ; Cluster.pause(POLL_MILLIS)) {
            Collection<BackfillReport> answers = answers();
            long now = System.currentTimeMillis();
            boolean busy = count(answers, Stage.BUSY) > 0;
            if (count(answers, Stage.BEGUN) >= first) {
                return;
            }
            if (askedAt == 0 || (busy && now - askedAt > BackfillCommands.ALIVE_EVERY_MILLIS)) {
                opened.begin(first, pipeline, range);
                askedAt = now;
            }
            if (answers.size() < first && now - began > BEGIN_PATIENCE_MILLIS) {
                throw new Failed("the pipeline " + settings.name() + " does not answer, and nothing was changed."
                        + " The service installs a backfill, so weir serve must be running");
            }
            progress.show(busy ? "waiting for another backfill to end" : "waiting for the service", 0, 0);
        }
    }

    private static long count(Collection<BackfillReport> answers, Stage stage) {
        return answers.stream().filter(answer -> answer.stage() == stage).count();
    }

    private Collection<BackfillReport> answers() {
        Collection<BackfillReport> answers = Objects.requireNonNull(reports).read();
        if (count(answers, Stage.OTHER_CONFIG) > 0) {
            throw new UserError("the service runs " + settings.name()
                    + " with settings that give other figures than this config; deploy the config first");
        }
        if (count(answers, Stage.DROPPED) > 0) {
            throw new Failed("the service has given up this backfill of " + settings.name()
                    + ": it heard nothing from it for too long, or found meanwhile that input is lost."
                    + " Nothing was changed; run it again");
        }
        return answers;
    }

    private int seriesPartitions() {
        Optional<TopicDescription> routed = cluster.find(names.routed());
        if (routed.isEmpty()) {
            throw new Failed("the pipeline " + settings.name()
                    + " has never run in this cluster. The service installs a backfill, so start weir serve first");
        }
        return routed.get().partitions().size();
    }

    private List<TopicPartition> inputs() {
        return Cluster.partitionsOf(
                new TopicProvisioner(service, cluster).inputsOf(settings).values());
    }

    /** Compaction leaves no trace of what it took. Records with spans are exempt, as they are meant to replace each other. */
    private void refuseCompacted() {
        for (String topic : settings.input().topics()) {
            if (!settings.input().hasSpans()
                    && cluster.settings(List.of(topic), TopicConfig.CLEANUP_POLICY_CONFIG)
                            .getOrDefault(topic, "")
                            .contains(TopicConfig.CLEANUP_POLICY_COMPACT)) {
                throw new UserError(
                        "the topic " + topic + " is compacted, so it no longer covers the range; backfill from files");
            }
        }
    }

    private <T> T translatingErrors(Supplier<T> work) {
        try {
            return work.get();
        } catch (KafkaException | Waiting e) {
            throw new Failed(Failures.describe(e, service));
        }
    }

    @Override
    public void close() {
        if (sender != null) {
            sender.close();
        }
        if (reports != null) {
            reports.close();
        }
        cluster.close();
    }
}
