package weir.kafka.runtime;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsMetadata;
import weir.backfill.LossReport;
import weir.codec.UnreadableState;
import weir.engine.state.Clocks;
import weir.kafka.TopicNames;
import weir.kafka.repartition.Destination;
import weir.kafka.store.CommittedStore;
import weir.kafka.store.Heartbeat;
import weir.plan.Pipeline;
import weir.query.AnswerPart;
import weir.query.PartitionView;
import weir.query.Question;
import weir.query.Unavailable;
import weir.query.archive.ArchiveReader;
import weir.store.Store;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.value.Value;

/** The partitions of one running pipeline: which instance has each, and a safe way to read those that are here. */
public record Partitions(StreamsApplication application, int levelsBelow) {
    /** How long a reader waits for a task's next commit. */
    private static final long PATIENCE = 2 * Times.SECOND;

    /** A task that is caught up and has not committed for this long is idle. A reader waits as long again for it to commit. */
    private static final long FRESH = Times.SECOND;

    /** @param asOf the earliest {@link Question#asOf} of the partitions that were read */
    public record Found<T>(T value, long asOf) {}

    /** Lets whoever reads a partition share the processor, and give up. Both methods may throw {@link Unavailable}. */
    public interface Pacer {
        /** Called before each read of a store. */
        void step();

        /** Waits a few milliseconds for something to be committed. */
        void rest();
    }

    /** Of those that hold series. */
    public int count() {
        return application.layout().seriesPartitions();
    }

    public int of(SeriesKey series) {
        return Destination.hashOf(series) % count();
    }

    /** The same on all instances of this pipeline, and on none of another service, of another cluster or from before a reset. */
    public String origin() {
        return application.layout().origin();
    }

    public boolean isHere(int partition) {
        return application.runOf(partition) != null;
    }

    /** By partition, the {@code host:port} of the instance that had it after the last rebalance. Empty before the first. */
    public Map<Integer, String> owners() {
        Map<Integer, String> owners = new HashMap<>();
        for (StreamsMetadata instance : instances()) {
            for (TopicPartition partition : instance.topicPartitions()) {
                if (partition.topic().equals(application.layout().names().routed())) {
                    owners.put(partition.partition(), addressOf(instance));
                }
            }
        }
        return owners;
    }

    /** The {@code host:port} of every instance, this one included. */
    public List<String> addresses() {
        return instances().stream().map(Partitions::addressOf).toList();
    }

    private Collection<StreamsMetadata> instances() {
        try {
            return List.copyOf(application.streams().metadataForAllStreamsClients());
        } catch (KafkaException | IllegalStateException e) {
            return List.of();
        }
    }

    private static String addressOf(StreamsMetadata instance) {
        return (instance.host().contains(":") ? "[" + instance.host() + "]" : instance.host()) + ":" + instance.port();
    }

    /** @throws Unavailable unless the partition is here, and stays here, with stores that are whole and current */
    public <T extends AnswerPart<T>> Found<T> read(int partition, Pacer pacer, Question<T> question) {
        Long run = application.runOf(partition);
        if (run == null) {
            throw CommittedStore.moving(partition);
        }
        try {
            Local shard = new Local(partition, run, pacer);
            long asOf = question.asOf(shard);
            T value = question.ask().apply(shard);
            if (!run.equals(application.runOf(partition))) {
                throw CommittedStore.moving(partition);
            }
            return new Found<>(value, asOf);
        } catch (UnreadableState e) {
            throw new Unavailable("partition " + partition + ": " + e.getMessage());
        }
    }

    /** The pipeline's lost input, or null if no partition can be read here just now. It never waits. */
    Value losses() {
        for (int partition = 0; partition < count(); partition++) {
            try {
                if (isHere(partition)) {
                    return LossReport.of(
                            new CommittedStore(application.streams(), TopicNames.STATE_STORE, partition, () -> {}));
                }
            } catch (Unavailable | UnreadableState e) {
                return Value.NULL;
            }
        }
        return Value.NULL;
    }

    CommittedStore stateStore(int partition, Pacer pacer) {
        return new CommittedStore(application.streams(), TopicNames.STATE_STORE, partition, pacer::step);
    }

    private static long now() {
        return System.currentTimeMillis() * Times.MILLISECOND;
    }

    private final class Local implements PartitionView {
        private final int partition;
        private final long run;
        private final Pacer pacer;
        private final Store state;
        private Heartbeat beat;

        Local(int partition, long run, Pacer pacer) {
            this.partition = partition;
            this.run = run;
            this.pacer = pacer;
            state = stateStore(partition, pacer);
            long began = now();
            String otherwise = "has not committed lately, and may have moved to another instance";
            beat = await(
                    state,
                    found -> now() - found.time() <= application.lease() && (!isIdle(found) || now() - began > FRESH),
                    otherwise);
        }

        private boolean isIdle(Heartbeat found) {
            return now() - found.time() > FRESH && found.time() - found.watermark() <= Clocks.QUIET;
        }

        private Heartbeat await(Store store, Predicate<Heartbeat> wanted, String otherwise) {
            for (long until = now() + PATIENCE; now() < until; pacer.rest()) {
                Heartbeat found = Heartbeat.in(store);
                if (found.run() == run && wanted.test(found)) {
                    return found;
                }
                application.requestCommit();
            }
            throw new Unavailable("partition " + partition + " " + otherwise);
        }

        @Override
        public Pipeline pipeline() {
            return application.pipeline();
        }

        @Override
        public Store store() {
            return state;
        }

        /** A task's stores commit one after the other. */
        @Override
        public ArchiveReader archive() {
            long serial = Heartbeat.in(state).serial();
            Store archive = new CommittedStore(application.streams(), TopicNames.ARCHIVE_STORE, partition, pacer::step);
            await(archive, found -> found.serial() >= serial, "has not finished a commit");
            return new ArchiveReader(archive);
        }

        @Override
        public long readBefore() {
            return beat.readBefore();
        }

        @Override
        public long sentBefore() {
            return beat.sentBefore();
        }

        @Override
        public boolean holds(SeriesKey series) {
            return of(series) == partition;
        }

        /** A reading also waits for the commits of each pipeline below. */
        @Override
        public void requireCaughtUp() {
            long allowed = application.lease() * (2 + levelsBelow) / 2;
            String otherwise = "lags behind its input, and the guard waits until it has caught up";
            beat = await(state, found -> now() - found.watermark() <= allowed, otherwise);
        }
    }
}
