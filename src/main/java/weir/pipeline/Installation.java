package weir.pipeline;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;
import weir.message.Reading;
import weir.value.Interval;
import weir.value.SeriesKey;
import weir.value.Times;

/**
 * One partition's side of a backfill. From its beginning, the readings that arrive for its range are noted. Its results
 * are stored as they come. After its end, once all that it read has been read here too, each series' windows are
 * replaced and the noted readings that it did not read are added again: so each counts once, however the two interleave.
 */
final class Installation {
    private static final long PATIENCE = 7 * Times.DAY;

    /** For the clocks of other instances, by which their progress is told. */
    private static final long CLOCK_MARGIN = Times.SECOND;

    private static final int PAGE = 200;

    private final Workspace workspace;
    private final Store store;
    private final SeriesCache cache;
    private final Installer installer;
    private final Forgetter forgetter;

    /** 0 while there is no backfill. */
    private long id;

    private Interval noted = new Interval(0, 0);
    private long notes;
    private long heardAt;
    private BackfillCommands.@Nullable Ending ending;

    /** The last series that is done, and the next part of the one after it. */
    private @Nullable SeriesKey done;

    private int nextPart;
    private long installed;
    private boolean leftovers;
    private byte[] cleanedUntil = Keys.FIRST_OF_BACKFILLS;
    private boolean changed;
    private @Nullable BackfillReport report;

    Installation(Workspace workspace, SeriesCache cache, Installer installer, Forgetter forgetter) {
        this.workspace = workspace;
        this.cache = cache;
        this.installer = installer;
        this.forgetter = forgetter;
        store = workspace.store();
        byte[] stored = store.get(Keys.BACKFILL);
        if (stored != null) {
            read(Decoder.versioned(stored));
        }
    }

    void obey(Decoder in, long now) {
        BackfillCommands.Kind kind = BackfillCommands.Kind.values()[in.below(BackfillCommands.Kind.values().length)];
        long sender = in.fixed();
        if (kind == BackfillCommands.Kind.BEGIN) {
            begin(sender, in.fixed(), new Interval(in.signed(), in.signed()), now);
        } else if (sender != id) {
            report = new BackfillReport(sender, BackfillReport.Stage.DROPPED, 0);
        } else if (kind == BackfillCommands.Kind.PART) {
            store.put(partKey(new SeriesKey(in.bytes()), in.below(Integer.MAX_VALUE)), in.bytes());
        } else {
            ending = BackfillCommands.Ending.read(in);
            heardAt = now;
            changed = true;
        }
    }

    /** It takes the place of any before it, which leaves each series either as it was or whole. */
    private void begin(long sender, long fingerprint, Interval range, long now) {
        Pipeline pipeline = workspace.pipeline();
        if (fingerprint != pipeline.fingerprint()) {
            report = new BackfillReport(sender, BackfillReport.Stage.OTHER_CONFIG, 0);
            return;
        }
        close();
        id = sender;
        Interval widened = pipeline.widenForAll(range, 0);
        noted = new Interval(pipeline.carries() ? -Times.NEVER : widened.start(), widened.end());
        heardAt = now;
        report = new BackfillReport(id, BackfillReport.Stage.BEGUN, 0);
    }

    private void close() {
        leftovers |= id != 0;
        cleanedUntil = Keys.FIRST_OF_BACKFILLS;
        id = 0;
        ending = null;
        done = null;
        nextPart = 0;
        installed = 0;
        changed = true;
    }

    void observe(Reading reading) {
        if (id != 0
                && noted.holds(reading.time())
                && (done == null || reading.key().compareTo(done) > 0)) {
            Encoder note = Encoder.versioned();
            reading.write(note);
            store.put(noteKey(reading.key(), reading.time()).sortable(notes++).toBytes(), note.toBytes());
            changed = true;
        }
    }

    /** Whether some series may have their new rows for the range by now, and others not yet. */
    boolean isReplacing(Interval range) {
        return ending != null && noted.start() < range.end() && range.start() < noted.end();
    }

    /** Does about that much at most, and returns how much it did. */
    int work(long now, int most) {
        if (leftovers) {
            cleanUp();
        }
        BackfillCommands.Ending known = ending;
        if (id != 0 && known == null && now - heardAt > PATIENCE) {
            close();
        }
        if (known == null || workspace.clocks().horizon() < heardAt + CLOCK_MARGIN) {
            return 0;
        }
        changed = true;
        // Series that are only on the heap so far must be found in the store.
        cache.flush();
        int spent = 0;
        while (spent < most) {
            SeriesKey next = nextSeries(known);
            if (next == null) {
                report = new BackfillReport(id, BackfillReport.Stage.DONE, installed);
                if (known.allSeries()) {
                    workspace.sink().sentAnew(workspace.pipeline().widenForAll(known.range(), 0));
                }
                close();
                return spent;
            }
            spent += 10 + installSlice(next, known, now);
            cache.keepToBudget();
        }
        report = new BackfillReport(id, BackfillReport.Stage.INSTALLING, installed);
        return spent;
    }

