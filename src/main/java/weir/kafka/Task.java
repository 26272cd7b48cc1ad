package weir.kafka;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Store;
import weir.codec.UnreadableState;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Reading;
import weir.pipeline.BackfillReport;
import weir.pipeline.Engine;
import weir.pipeline.Intake;
import weir.pipeline.Pace;
import weir.pipeline.Pipeline;
import weir.value.Fields;
import weir.value.Times;
import weir.value.Value;

/**
 * One partition of one pipeline. It reads messages and passes each reading to the partition of its series, which is
 * often this one, and it runs the engine for the series that are its own.
 */
final class Task {
    /** Timers looked at in one go; input is read in between. */
    private static final int WORK_PER_TICK = 5000;

    private static final int REPLAYED_PER_TICK = 2000;

    /** A routed reading waits for two commits before its row can be seen. */
    private static final long LIVE_COMMIT_MILLIS = 400;

    private static final int OUTCOMES = Parsed.Outcome.values().length;

    private static final long LIVE = 3 * Times.SECOND;

    /** Stands for a mark among the rows of a roll-up. */
    private static final Parsed NO_MESSAGE = new Parsed();

    private final ProcessorContext<Address, byte @Nullable []> context;
    private final int partition;
    private final Wiring wiring;
    private final String routedTopic;
    private final Intake intake;
    private final byte[] labels;
    private final boolean rollsUp;
    private final PipelineMetrics metrics;
    private final KeyValueStore<Bytes, byte[]> hook;
    private final Positions positions;
    private final Router router;
    private final DeadLetters deadLetters;
    private final Archivist archivist;
    private final TopicSink sink;
    private final Engine engine;
    private final Feeder feeder;
    private final InputProgress input;
    private final InputProgress progress;
    private final Lateness lateness = new Lateness();

    /** For each task, the time before which all of its input is here. */
    private final long[] marks;

    private long rowsReadBefore = -Times.NEVER;
    private long announced = -Times.NEVER;
    private boolean resumed;
    private boolean armed;
    private long savedAt;

    Task(ProcessorContext<Address, byte @Nullable []> context, PipelineTopology.Parts parts) {
        this.context = context;
        partition = context.taskId().partition();
        wiring = parts.wiring();
        routedTopic = wiring.names().routed();
        metrics = parts.metrics();
        Pipeline pipeline = parts.pipeline();
        intake = pipeline.intake();
        labels = pipeline.labels();
        rollsUp = pipeline.settings().input().pipeline() != null;
        hook = context.getStateStore(CommitHook.NAME);
        Store store = new StreamsStore(context.getStateStore(TopicNames.STATE_STORE));
        Outlet outlet = new Outlet(context);
        positions = new Positions(store, wiring.topicIds());
        router = new Router(outlet, store, wiring, partition, labels);
        deadLetters = new DeadLetters(outlet, wiring, metrics);
        Store archive = pipeline.settings().archive() == null
                ? null
                : new StreamsStore(context.getStateStore(TopicNames.ARCHIVE_STORE));
        archivist = new Archivist(pipeline.settings(), metrics.started(partition), store, archive);
        sink = new TopicSink(outlet, wiring, pipeline.settings().output(), metrics, archivist, partition);
        engine = new Engine(pipeline, store, sink, Pace.LIVE, parts.heap()::share);
        if (wiring.tasks() > 1) {
            engine.expectSeveralSources();
        }
        feeder = new Feeder(engine, new Deferred(store, parts.heap()::share), deadLetters, labels);
        input = parts.progress().apply(partition);
        progress = rollsUp ? ignored -> rowsReadBefore : input;
        marks = new long[wiring.tasks()];
        Arrays.fill(marks, -Times.NEVER);
    }

    void process(Record<byte @Nullable [], byte @Nullable []> record) {
        resume();
        RecordMetadata place = context.recordMetadata().orElseThrow();
        long now = context.currentSystemTimeMs() * Times.MILLISECOND;
        Positions.Position position = positions.of(place.topic());
        boolean routed = place.topic().equals(routedTopic);
        List<ConsumerRecord<byte[], byte[]>> records = Bundle.recordsOf(record, place);
        List<Message> messages = new ArrayList<>(records.size());
        for (ConsumerRecord<byte[], byte[]> one : records) {
            if (!position.advance(one.offset(), one.timestamp())) {
                continue;
            }
            if (routed) {
                receive(one.value(), Objects.requireNonNullElse(one.key(), labels), now);
            } else {
                messages.add(messageOf(one, position.stamp(), intake));
            }
        }
        read(messages, now);
        arm();
    }

