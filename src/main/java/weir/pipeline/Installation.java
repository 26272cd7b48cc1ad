package weir.pipeline;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;
import weir.message.Reading;
import weir.message.Rejection;
import weir.pipeline.BackfillCommands.Ending;
import weir.pipeline.BackfillReport.Stage;
import weir.value.Interval;
import weir.value.SeriesKey;
import weir.value.Times;

/**
 * One partition's side of a backfill. From its beginning, the readings that arrive for its range are noted. Its results
 * are stored as they come. Once all partitions have agreed, and all that it read has been read here too, each series'
 * windows are replaced and the noted readings that it did not read are added again: so each counts once, however the two
 * interleave. {@link BackfillCommands} has the protocol.
 */
final class Installation {
    /** A command that is silent for this long gives way to another. */
    private static final long SILENT = 10 * Times.SECOND;

    /** After this long it is given up anyway. */
    private static final long ABANDONED = 2 * Times.MINUTE;

    /** For the clocks of other instances, by which their progress is told. */
    private static final long CLOCK_MARGIN = Times.SECOND;

    private static final int CLEANED_PER_TICK = 1000;

    private final Workspace workspace;
    private final Store store;
    private final SeriesCache cache;
    private final Installer installer;
    private final Forgetter forgetter;
    private final Losses losses;
    private final BackfillOutbox outbox = new BackfillOutbox();

    /** 0 while there is no backfill. */
    private long id;

    private Interval noted = new Interval(0, 0);
    private long notes;

    /** The age at the command's last sign of life. */
    private long heardAt;

    /** Null until this partition is prepared. From then on it neither gives up nor gives way. */
    private @Nullable Ending ending;

    /** On the coordinator: how many partitions there are, and how many of them are prepared. */
    private int partitions;

    private int prepared;

    /** On the coordinator: when it was proposed, until all input from before then has been read and any loss of it is known. */
    private long proposedAt = Times.NEVER;

    /** Whether input has been lost since it began, which it cannot have made up for. */
    private boolean afterLoss;

    /** The wall time at which it heard that all are prepared. */
    private long agreedAt = Times.NEVER;

    private long lastAgreed;
    private InstallCursor cursor = new InstallCursor();

    /** Where what earlier backfills left is still to be deleted; null if nothing is. */
    private byte @Nullable [] leftovers;

    private boolean changed;
    private @Nullable BackfillReport report;

    Installation(Workspace workspace, SeriesCache cache, Installer installer, Forgetter forgetter) {
        this.workspace = workspace;
        this.cache = cache;
        this.installer = installer;
        this.forgetter = forgetter;
        store = workspace.store();
        losses = new Losses(workspace);
        byte[] stored = store.get(Keys.BACKFILL);
        if (stored != null) {
            read(Decoder.versioned(stored));
        }
    }

    void obey(Decoder in, long now) {
        BackfillCommands.Kind kind = BackfillCommands.Kind.values()[in.below(BackfillCommands.Kind.values().length)];
        long sender = in.fixed();
        changed = true;
        if (kind == BackfillCommands.Kind.BEGIN) {
            begin(sender, in.fixed(), new Interval(in.signed(), in.signed()), now);
        } else if (sender == id) {
            heardAt = workspace.clocks().ageAt(now);
            follow(kind, in, now);
        } else {
            turnAway(kind, sender, in);
        }
    }

    private void follow(BackfillCommands.Kind kind, Decoder in, long now) {
        BackfillCommands commands = new BackfillCommands(id);
        switch (kind) {
            case PART -> staging().putPart(new SeriesKey(in.bytes()), in.below(Integer.MAX_VALUE), in.bytes());
            case PROPOSE -> {
                partitions = in.below(Integer.MAX_VALUE);
                Ending proposed = Ending.read(in);
                ending = proposed;
                proposedAt = now;
                tell(1, partitions, out -> commands.prepare(out, partitions, proposed));
            }
            case PREPARE -> {
                in.count();
                ending = Ending.read(in);
                outbox.tell(BackfillCommands.COORDINATOR, commands::prepared);
            }
            case PREPARED -> countPrepared(now);
            case END -> startInstalling(Ending.read(in), now);
            case CANCEL -> giveUp();
            case BEGIN, ALIVE -> {}
        }
    }

    /** For a backfill that this partition has given up: no other may install it then. */
    private void turnAway(BackfillCommands.Kind kind, long sender, Decoder in) {
        if (kind == BackfillCommands.Kind.PROPOSE || kind == BackfillCommands.Kind.PREPARE) {
            tell(0, in.below(Integer.MAX_VALUE), new BackfillCommands(sender)::cancel);
        }
        if (kind != BackfillCommands.Kind.ALIVE && kind != BackfillCommands.Kind.CANCEL) {
            report = new BackfillReport(sender, Stage.DROPPED, 0);
        }
    }

