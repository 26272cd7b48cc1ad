package weir.kafka.task;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import weir.backfill.BackfillParticipant;
import weir.backfill.Loss;
import weir.codec.Decoder;
import weir.codec.UnreadableState;
import weir.engine.EmitStrategy;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.RollUpReplay;
import weir.engine.operators.Operators;
import weir.kafka.TopicLayout;
import weir.kafka.TopicNames;
import weir.kafka.input.InputProgress;
import weir.kafka.input.Position;
import weir.kafka.input.Positions;
import weir.kafka.input.ReadingTimes;
import weir.kafka.input.TrackedConsumer;
import weir.kafka.metrics.Lateness;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.repartition.Destination;
import weir.kafka.repartition.Forwarder;
import weir.kafka.repartition.Repartitioner;
import weir.kafka.repartition.Routed;
import weir.kafka.repartition.RowCodec;
import weir.kafka.repartition.UpstreamTask;
import weir.kafka.repartition.Watermark;
import weir.kafka.store.StreamsStore;
import weir.kafka.workarounds.Bundle;
import weir.kafka.workarounds.CommitHook;
import weir.kafka.workarounds.Oversized;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Reading;
import weir.plan.Intake;
import weir.plan.Pipeline;
import weir.store.Store;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Value;

/**
 * One partition of one pipeline. It reads messages and passes each reading to the partition of its series, which is
 * often this one, and it runs the engine for the series that are its own.
 */
public final class Task {
    /** Timers looked at in one go; input is read in between. */
    private static final int WORK_PER_TICK = 5000;

    private static final int REPLAYED_PER_TICK = 2000;

    /** A routed reading waits for two commits before its row can be seen. */
    private static final long LIVE_COMMIT_MILLIS = 400;

    private static final int OUTCOMES = Parsed.Outcome.values().length;

    private static final long LIVE = 3 * Times.SECOND;

    /** Stands for a mark among the rows of a roll-up. */
    private static final Parsed NO_MESSAGE = new Parsed();

    private final ProcessorContext<Destination, byte @Nullable []> context;
    private final int partition;
    private final TopicLayout layout;
    private final String routedTopic;
    private final Intake intake;
    private final byte[] labels;
    private final boolean rollsUp;
    private final PipelineMetrics metrics;
    private final KeyValueStore<Bytes, byte[]> hook;
    private final Positions positions;
    private final Repartitioner repartitioner;
    private final DeadLetters deadLetters;
    private final ArchiveWriter archiveWriter;
    private final TopicSink sink;
    private final Engine<?> engine;
    private final BackfillParticipant backfill;
    private final RollUpReplay<?> replay;
    private final EngineFeeder feeder;
    private final InputProgress input;
    private final LostInput lostInput;
    private final Lateness lateness = new Lateness();

    /** Every task of this pipeline, by partition. */
    private final UpstreamTask[] senders;

    /** For a roll-up, the task whose rows it reads. */
    private final UpstreamTask below = new UpstreamTask();

    private long announced = -Times.NEVER;

    /** The same, as of the last tick at which no series had rows left for a later one. */
    private long drained = -Times.NEVER;

    private boolean resumed;
    private boolean armed;
    private long savedAt;

    Task(ProcessorContext<Destination, byte @Nullable []> context, PipelineTopology.Parts parts) {
        this.context = context;
        partition = context.taskId().partition();
        layout = parts.layout();
        routedTopic = layout.names().routed();
        metrics = parts.metrics();
        Pipeline pipeline = parts.pipeline();
        intake = pipeline.intake();
        labels = pipeline.aggregateFingerprint();
        rollsUp = pipeline.settings().input().pipeline() != null;
        hook = context.getStateStore(CommitHook.NAME);
        Store store = new StreamsStore(context.getStateStore(TopicNames.STATE_STORE));
        Forwarder forwarder = new Forwarder(context);
        positions = new Positions(store, layout.topicIds());
        repartitioner = new Repartitioner(forwarder, store, layout, partition, labels);
        deadLetters = new DeadLetters(forwarder, layout, metrics);
        Store archive = pipeline.settings().archive() == null
                ? null
                : new StreamsStore(context.getStateStore(TopicNames.ARCHIVE_STORE));
        archiveWriter = new ArchiveWriter(pipeline.settings(), metrics.started(partition), store, archive);
        sink = new TopicSink(forwarder, layout, pipeline.settings().output(), metrics, archiveWriter, partition);
        engine = Operators.engine(
                OperatorContext.of(pipeline, EmitStrategy.LIVE, layout.tasks() > 1, store, sink, parts.heap()::share));
        backfill = BackfillParticipant.attachTo(engine);
        replay = new RollUpReplay<>(engine);
        feeder = new EngineFeeder(engine, new SpillBuffer(store, parts.heap()::share), deadLetters, labels);
        input = parts.progress().apply(partition);
        input.start(positions);
        lostInput = new LostInput(
                store,
                repartitioner,
                deadLetters,
                layout.topicIds().keySet(),
                context.currentSystemTimeMs() * Times.MILLISECOND);
        senders = Stream.generate(UpstreamTask::new).limit(layout.tasks()).toArray(UpstreamTask[]::new);
        engine.context().clocks().inputCompleteBefore(archiveWriter.readBefore());
    }

