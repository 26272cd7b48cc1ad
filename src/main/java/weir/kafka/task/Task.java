package weir.kafka.task;

import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import weir.backfill.BackfillParticipant;
import weir.backfill.Loss;
import weir.engine.EmitStrategy;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.RollUpReplay;
import weir.engine.operators.Operators;
import weir.kafka.TopicLayout;
import weir.kafka.TopicNames;
import weir.kafka.input.Activity;
import weir.kafka.input.ConsumedMessages;
import weir.kafka.input.InputProgress;
import weir.kafka.input.Position;
import weir.kafka.input.Positions;
import weir.kafka.input.ReadingTimes;
import weir.kafka.input.TrackedConsumer;
import weir.kafka.metrics.Lateness;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.repartition.Destination;
import weir.kafka.repartition.Forwarder;
import weir.kafka.repartition.IdlePromise;
import weir.kafka.repartition.Repartitioner;
import weir.kafka.repartition.UpstreamTask;
import weir.kafka.repartition.Watermark;
import weir.kafka.repartition.WatermarkSender;
import weir.kafka.store.StreamsStore;
import weir.kafka.workarounds.Bundle;
import weir.kafka.workarounds.BundledRecords;
import weir.kafka.workarounds.CommitHook;
import weir.plan.Pipeline;
import weir.time.Interval;
import weir.time.Times;

/**
 * One partition of one pipeline. It wires the parts that read its input and its routed topic to the engine for
 * its own series, and drives them from Streams' calls: {@link #process}, {@link #tick} and {@link #save}.
 */
public final class Task {
    /** Timers looked at in one go; input is read in between. */
    private static final int WORK_PER_TICK = 5000;

    /** The end of a window can make a whole fleet due at once. That must not turn live input into a backlog. */
    private static final int WORK_WHILE_INPUT_WAITS = 500;

    private static final int REPLAYED_PER_TICK = 2000;

    /** A routed reading waits for two commits before its row can be seen. */
    private static final long LIVE_COMMIT_MILLIS = 400;

    /** A task is live while it is less than this behind its input. */
    private static final long LIVE = 3 * Times.SECOND;

    /** The lags at which input that waits comes first. With a greater one it is a backlog anyway. */
    private static final Interval SLIPPING = new Interval(Times.SECOND, 10 * Times.SECOND);

    private final ProcessorContext<Destination, byte @Nullable []> context;
    private final int partition;
    private final TopicLayout layout;
    private final String routedTopic;
    private final Pipeline pipeline;
    private final byte[] fingerprint;
    private final Forwarder forwarder;
    private final boolean rollsUp;
    private final PipelineMetrics metrics;
    private final KeyValueStore<Bytes, byte[]> hook;
    private final Activity activity;
    private final StreamsStore store;
    private final @Nullable StreamsStore archive;
    private final Positions positions;
    private final Repartitioner repartitioner;
    private final DeadLetters deadLetters;
    private final ArchiveWriter archiveWriter;
    private final MergeOutcomes outcomes;
    private final TopicSink sink;
    private final Engine<?> engine;
    private final BackfillParticipant backfill;
    private final @Nullable KeyPinner pinner;
    private final RollUpReplay<?> replay;
    private final EngineFeeder feeder;
    private final InputProgress input;
    private final LostInput lostInput;
    private final Lateness lateness = new Lateness();
    private final WatermarkTracker watermarks;
    private final WatermarkSender toRollUps;
    private final InputDispatcher dispatcher;
    private final RoutedReceiver receiver;

    /** The watermark up to which the engine has fired its timers. */
    private long announced = -Times.NEVER;

    /** The same, as of the last tick at which no series had rows left for a later one. */
    private long drained = -Times.NEVER;

    private boolean resumed;
    private boolean armed;
    private long savedAt;

    /** What {@link #writes} and {@link Activity#commitRequests} were at the last save. A new task has a heartbeat to write. */
    private long savedWrites = -1;

    private long savedRequests;
    private long rebalances;

