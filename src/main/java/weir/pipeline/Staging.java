package weir.pipeline;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;
import weir.message.Reading;
import weir.value.Interval;
import weir.value.SeriesKey;

/** What a partition stores aside for one backfill: the parts of its results, and the readings that came while it ran. */
record Staging(Store store, long id) {
    /**
     * @param parsedFor the labels of the config that parsed it; null in formats 1 and 2
     * @param late whether it came too late, and so has neither counted nor been reported
     * @param afterLoss whether it came after a break in the input, so that its offset may be one that was read before
     */
    record Note(byte[] key, Reading reading, byte @Nullable [] parsedFor, boolean late, boolean afterLoss) {
        boolean isLeftToService(BackfillCommands.Ending ending) {
            return afterLoss || ending.leavesToService(reading);
        }

        static Note of(Store.Entry entry) {
            Decoder in = Decoder.versioned(entry.value());
            Reading reading = Reading.read(in);
            return in.isExtended()
                    ? new Note(entry.key(), reading, in.bytes(), in.flag(), in.flag())
                    : new Note(entry.key(), reading, null, false, false);
        }
    }

    /** Reads one series' pieces in order. */
    final class Pieces {
        private final SeriesKey series;
        private final int firstPart;
        private int nextPart;

        Pieces(SeriesKey series, int firstPart) {
            this.series = series;
            this.firstPart = firstPart;
            nextPart = firstPart;
        }

        @Nullable
        Decoder next() {
            ByteArrayOutputStream piece = new ByteArrayOutputStream();
            for (byte[] part; (part = store.get(partKey(series, nextPart))) != null; ) {
                nextPart++;
                Decoder in = Decoder.versioned(part);
                boolean last = in.flag();
                piece.writeBytes(in.bytes());
                if (last) {
                    return in.nested(piece.toByteArray());
                }
            }
            return null;
        }

        /** Deletes those that were read, and returns the number of the next part. */
        int consume() {
            for (int part = firstPart; part < nextPart; part++) {
                store.delete(partKey(series, part));
            }
            return nextPart;
        }
    }

    void putPart(SeriesKey series, int number, byte[] bytes) {
        store.put(partKey(series, number), bytes);
    }

    Pieces pieces(SeriesKey series, int firstPart) {
        return new Pieces(series, firstPart);
    }

    /** The first series with parts after that one, or the very first. */
    @Nullable
    SeriesKey seriesAfter(@Nullable SeriesKey last) {
        byte[] prefix = Keys.ofBackfill(id, 'p').toBytes();
        byte[] from = last == null ? prefix : partKey(last, Integer.MAX_VALUE);
        List<Store.Entry> part = store.first(from, Keys.ofBackfill(id, 'q').toBytes(), 1);
        byte[] key = part.isEmpty() ? null : part.get(0).key();
        return key == null ? null : new SeriesKey(Arrays.copyOfRange(key, prefix.length, key.length - Long.BYTES));
    }

    void note(Reading reading, byte[] parsedFor, boolean late, boolean afterLoss, long serial) {
        Encoder note = Encoder.extended(128);
        reading.write(note);
        store.put(
                noteKey(reading.key(), reading.time()).sortable(serial).toBytes(),
                note.bytes(parsedFor).flag(late).flag(afterLoss).toBytes());
    }

    /** In order of time. */
    void forEachNote(SeriesKey series, Interval range, Consumer<Note> action) {
        store.forEach(
                noteKey(series, range.start()).toBytes(),
                noteKey(series, range.end()).toBytes(),
                entry -> action.accept(Note.of(entry)));
    }

    /** The reading of the note that follows so many others in the range, if there is one. */
    @Nullable
    Reading noteAfter(int others, SeriesKey series, Interval range) {
        List<Store.Entry> notes = store.first(
                noteKey(series, range.start()).toBytes(),
                noteKey(series, range.end()).toBytes(),
                others + 1);
        return notes.size() > others ? Note.of(notes.get(others)).reading() : null;
    }

    /** RocksDB seeks to the next live key, so without this each search for notes would cross all parts deleted so far. */
    void markEndOfNotes() {
        store.put(Keys.ofBackfill(id, 'k').toBytes(), Encoder.extended(1).toBytes());
    }

    void delete(Note note) {
        store.delete(note.key);
    }

    /**
     * Deletes so many entries of other backfills, and gives each note among them to the action.
     *
     * @return where to go on; null if none is left
     */
    byte @Nullable [] deleteOthers(byte[] from, int most, Consumer<Note> action) {
        byte[] own = Keys.ofBackfill(id, 'a').toBytes();
        int letter = own.length - 1;
        byte[] reached = null;
        for (Store.Entry entry : store.first(from, Keys.AFTER_BACKFILLS, most)) {
            reached = entry.key();
            if (Arrays.equals(reached, 0, letter, own, 0, letter)) {
                return Keys.ofBackfill(id, 'z').toBytes();
            }
            if (reached[letter] == 'j') {
                action.accept(Note.of(entry));
            }
            store.delete(reached);
        }
        return reached;
    }

    private byte[] partKey(SeriesKey series, int number) {
        return Keys.ofBackfill(id, 'p').raw(series.bytes()).sortable(number).toBytes();
    }

    private Encoder noteKey(SeriesKey series, long time) {
        return Keys.ofBackfill(id, 'j').raw(series.bytes()).sortable(time);
    }
}