    void process(Record<byte @Nullable [], byte @Nullable []> record) {
        resume();
        RecordMetadata place = context.recordMetadata().orElseThrow();
        long now = context.currentSystemTimeMs() * Times.MILLISECOND;
        Position position = positions.of(place.topic());
        boolean routed = place.topic().equals(routedTopic);
        List<ConsumerRecord<byte[], byte[]>> records = Bundle.recordsOf(record, place);
        if (records.get(0).offset() <= position.offset()) {
            return;
        }
        List<Message> messages = new ArrayList<>(records.size());
        long stamp = position.stamp();
        for (ConsumerRecord<byte[], byte[]> one : records) {
            stamp = Math.max(stamp, one.timestamp());
            if (routed) {
                receive(one.value(), Objects.requireNonNullElse(one.key(), labels), one.offset(), now);
            } else {
                messages.add(messageOf(one, stamp, intake));
            }
        }
        positions.set(place.topic(), position.after(records, stamp));
        read(messages, lostInput.timesOf(place.topic()), now);
        arm();
    }

    public static Message messageOf(ConsumerRecord<byte[], byte[]> record, long stamp, Intake intake) {
        Fields headers = intake.readsHeaders() ? fieldsOf(record.headers()) : Fields.EMPTY;
        return new Message(
                record.topic(),
                record.partition(),
                record.offset(),
                stamp,
                record.timestamp(),
                record.key(),
                headers,
                record.value(),
                Oversized.rejectionOf(record));
    }

    /** Parses them all first, so that the state of the series that are here can be fetched in one go. */
    private void read(List<Message> messages, ReadingTimes times, long now) {
        Parsed[] parsed = new Parsed[messages.size()];
        List<Reading> local = new ArrayList<>(parsed.length);
        for (int at = 0; at < parsed.length; at++) {
            parsed[at] = rollsUp ? readRow(messages.get(at), now) : intake.read(messages.get(at), now);
            List<Reading> readings = parsed[at].readings();
            for (int index = 0; index < readings.size(); index++) {
                lateness.add(readings.get(index), messages.get(at).timestamp());
                times.add(readings.get(index), messages.get(at).offset());
                int target = repartitioner.partitionOf(readings.get(index).key());
                if (target == partition) {
                    local.add(readings.get(index));
                } else {
                    repartitioner.add(target, readings.get(index), readings.size());
                }
            }
        }
        feeder.announce(local, now);
        int next = 0;
        int[] outcomes = new int[OUTCOMES];
        for (int at = 0; at < parsed.length; at++) {
            int readings = parsed[at].readings().size();
            int counted = readings;
            for (; next < local.size() && local.get(next).origin() == messages.get(at); next++) {
                counted -= feeder.accept(local.get(next), readings, labels, now) ? 0 : 1;
            }
            if (parsed[at] != NO_MESSAGE) {
                account(messages.get(at), parsed[at], counted > 0);
                outcomes[parsed[at].outcome().ordinal()]++;
            }
        }
        metrics.read(outcomes);
    }

    private void account(Message message, Parsed parsed, boolean someCounted) {
        deadLetters.flush();
        for (int at = 0; at < parsed.rejections().size(); at++) {
            deadLetters.reject(message, parsed.rejections().get(at), someCounted);
        }
    }

    private Parsed readRow(Message message, long now) {
        Decoder in = Decoder.versioned(Objects.requireNonNull(message.value()));
        if (Routed.read(in) == Routed.ROW) {
            return RowCodec.read(in, message, intake);
        }
        below.heard(Watermark.read(in), input.appendedAfter(message.topic(), message.offset()), now);
        return NO_MESSAGE;
    }