    private void begin(long sender, long fingerprint, Interval range, long now) {
        Pipeline pipeline = workspace.pipeline();
        long age = workspace.clocks().ageAt(now);
        if (fingerprint != pipeline.fingerprint()) {
            report = new BackfillReport(sender, Stage.OTHER_CONFIG, 0);
        } else if (id != 0 && id != sender && (ending != null || age - heardAt < SILENT)) {
            report = new BackfillReport(sender, Stage.BUSY, 0);
        } else if (id != sender) {
            close();
            id = sender;
            Interval widened = pipeline.widenForAll(range, 0);
            noted = new Interval(pipeline.carries() ? -Times.NEVER : widened.start(), widened.end());
            heardAt = age;
            report = new BackfillReport(id, Stage.BEGUN, 0);
        }
    }

    /**
     * What a backfill has read, and the offsets that it names, may be of a log that is no more.
     *
     * @param ofCommands whether the coordinator's decision may be among what is lost, so that waiting for it is in vain
     */
    void lost(Loss loss, boolean ofCommands) {
        if (!losses.put(loss) || id == 0) {
            return;
        }
        afterLoss = true;
        changed = true;
        if (agreedAt == Times.NEVER && (ending == null || partitions > 0 || ofCommands)) {
            tell(1, partitions, new BackfillCommands(id)::cancel);
            giveUp();
        }
    }

    private void countPrepared(long now) {
        if (++prepared == partitions) {
            Ending agreed = Objects.requireNonNull(ending);
            BackfillCommands commands = new BackfillCommands(id);
            tell(1, partitions, out -> commands.end(out, agreed));
            startInstalling(agreed, now);
        }
    }

    private void tell(int from, int to, UnaryOperator<Encoder> command) {
        IntStream.range(from, to).forEach(partition -> outbox.tell(partition, command));
    }

    /** All partitions are prepared, so each is certain to install it. */
    private void startInstalling(Ending agreed, long now) {
        // One that was stored before format 3 had no such round, and other partitions may have finished it unnamed.
        lastAgreed = ending == null ? lastAgreed : id;
        ending = agreed;
        agreedAt = now;
        staging().markEndOfNotes();
    }

    private void giveUp() {
        if (agreedAt == Times.NEVER) {
            report = new BackfillReport(id, Stage.DROPPED, 0);
            close();
        }
    }

    private void close() {
        leftovers = id != 0 || leftovers != null ? Keys.FIRST_OF_BACKFILLS : null;
        id = 0;
        ending = null;
        partitions = 0;
        prepared = 0;
        proposedAt = Times.NEVER;
        afterLoss = false;
        agreedAt = Times.NEVER;
        cursor = new InstallCursor();
        changed = true;
    }

    /**
     * Notes a reading that the backfill may have to add again. Returns whether it came too late and now waits for the
     * backfill, which counts it or reports it.
     */
    boolean holdsBack(Series series, Reading reading, byte @Nullable [] parsedFor, @Nullable Rejection rejection) {
        if (id == 0 || (cursor.done != null && series.key.compareTo(cursor.done) <= 0)) {
            return false;
        }
        // Forgotten rows after the range may be replaced too, and with them all windows in between.
        boolean bears = noted.holds(reading.time())
                || (workspace.recipe().carries() && series.forgotten.atOrAfter(reading.time()) != null);
        boolean late = rejection != null && rejection.reason() == Rejection.Reason.TOO_LATE;
        if (bears && (rejection == null || late)) {
            staging()
                    .note(
                            reading,
                            Objects.requireNonNullElseGet(parsedFor, workspace.pipeline()::labels),
                            late,
                            afterLoss,
                            notes++);
            changed = true;
        }
        return bears && late;
    }

    /** Nothing may be forgotten meanwhile, since that decides which readings are noted and which rows are replaced. */
    boolean isRunning() {
        return id != 0;
    }

    /** Whether some series, here or in another partition, may have their new rows for the range and others not yet. */
    boolean isReplacing(Interval range) {
        return ending != null
                && (workspace.recipe().carries() || (noted.start() < range.end() && range.start() < noted.end()));
    }

    long lastAgreed() {
        return lastAgreed;
    }