    Task(ProcessorContext<Destination, byte @Nullable []> context, PipelineTopology.Parts parts) {
        this.context = context;
        partition = context.taskId().partition();
        layout = parts.layout();
        routedTopic = layout.names().routed();
        metrics = parts.metrics();
        pipeline = parts.pipeline();
        fingerprint = pipeline.aggregateFingerprint();
        rollsUp = pipeline.settings().input().pipeline() != null;
        hook = context.getStateStore(CommitHook.NAME);
        activity = parts.activity();
        activity.idleUntil(partition, Activity.BUSY);
        store = new StreamsStore(context.getStateStore(TopicNames.STATE_STORE));
        forwarder = new Forwarder(context);
        positions = new Positions(store, layout.topicIds());
        repartitioner = new Repartitioner(forwarder, store, layout, partition, fingerprint);
        deadLetters = new DeadLetters(forwarder, layout, metrics);
        archive = pipeline.settings().archive() == null
                ? null
                : new StreamsStore(context.getStateStore(TopicNames.ARCHIVE_STORE));
        archiveWriter = new ArchiveWriter(pipeline.settings(), metrics.started(partition), store, archive);
        outcomes = new MergeOutcomes(pipeline.settings(), metrics, repartitioner);
        sink = new TopicSink(forwarder, parts, outcomes, archiveWriter, partition);
        engine = Operators.engine(
                OperatorContext.of(pipeline, EmitStrategy.LIVE, layout.tasks() > 1, store, sink, parts.heap()::share));
        backfill = BackfillParticipant.attachTo(engine);
        pinner = KeyPinner.of(engine.context(), repartitioner, partition, backfill);
        replay = new RollUpReplay<>(engine);
        feeder = new EngineFeeder(
                engine, new SpillBuffer(store, parts.heap()::share), deadLetters, outcomes, fingerprint);
        input = parts.progress().apply(partition);
        input.start(positions);
        long now = context.currentSystemTimeMs() * Times.MILLISECOND;
        lostInput = new LostInput(
                store, repartitioner, deadLetters, layout.topicIds().keySet(), now);
        watermarks = new WatermarkTracker(
                partition,
                layout.tasks(),
                pinner == null ? 0 : layout.seriesPartitions(),
                rollsUp,
                input,
                repartitioner,
                store);
        toRollUps = new WatermarkSender(sink::sendWatermark);
        dispatcher = new InputDispatcher(
                pipeline,
                fingerprint,
                partition,
                repartitioner,
                feeder,
                deadLetters,
                watermarks,
                metrics,
                outcomes,
                lateness,
                pinner);
        ReadingTimes routedTimes = lostInput.timesOf(routedTopic);
        receiver = new RoutedReceiver(
                repartitioner,
                feeder,
                deadLetters,
                watermarks,
                outcomes,
                routedTimes,
                backfill,
                this::reportBackfill,
                pinner);
        engine.context().clocks().inputCompleteBefore(archiveWriter.readBefore());
    }

    void process(Record<byte @Nullable [], byte @Nullable []> record) {
        resume();
        RecordMetadata place = context.recordMetadata().orElseThrow();
        long now = context.currentSystemTimeMs() * Times.MILLISECOND;
        Position position = positions.of(place.topic());
        BundledRecords records = Bundle.recordsOf(record, place);
        if (records.offset(0) <= position.offset()) {
            return;
        }
        ConsumedMessages messages = new ConsumedMessages(
                records, position.stamp(), pipeline.intake().readsHeaders());
        if (place.topic().equals(routedTopic)) {
            for (int at = 0; at < records.size(); at++) {
                ConsumerRecord<byte[], byte[]> one = records.get(at);
                byte[] parsedWith = Objects.requireNonNullElse(one.key(), fingerprint);
                receiver.receive(one.value(), parsedWith, routedTopic, one.offset(), now);
            }
        } else {
            dispatcher.dispatch(messages, lostInput.timesOf(place.topic()), now);
        }
        // Last, so that messages which the decoder cannot read yet are not taken for read.
        positions.set(place.topic(), position.after(records, messages.lastStamp()));
        arm();
    }

    void tick(long nowMillis) {
        resume();
        long now = nowMillis * Times.MILLISECOND;
        lostInput.report(input.follow(positions), positions, now, this::onOwnLoss);
        repeatAfterRebalance();
        long readBefore = watermarks.advance(positions, now);
        repartitioner.sendAll();
        boolean inputWaits = SLIPPING.holds(now - readBefore) && input.hasBuffered(positions);
        int work = inputWaits ? WORK_WHILE_INPUT_WAITS : WORK_PER_TICK;
        long idleUntil =
                partition < layout.seriesPartitions() ? tickEngine(now, work) : idleUntil(watermarks.ownPromise());
        outcomes.expireNotices(now);

        boolean changed = hasChanges();
        // Each commit writes every active series, so a backlog is worked off with fewer.
        boolean live = now - readBefore < LIVE && nowMillis - savedAt >= LIVE_COMMIT_MILLIS;
        if (changed ? live : isAskedToCommit()) {
            context.commit();
        }
        activity.idleUntil(partition, changed || !input.isAtEnds(positions) ? Activity.BUSY : idleUntil);
        long dirtyWindows = engine.context().dirtyWindows().count();
        long open = engine.context().openEpisodes().count();
        metrics.workload().report(partition, input.unread(positions), feeder.waiting(), dirtyWindows, open, lateness);
        arm();
    }

