package weir.backfill;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.backfill.BackfillCommands.Proposal;
import weir.backfill.BackfillReport.Stage;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.Engine;
import weir.engine.Interceptor;
import weir.engine.operators.window.ExpiringSeries;
import weir.engine.operators.window.WindowOperator;
import weir.engine.state.Clocks;
import weir.engine.state.Series;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/**
 * One partition's side of the two-phase commit that {@link BackfillCommands} describes. From a backfill's beginning it stages
 * the readings that arrive for its range, and its results as they come. Once all partitions have agreed, and all that the
 * backfill read has been read here too, the {@link Installer} replaces the windows and adds the staged readings that it did not
 * read. So each reading counts once, however the two interleave.
 */
public final class BackfillParticipant implements Interceptor {
    /** A command that is silent for this long gives way to another. */
    private static final long SILENT = 10 * Times.SECOND;

    /** After this long it is given up anyway. */
    private static final long ABANDONED = 2 * Times.MINUTE;

    /** For the clocks of other instances, by which their progress is told. */
    private static final long CLOCK_MARGIN = Times.SECOND;

    private static final int CLEANED_PER_TICK = 1000;

    private final Engine<?> engine;
    private final Pipeline pipeline;
    private final Clocks clocks;
    private final BackfillState state;
    private final BackfillOutbox outbox = new BackfillOutbox();
    private Consumer<Interval> onBegin = range -> {};
    private Function<MoveCheck.StagedStretch, List<SeriesKey>> holders = stretch -> List.of();
    private boolean changed;

    private BackfillParticipant(Engine<?> engine) {
        this.engine = engine;
        pipeline = engine.context().pipeline();
        clocks = engine.context().clocks();
        state = BackfillState.in(engine.context().store());
    }

    public static BackfillParticipant attachTo(Engine<?> engine) {
        BackfillParticipant participant = new BackfillParticipant(engine);
        engine.intercept(participant);
        return participant;
    }

    /** The listener gets the range of each backfill, in whole windows, before the command hears that it has begun. */
    public void onBegin(Consumer<Interval> listener) {
        onBegin = listener;
    }

    /** The function gives the series in which the service has a stretch's records. */
    public void answerMovesWith(Function<MoveCheck.StagedStretch, List<SeriesKey>> function) {
        holders = function;
    }

    @Override
    public boolean isRunning() {
        return state.id != 0;
    }

    /** The driver empties it after each command, loss and tick. */
    public BackfillOutbox outbox() {
        return outbox;
    }

    /** Takes what {@link BackfillCommands} wrote. */
    public void onCommand(Decoder in, long now) {
        BackfillCommands.CommandKind kind = in.oneOf(BackfillCommands.CommandKind.values());
        long sender = in.fixed();
        changed = true;
        if (kind == BackfillCommands.CommandKind.BEGIN) {
            begin(sender, in.fixed(), in.interval(), now);
        } else if (sender == state.id) {
            state.heardAt = clocks.retentionTimeAt(now);
            handle(kind, in, now);
        } else {
            rejectStale(kind, sender, in);
        }
    }

    private void handle(BackfillCommands.CommandKind kind, Decoder in, long now) {
        BackfillCommands commands = new BackfillCommands(state.id);
        switch (kind) {
            case PART -> staging().putPart(in.series(), in.integer(), in.bytes());
            case CHECK_MOVES ->
                outbox.answer(state.id, MoveCheck.MoveQuestion.read(in).answer(holders));
            case PROPOSE -> {
                int partitions = in.integer();
                Proposal proposal = Proposal.read(in);
                state.partitions = partitions;
                state.proposal = proposal;
                state.proposedAt = now;
                sendToPartitions(1, partitions, out -> commands.prepare(out, partitions, proposal));
            }
            case PREPARE -> {
                in.count();
                state.proposal = Proposal.read(in);
                outbox.tell(BackfillCommands.COORDINATOR, commands::prepared);
            }
            case PREPARED -> countPrepared(now);
            case END -> commit(Proposal.read(in), now);
            case CANCEL -> abort();
            case BEGIN, ALIVE -> {}
        }
    }

    /** For a backfill that this partition has given up: no other may install it then. */
    private void rejectStale(BackfillCommands.CommandKind kind, long sender, Decoder in) {
        if (kind == BackfillCommands.CommandKind.PROPOSE || kind == BackfillCommands.CommandKind.PREPARE) {
            sendToPartitions(0, in.integer(), new BackfillCommands(sender)::cancel);
        }
        if (kind != BackfillCommands.CommandKind.ALIVE && kind != BackfillCommands.CommandKind.CANCEL) {
            outbox.report(sender, Stage.DROPPED, 0);
        }
    }