    /** Does about that much at most, and returns how much it did. */
    int work(long now, int most) {
        if (leftovers != null) {
            cleanUp(leftovers);
        }
        Ending known = ending;
        if (id != 0 && known == null && workspace.clocks().age() - heardAt > ABANDONED) {
            giveUp();
        }
        if (workspace.clocks().horizon() >= proposedAt + CLOCK_MARGIN) {
            proposedAt = Times.NEVER;
            changed = true;
            countPrepared(now);
        }
        if (known == null || workspace.clocks().horizon() < agreedAt + CLOCK_MARGIN) {
            return 0;
        }
        changed = true;
        // Series that are only on the heap so far must be found in the store.
        cache.flush();
        List<Losses.Known> lost = losses.all();
        int spent = 0;
        while (spent < most) {
            SeriesKey next = cursor.series != null ? cursor.series : nextSeries(known);
            if (next == null) {
                finish(known);
                return spent;
            }
            spent += 10 + step(next, known, lost, now);
            cache.keepToBudget();
        }
        report = new BackfillReport(id, Stage.INSTALLING, cursor.installed);
        return spent;
    }

    private @Nullable SeriesKey nextSeries(Ending known) {
        SeriesKey sent = staging().seriesAfter(cursor.done);
        if (!known.allSeries() || cursor.part > 0) {
            return sent;
        }
        return Stream.of(sent, cache.storedAfter(cursor.done), cache.droppedAfter(cursor.done))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private int step(SeriesKey key, Ending known, List<Losses.Known> lost, long now) {
        Series series = cache.find(key);
        series = series != null ? series : cache.create(key);
        cache.willChange(series);
        cursor.series = key;
        Installer.Done done = installer.step(series, cursor, staging(), known, outbox, now);
        series.rest();
        if (done.series() && cursor.part > 0 && !known.allSeries() && !afterLoss) {
            losses.backfilled(lost, key, workspace.pipeline().widen(key, known.range()));
        }
        if (done.series()) {
            finishSeries(series, now);
        }
        return done.work();
    }

    /** All of the series' slices are installed, and their rows sent. */
    private void finishSeries(Series series, long now) {
        cursor.finishSeries();
        if (!series.watched && !forgetter.dropIfDone(series)) {
            forgetter.heard(series, now);
        }
    }

    /** Every series of this partition is done. */
    private void finish(Ending known) {
        report = new BackfillReport(id, Stage.DONE, cursor.installed);
        Interval range = workspace.pipeline().widenForAll(known.range(), 0);
        if (!afterLoss) {
            losses.backfilled(range, known.allSeries());
        }
        if (known.allSeries()) {
            workspace.sink().sentAnew(range);
        }
        close();
    }

    /** A reading that waited for a backfill and is still there has not counted. */
    private void cleanUp(byte[] from) {
        changed = true;
        leftovers = staging().deleteOthers(from, CLEANED_PER_TICK, note -> {
            if (note.late()) {
                outbox.refuse(note.reading(), Admission.tooLate(note.reading()));
            }
        });
    }

    private Staging staging() {
        return new Staging(store, id);
    }

    BackfillOutbox outbox() {
        return outbox;
    }

    @Nullable
    BackfillReport takeReport() {
        BackfillReport taken = report;
        report = null;
        return taken;
    }

    void flush() {
        if (changed && id == 0 && leftovers == null && lastAgreed == 0) {
            store.delete(Keys.BACKFILL);
        } else if (changed) {
            store.put(Keys.BACKFILL, toBytes());
        }
        changed = false;
    }

    private byte[] toBytes() {
        Encoder out = Encoder.extended(128).fixed(id);
        out.signed(noted.start()).signed(noted.end()).count(notes).signed(agreedAt);
        out.count(cursor.part).count(cursor.installed);
        out.flag(leftovers != null).flag(cursor.done != null).flag(ending != null);
        if (cursor.done != null) {
            out.bytes(cursor.done.bytes());
        }
        if (ending != null) {
            ending.write(out);
        }
        out.count(heardAt).count(partitions).count(prepared).fixed(lastAgreed);
        out.signed(proposedAt).flag(afterLoss);
        cursor.writePlaceInSeries(out);
        return out.toBytes();
    }

    private void read(Decoder in) {
        id = in.fixed();
        noted = new Interval(in.signed(), in.signed());
        notes = in.count();
        agreedAt = in.signed();
        cursor.part = in.below(Integer.MAX_VALUE);
        cursor.installed = in.count();
        leftovers = in.flag() ? Keys.FIRST_OF_BACKFILLS : null;
        boolean anyDone = in.flag();
        boolean ended = in.flag();
        cursor.done = anyDone ? new SeriesKey(in.bytes()) : null;
        ending = ended ? Ending.read(in) : null;
        if (in.isExtended()) {
            heardAt = in.count();
            partitions = in.below(Integer.MAX_VALUE);
            prepared = in.below(Integer.MAX_VALUE);
            lastAgreed = in.fixed();
            proposedAt = in.signed();
            afterLoss = in.flag();
            cursor.readPlaceInSeries(in);
        } else {
            heardAt = workspace.clocks().age();
            agreedAt = ended ? agreedAt : Times.NEVER;
        }
    }
}