    /** A task may have come from an instance of release 0.1, which reads promises and does not store them. */
    private void repeatAfterRebalance() {
        if (rebalances != activity.rebalances()) {
            rebalances = activity.rebalances();
            watermarks.repeat();
            toRollUps.repeat();
        }
    }

    private void onOwnLoss(Loss loss) {
        boolean routed = loss.topic().equals(routedTopic);
        backfill.onLoss(loss, routed);
        // A notice makes backfills refuse the stretch, but they can restore what one of weir's own topics has lost.
        if (!rollsUp && !routed) {
            LossNotices.send(forwarder, layout.names(), loss);
        }
    }

    /** Returns the wall time until which the engine and the archive have nothing to do, if no input comes. */
    private long tickEngine(long now, int work) {
        long read = watermarks.least(UpstreamTask::readBefore);
        boolean waiting = feeder.catchUp(now, read, now - read < LIVE);
        long watermark = feeder.watermark();
        long complete = Math.min(watermark, watermarks.least(UpstreamTask::completeBefore));
        engine.context().clocks().inputCompleteBefore(complete);
        Engine.Left left = engine.tick(now, watermark, work);
        if (waiting || left != Engine.Left.NOTHING) {
            TrackedConsumer.hurry();
        }
        reportBackfill();
        if (pinner != null) {
            pinner.sweep();
        }
        boolean replayed = layout.feedsRollUps() && replay.step(now, REPLAYED_PER_TICK);
        IdlePromise idle = left == Engine.Left.NOTHING ? idlePromise() : null;
        if (left != Engine.Left.TIMERS) {
            announced = Math.max(announced, watermark);
            if (replayed) {
                toRollUps.offer(new Watermark(partition, announced, engine.emittedBefore(), now, idle));
            }
        }
        drained = left == Engine.Left.NOTHING ? announced : drained;
        archiveWriter.tick(now, announced, engine.context().clocks().inputCompleteBefore(), engine.emittedBefore());
        metrics.progress(partition, drained, idle, engine.cache().size());
        return Math.min(idleUntil(idle), Math.min(engine.context().timers().nextExpiry(), archiveWriter.nextExpiry()));
    }

    private static long idleUntil(@Nullable IdlePromise promise) {
        return promise == null ? Activity.BUSY : promise.readUntil();
    }

    private @Nullable IdlePromise idlePromise() {
        IdlePromise upstream = watermarks.promise();
        OperatorContext state = engine.context();
        return upstream == null || feeder.waiting() > 0 || backfill.isRunning()
                ? null
                : upstream.limitedTo(
                        state.timers().nextEmit() - 1, state.dirtyWindows().staleFrom());
    }

    private void reportBackfill() {
        BackfillReports.send(backfill.outbox(), forwarder, layout.names(), partition, deadLetters);
    }

    private void resume() {
        if (!resumed) {
            resumed = true;
            repartitioner.resume();
            if (partition < layout.seriesPartitions()) {
                // What the last run promised to roll-ups does not cover rows that this one has to replay.
                sink.sendWatermark(Watermark.none(partition));
                // A transaction without offsets is not refused once the task has moved, and the group may have none
                // yet. So the task gives itself something to read.
                repartitioner.tellOne(partition, Watermark.none(partition).toBytes());
            }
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
        activity.close(partition);
    }

    boolean hasUnsavedChanges() {
        return armed;
    }

    private long writes() {
        return forwarder.sent() + store.writes() + (archive == null ? 0 : archive.writes());
    }

    /** Whether it has read, sent or stored anything since the last save. */
    private boolean hasChanges() {
        return positions.hasChanged() || writes() != savedWrites;
    }

    private boolean isAskedToCommit() {
        return activity.commitRequests() != savedRequests;
    }

    /**
     * Writes what is on the heap into the transaction that is about to commit. An idle task writes nothing, which leaves its stores
     * as they were at its last commit: only their clocks fall behind.
     */
    void save() {
        armed = false;
        input.skipMarkers(positions);
        if (!hasChanges() && !isAskedToCommit()) {
            return;
        }
        savedAt = context.currentSystemTimeMs();
        savedRequests = activity.commitRequests();
        engine.flush();
        feeder.save();
        if (pinner != null) {
            pinner.save();
        }
        repartitioner.save();
        positions.save();
        watermarks.save();
        lostInput.save();
        archiveWriter.save();
        savedWrites = writes();
    }
}