    private @Nullable SeriesKey nextSeries(BackfillCommands.Ending known) {
        byte[] prefix = Keys.ofBackfill(id, 'p').toBytes();
        byte[] from = done == null ? prefix : partKey(done, Integer.MAX_VALUE);
        List<Store.Entry> part = store.first(from, Keys.ofBackfill(id, 'q').toBytes(), 1);
        byte[] key = part.isEmpty() ? null : part.get(0).key();
        SeriesKey sent =
                key == null ? null : new SeriesKey(Arrays.copyOfRange(key, prefix.length, key.length - Long.BYTES));
        SeriesKey stored = known.allSeries() && nextPart == 0 ? cache.storedAfter(done) : null;
        return sent == null || (stored != null && stored.compareTo(sent) < 0) ? stored : sent;
    }

    private int installSlice(SeriesKey key, BackfillCommands.Ending known, long now) {
        Series series = cache.find(key);
        if (series == null) {
            series = cache.create(key);
            series.lastSeen = workspace.clocks().ageAt(now);
            forgetter.watch(series, now);
        }
        cache.willChange(series);
        Decoder first = nextPiece(key);
        Installer.Done step = installer.install(
                series,
                first,
                () -> Objects.requireNonNull(nextPiece(key)),
                known,
                (range, action) -> replay(key, range, known, action),
                now);
        series.rest();
        if (step.last()) {
            done = key;
            nextPart = 0;
            installed += first == null ? 0 : 1;
        }
        return step.windows();
    }

    private @Nullable Decoder nextPiece(SeriesKey series) {
        ByteArrayOutputStream piece = new ByteArrayOutputStream();
        for (byte[] part; (part = store.get(partKey(series, nextPart))) != null; ) {
            store.delete(partKey(series, nextPart++));
            Decoder in = Decoder.versioned(part);
            boolean last = in.flag();
            piece.writeBytes(in.bytes());
            if (last) {
                return in.nested(piece.toByteArray());
            }
        }
        return null;
    }

    private void replay(SeriesKey series, Interval range, BackfillCommands.Ending known, Consumer<Reading> action) {
        store.forEach(
                noteKey(series, range.start()).toBytes(),
                noteKey(series, range.end()).toBytes(),
                note -> {
                    Reading reading = Reading.read(Decoder.versioned(note.value()));
                    if (known.leavesToService(reading)) {
                        action.accept(reading);
                    }
                });
    }

    /** Deletes a page of what earlier backfills left. */
    private void cleanUp() {
        List<Store.Entry> page = store.first(cleanedUntil, Keys.AFTER_BACKFILLS, PAGE);
        leftovers = !page.isEmpty();
        changed = true;
        byte[] current = Keys.ofBackfill(id, 'a').toBytes();
        for (Store.Entry entry : page) {
            if (Arrays.equals(entry.key(), 0, current.length - 1, current, 0, current.length - 1)) {
                cleanedUntil = Keys.ofBackfill(id, 'z').toBytes();
                return;
            }
            store.delete(entry.key());
            cleanedUntil = entry.key();
        }
    }

    private byte[] partKey(SeriesKey series, int number) {
        return Keys.ofBackfill(id, 'p').raw(series.bytes()).sortable(number).toBytes();
    }

    private Encoder noteKey(SeriesKey series, long time) {
        return Keys.ofBackfill(id, 'j').raw(series.bytes()).sortable(time);
    }

    @Nullable
    BackfillReport takeReport() {
        BackfillReport taken = report;
        report = null;
        return taken;
    }

    void flush() {
        if (changed && id == 0 && !leftovers) {
            store.delete(Keys.BACKFILL);
        } else if (changed) {
            Encoder out = Encoder.versioned()
                    .fixed(id)
                    .signed(noted.start())
                    .signed(noted.end())
                    .count(notes)
                    .signed(heardAt);
            out.count(nextPart)
                    .count(installed)
                    .flag(leftovers)
                    .flag(done != null)
                    .flag(ending != null);
            if (done != null) {
                out.bytes(done.bytes());
            }
            if (ending != null) {
                ending.write(out);
            }
            store.put(Keys.BACKFILL, out.toBytes());
        }
        changed = false;
    }

    private void read(Decoder in) {
        id = in.fixed();
        noted = new Interval(in.signed(), in.signed());
        notes = in.count();
        heardAt = in.signed();
        nextPart = in.below(Integer.MAX_VALUE);
        installed = in.count();
        leftovers = in.flag();
        boolean anyDone = in.flag();
        boolean ended = in.flag();
        done = anyDone ? new SeriesKey(in.bytes()) : null;
        ending = ended ? BackfillCommands.Ending.read(in) : null;
    }
}