    static Message messageOf(ConsumerRecord<byte[], byte[]> record, long stamp, Intake intake) {
        Fields headers = intake.readsHeaders() ? fieldsOf(record.headers()) : Fields.EMPTY;
        return new Message(
                record.topic(),
                record.partition(),
                record.offset(),
                stamp,
                record.timestamp(),
                record.key(),
                headers,
                record.value());
    }

    /** Parses them all first, so that the state of the series that are here can be fetched in one go. */
    private void read(List<Message> messages, long now) {
        Parsed[] parsed = new Parsed[messages.size()];
        List<Reading> local = new ArrayList<>(parsed.length);
        for (int at = 0; at < parsed.length; at++) {
            parsed[at] = rollsUp ? readRow(messages.get(at)) : intake.read(messages.get(at), now);
            List<Reading> readings = parsed[at].readings();
            for (int index = 0; index < readings.size(); index++) {
                lateness.add(readings.get(index), messages.get(at).timestamp());
                int target = router.partitionOf(readings.get(index).key());
                if (target == partition) {
                    local.add(readings.get(index));
                } else {
                    router.add(target, readings.get(index), readings.size());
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

    private Parsed readRow(Message message) {
        Decoder in = Decoder.versioned(Objects.requireNonNull(message.value()));
        if (Routed.read(in) == Routed.ROW) {
            return RowCodec.read(in, message, intake);
        }
        in.count();
        rowsReadBefore = in.signed();
        return NO_MESSAGE;
    }

    private void receive(byte[] routed, byte[] parsedFor, long now) {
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
                for (int at = 0; at < inMessage.length; at++) {
                    feeder.accept(readings.get(at), inMessage[at], parsedFor, now);
                }
                deadLetters.flush();
            }
            case MARK -> {
                int sender = in.below(Integer.MAX_VALUE);
                if (sender < marks.length) {
                    marks[sender] = Math.max(marks[sender], in.signed());
                }
            }
            case FRAGMENT -> {
                byte[] whole = router.assemble(in);
                if (whole != null) {
                    receive(whole, parsedFor, now);
                }
            }
            case BACKFILL -> {
                engine.obey(in, now);
                reportBackfill();
            }
            case ROW -> throw new UnreadableState("a row is in " + routedTopic);
        }
    }

    void tick(long nowMillis) {
        resume();
        long now = nowMillis * Times.MILLISECOND;
        long readBefore = progress.readBefore(positions);
        if (readBefore > marks[partition]) {
            marks[partition] = readBefore;
            router.mark(readBefore);
        }
        // Each commit writes every active series, so a backlog is worked off with fewer.
        if (now - readBefore < LIVE && nowMillis - savedAt >= LIVE_COMMIT_MILLIS) {
            context.commit();
        }
        router.sendAll();
        if (partition < wiring.seriesPartitions()) {

            long read = Arrays.stream(marks).min().orElseThrow();
            boolean waiting = feeder.catchUp(now, read, now - read < LIVE);
            long horizon = feeder.horizon();
            boolean behind = engine.tick(now, horizon, WORK_PER_TICK);
            if (waiting || behind) {
                TrackedConsumer.hurry();
            }
            reportBackfill();
            boolean replayed = wiring.feedsRollUps() && engine.replay(now, REPLAYED_PER_TICK);
            if (!behind && horizon > announced) {
                announced = horizon;
                if (replayed) {
                    sink.mark(horizon);
                }
            }
            archivist.tick(now, announced);
            metrics.progress(partition, announced, engine.activeSeries());
        }
        metrics.workload().report(partition, input.unread(positions), feeder.waiting(), engine.openWindows(), lateness);
        arm();
    }

    private void reportBackfill() {
        BackfillReport report = engine.takeReport();
        if (report != null) {
            BackfillReports.send(new Outlet(context), wiring.names(), partition, report);
        }
    }

    private void resume() {
        if (!resumed) {
            resumed = true;
            router.resume();
            if (!wiring.feedsRollUps()) {
                engine.abandonReplay();
            }
        }
    }

    private void arm() {
        if (!armed) {
            armed = true;
            CommitHook.arm(hook);
        }
    }

    Feeder feeder() {
        return feeder;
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
        router.save();
        positions.save(feeder.waiting() > 0);
        archivist.save();
    }

    static Fields fieldsOf(Headers written) {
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