    private void receive(byte[] routed, byte[] parsedWith, long offset, long now) {
        Decoder in = Decoder.versioned(routed);
        switch (Routed.read(in)) {
            case READINGS -> {
                List<Reading> readings = new ArrayList<>();
                IntStream.Builder counts = IntStream.builder();
                while (in.hasMore()) {
                    readings.add(Reading.read(in));
                    counts.add(in.below(Integer.MAX_VALUE));
                }
                feeder.announce(readings, now);
                int[] inMessage = counts.build().toArray();
                ReadingTimes times = lostInput.timesOf(routedTopic);
                for (int at = 0; at < inMessage.length; at++) {
                    times.add(readings.get(at), offset);
                    feeder.accept(readings.get(at), inMessage[at], parsedWith, now);
                }
                deadLetters.flush();
            }
            case MARK -> {
                Watermark mark = Watermark.read(in);
                if (mark.sender() < senders.length) {
                    senders[mark.sender()].heard(mark, input.appendedAfter(routedTopic, offset), now);
                }
            }
            case FRAGMENT -> {
                byte[] whole = repartitioner.assemble(in);
                if (whole != null) {
                    receive(whole, parsedWith, offset, now);
                }
            }
            case BACKFILL -> {
                backfill.onCommand(in, now);
                reportBackfill();
            }
            case LOSS -> backfill.onLoss(Loss.read(in), false);
            case ROW -> throw new UnreadableState("a row is in " + routedTopic);
        }
    }

    void tick(long nowMillis) {
        resume();
        long now = nowMillis * Times.MILLISECOND;
        lostInput.report(input.follow(positions), positions, now, this::noteOwn);
        long readBefore = rollsUp ? below.readBefore() : input.readBefore(positions);
        if (readBefore > senders[partition].readBefore()) {
            long complete = rollsUp ? below.completeBefore() : readBefore;
            senders[partition].reached(readBefore, complete);
            repartitioner.tellOthers(new Watermark(partition, readBefore, complete, now).toBytes());
        }
        // Each commit writes every active series, so a backlog is worked off with fewer.
        if (now - readBefore < LIVE && nowMillis - savedAt >= LIVE_COMMIT_MILLIS) {
            context.commit();
        }
        repartitioner.sendAll();
        if (partition < layout.seriesPartitions()) {

            tickEngine(now);
        }
        metrics.workload()
                .report(
                        partition,
                        input.unread(positions),
                        feeder.waiting(),
                        engine.context().dirtyWindows().count(),
                        lateness);
        arm();
    }

    private void noteOwn(Loss loss) {
        boolean routed = loss.topic().equals(routedTopic);
        backfill.onLoss(loss, routed);
        // What is lost from one of weir's own topics, a backfill can bring back.
        if (!rollsUp && !routed) {
            LossNotices.send(new Forwarder(context), layout.names(), loss);
        }
    }

    private void tickEngine(long now) {
        long read = leastOfSenders(UpstreamTask::readBefore);
        boolean waiting = feeder.catchUp(now, read, now - read < LIVE);
        long watermark = feeder.watermark();
        engine.context()
                .clocks()
                .inputCompleteBefore(Math.min(watermark, leastOfSenders(UpstreamTask::completeBefore)));
        Engine.Left left = engine.tick(now, watermark, WORK_PER_TICK);
        if (waiting || left != Engine.Left.NOTHING) {
            TrackedConsumer.hurry();
        }
        reportBackfill();
        boolean replayed = layout.feedsRollUps() && replay.step(now, REPLAYED_PER_TICK);
        if (left != Engine.Left.TIMERS && watermark > announced) {
            announced = watermark;
            if (replayed) {
                sink.mark(new Watermark(partition, watermark, engine.emittedBefore(), now));
            }
        }
        drained = left == Engine.Left.NOTHING ? announced : drained;
        archiveWriter.tick(now, announced, engine.context().clocks().inputCompleteBefore(), engine.emittedBefore());
        metrics.progress(partition, drained, engine.cache().size());
    }

    private long leastOfSenders(ToLongFunction<UpstreamTask> time) {
        return Arrays.stream(senders).mapToLong(time).min().orElseThrow();
    }

    private void reportBackfill() {
        BackfillReports.send(backfill.outbox(), new Forwarder(context), layout.names(), partition, deadLetters);
    }

    private void resume() {
        if (!resumed) {
            resumed = true;
            repartitioner.resume();
            if (!layout.feedsRollUps()) {
                replay.abandon();
            }
        }
    }

    private void arm() {
        if (!armed) {
            armed = true;
            CommitHook.arm(hook);
        }
    }

    EngineFeeder feeder() {
        return feeder;
    }

    void stop() {
        input.stop();
    }

    boolean hasUnsavedChanges() {
        return armed;
    }

    /** Writes what is on the heap into the transaction that is about to commit. */
    void save() {
        armed = false;
        savedAt = context.currentSystemTimeMs();
        engine.flush();
        feeder.save();
        repartitioner.save();
        input.skipMarkers(positions);
        positions.save();
        lostInput.save();
        archiveWriter.save();
    }

    public static Fields fieldsOf(Headers written) {
        Fields.Builder headers = new Fields.Builder();
        for (Header header : written) {
            byte[] value = header.value();
            headers.put(
                    header.key(),
                    value == null ? Value.NULL : new Value.Text(new String(value, StandardCharsets.UTF_8)));
        }
        return headers.build();
    }
}