    private void begin(long sender, long fingerprint, Interval range, long now) {
        long heardAt = clocks.retentionTimeAt(now);
        boolean active = state.proposal != null || heardAt - state.heardAt < SILENT;
        if (fingerprint != pipeline.stateFingerprint()) {
            outbox.report(sender, Stage.OTHER_CONFIG, 0);
        } else if (state.id != 0 && state.id != sender && active) {
            outbox.report(sender, Stage.BUSY, 0);
        } else if (state.id != sender) {
            state.clear();
            state.id = sender;
            Interval widened = pipeline.widenForAll(range, 0);
            state.staged = new Interval(pipeline.carries() ? -Times.NEVER : widened.start(), widened.end());
            state.heardAt = heardAt;
            onBegin.accept(widened);
            outbox.report(sender, Stage.BEGUN, 0);
        }
    }

    /**
     * The gap guard refuses its times from now on, until a backfill has covered them. One that is running may have read a log that
     * is no more.
     *
     * @param ofCommands whether the coordinator's decision may be among what is lost, so that waiting for it is in vain
     */
    public void onLoss(Loss loss, boolean ofCommands) {
        if (!new Losses(engine.context()).put(loss) || state.id == 0) {
            return;
        }
        state.afterLoss = true;
        changed = true;
        if (state.agreedAt == Times.NEVER && (state.proposal == null || state.partitions > 0 || ofCommands)) {
            sendToPartitions(1, state.partitions, new BackfillCommands(state.id)::cancel);
            abort();
        }
    }

    private void countPrepared(long now) {
        if (++state.prepared == state.partitions) {
            Proposal agreed = Objects.requireNonNull(state.proposal);
            BackfillCommands commands = new BackfillCommands(state.id);
            sendToPartitions(1, state.partitions, out -> commands.end(out, agreed));
            commit(agreed, now);
        }
    }

    private void sendToPartitions(int from, int to, UnaryOperator<Encoder> command) {
        IntStream.range(from, to).forEach(partition -> outbox.tell(partition, command));
    }

    /** All partitions are prepared, so each is certain to install it. */
    private void commit(Proposal agreed, long now) {
        // One that was stored before format 3 had no such round, and other partitions may have finished it unnamed.
        state.lastAgreed = state.proposal == null ? state.lastAgreed : state.id;
        state.proposal = agreed;
        state.agreedAt = now;
        staging().markEndOfReadings();
    }

    private void abort() {
        if (state.agreedAt == Times.NEVER) {
            outbox.report(state.id, Stage.DROPPED, 0);
            state.clear();
            changed = true;
        }
    }

    /** Stages a reading that may have to be added again. One that came too late waits for the backfill, which counts or reports it. */
    @Override
    public @Nullable Rejection afterReading(
            Series series, Reading reading, byte @Nullable [] parsedWith, @Nullable Rejection rejection) {
        if (state.id == 0 || (state.cursor.done != null && series.key().compareTo(state.cursor.done) <= 0)) {
            return rejection;
        }
        // Expired rows after the range may be replaced too, and with them all windows in between.
        boolean mayBeReplaced = state.staged.holds(reading.time())
                || (pipeline.carries()
                        && series instanceof ExpiringSeries expiring
                        && expiring.hasExpiredFrom(reading.time()));
        boolean late = rejection != null && rejection.reason() == Rejection.Reason.TOO_LATE;
        if (!mayBeReplaced || (rejection != null && !late)) {
            return rejection;
        }
        byte[] fingerprint = Objects.requireNonNullElseGet(parsedWith, pipeline::aggregateFingerprint);
        staging().putReading(reading, fingerprint, late, state.afterLoss, state.stagedReadings++);
        changed = true;
        return null;
    }

    @Override
    public int onTick(long now, int most) {
        if (state.leftovers != null) {
            cleanUp(state.leftovers);
        }
        if (state.id != 0 && state.proposal == null && clocks.retentionTime() - state.heardAt > ABANDONED) {
            abort();
        }
        if (clocks.watermark() >= state.proposedAt + CLOCK_MARGIN) {
            state.proposedAt = Times.NEVER;
            changed = true;
            countPrepared(now);
        }
        if (state.proposal == null || clocks.watermark() < state.agreedAt + CLOCK_MARGIN) {
            return 0;
        }
        changed = true;
        return new Installer(engine, state, state.proposal, outbox, now).run(most);
    }

    /** A reading that waited for a backfill and is still there has not counted. */
    private void cleanUp(byte[] from) {
        changed = true;
        state.leftovers = staging().deleteOthers(from, CLEANED_PER_TICK, staged -> {
            if (staged.late()) {
                outbox.refuse(staged.reading(), WindowOperator.tooLate(staged.reading()));
            }
        });
    }

    private Staging staging() {
        return new Staging(engine.context().store(), state.id);
    }

    @Override
    public void flush() {
        if (changed) {
            state.saveIn(engine.context().store());
        }
        changed = false;
    }
}
