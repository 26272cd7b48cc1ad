package weir.kafka.backfill;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import weir.backfill.BackfillCommands;
import weir.backfill.MoveCheck;
import weir.backfill.Recomputation;
import weir.codec.Encoder;
import weir.kafka.TopicNames;
import weir.kafka.admin.ClientSettings;
import weir.kafka.repartition.Destination;
import weir.kafka.repartition.Routed;
import weir.message.PinnedKeys;
import weir.plan.Pipeline;
import weir.time.Interval;
import weir.value.SeriesKey;

/** Sends a backfill's commands to the routed topic. Until it has proposed it says that it is alive, and closing cancels. */
final class BackfillSender implements AutoCloseable {
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(10);

    private final Producer<byte[], byte[]> producer;
    private final String topic;
    private final int partitions;
    private final BackfillCommands commands;
    private final ScheduledExecutorService heartbeat = Executors.newSingleThreadScheduledExecutor();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private boolean proposed;

    @SuppressWarnings("FutureReturnValueIgnored")
    BackfillSender(ClientSettings clients, TopicNames names, int partitions, BackfillCommands commands) {
        this.partitions = partitions;
        this.commands = commands;
        producer = clients.producer();
        topic = names.routed();
        long every = BackfillCommands.ALIVE_EVERY_MILLIS;
        heartbeat.scheduleWithFixedDelay(
                () -> tell(partitions, commands.alive(Routed.BACKFILL.start())), every, every, TimeUnit.MILLISECONDS);
    }

    /** On the first so many partitions. One that has begun already ignores it. */
    void begin(int first, Pipeline pipeline, Interval range) {
        tell(first, commands.begin(Routed.BACKFILL.start(), pipeline, range));
        flush();
    }

    void send(Recomputation.Part part) {
        send(partitionOf(part.series()), commands.part(Routed.BACKFILL.start(), part));
    }

    void ask(MoveCheck.MoveQuestion question) {
        send(question.partition(), commands.checkMoves(Routed.BACKFILL.start(), question));
        flush();
    }

    int partitionOf(SeriesKey key) {
        return Destination.hashOf(key) % partitions;
    }

    /** Says under which keys the backfill has put a subject's records. */
    void send(SeriesKey subject, PinnedKeys pins) {
        send(partitionOf(subject), pins.write(Routed.PINS.start().bytes(subject.bytes())));
    }

    /** Once all parts have arrived, leaves the rest to the service. */
    void propose(BackfillCommands.Proposal proposal) {
        flush();
        // Even a send that fails may have arrived, and a cancellation could then reach only some partitions in time.
        proposed = true;
        send(BackfillCommands.COORDINATOR, commands.propose(Routed.BACKFILL.start(), partitions, proposal));
        flush();
        heartbeat.shutdown();
    }

    private void tell(int first, Encoder command) {
        IntStream.range(0, first).forEach(partition -> send(partition, command));
    }

    private void send(int partition, Encoder command) {
        producer.send(
                new ProducerRecord<>(topic, partition, null, command.toBytes()),
                (sent, cause) -> failure.compareAndSet(null, cause));
    }

    private void flush() {
        producer.flush();
        if (failure.get() != null) {
            throw new KafkaException(failure.get());
        }
    }

    @Override
    public void close() {
        heartbeat.shutdown();
        try {
            if (!proposed && failure.get() == null) {
                tell(partitions, commands.cancel(Routed.BACKFILL.start()));
            }
        } finally {
            producer.close(CLOSE_PATIENCE);
        }
    }
}
