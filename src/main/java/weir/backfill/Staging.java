package weir.backfill;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.backfill.Slice.PieceKind;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.ValuePart;
import weir.engine.operators.window.WindowOperator;
import weir.engine.state.StateKeys;
import weir.message.Reading;
import weir.message.Rejection;
import weir.plan.Pipeline;
import weir.store.Store;
import weir.time.Interval;
import weir.value.SeriesKey;

/** What a partition stores aside for one backfill: the parts of its results, and the readings that came while it ran. */
record Staging(Store store, long id) {
    /**
     * @param parsedWith the aggregate fingerprint of the config that parsed it; null in formats 1 and 2
     * @param late whether it came too late, and so has neither counted nor been reported
     * @param afterLoss whether it came after a break in the input, so that its offset may be one that was read before
     */
    record StagedReading(byte[] key, Reading reading, byte @Nullable [] parsedWith, boolean late, boolean afterLoss) {
        boolean isLeftToService(BackfillCommands.Proposal proposal) {
            return afterLoss || proposal.leavesToService(reading);
        }

        /** Null if that is the pipeline's own. */
        byte @Nullable [] parsedWithOther(Pipeline pipeline) {
            return Arrays.equals(parsedWith, pipeline.aggregateFingerprint()) ? null : parsedWith;
        }

        static StagedReading of(Store.KeyValue entry) {
            Decoder in = Decoder.versioned(entry.value());
            Reading reading = Reading.read(in);
            return in.isExtended()
                    ? new StagedReading(entry.key(), reading, in.bytes(), in.flag(), in.flag())
                    : new StagedReading(entry.key(), reading, null, false, false);
        }
    }

    /** Reads one series' pieces in order. A piece is what a {@link PieceWriter} sent at once, in one part or several. */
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
            byte[] first = store.get(partKey(series, nextPart));
            byte[] piece = ValuePart.join(index -> readPart(index == 0 ? first : store.get(partKey(series, nextPart))));
            return first == null || piece == null
                    ? null
                    : Decoder.versioned(first).nested(piece);
        }

        private @Nullable ValuePart readPart(byte @Nullable [] stored) {
            if (stored == null) {
                return null;
            }
            nextPart++;
            return ValuePart.read(Decoder.versioned(stored));
        }

        /** Passes over the rest of the slice whose header was read, as {@link #consume} does. */
        int skipSlice() {
            int afterSlice = nextPart;
            for (Decoder piece; (piece = next()) != null && piece.oneOf(PieceKind.values()) != PieceKind.HEADER; ) {
                afterSlice = nextPart;
            }
            nextPart = afterSlice;
            return consume();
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
        byte[] prefix = StateKeys.ofBackfill(id, 'p').toBytes();
        byte[] from = last == null ? prefix : partKey(last, Integer.MAX_VALUE);
        List<Store.KeyValue> part =
                store.first(from, StateKeys.ofBackfill(id, 'q').toBytes(), 1);
        byte[] key = part.isEmpty() ? null : part.get(0).key();
        return key == null ? null : new SeriesKey(Arrays.copyOfRange(key, prefix.length, key.length - Long.BYTES));
    }

    void putReading(Reading reading, byte[] parsedWith, boolean late, boolean afterLoss, long serial) {
        Encoder out = Encoder.extended(128);
        reading.write(out);
        byte[] key = readingKey(reading.key(), reading.time()).sortable(serial).toBytes();
        store.put(key, out.bytes(parsedWith).flag(late).flag(afterLoss).toBytes());
    }

    /** In order of time. */
    void forEachReading(SeriesKey series, Interval range, Consumer<StagedReading> action) {
        byte[] from = readingKey(series, range.start()).toBytes();
        byte[] to = readingKey(series, range.end()).toBytes();
        store.forEach(from, to, entry -> action.accept(StagedReading.of(entry)));
    }

    /**
     * Deletes the readings of the range, and gives those that the backfill did not read to the adder. Returns how many there were.
     *
     * @param adder returns why the reading does not count, if it does not
     */
    int takeReadings(
            SeriesKey series,
            Interval range,
            BackfillCommands.Proposal proposal,
            BackfillOutbox outbox,
            Function<StagedReading, @Nullable Rejection> adder) {
        int[] count = {0};
        forEachReading(series, range, staged -> {
            Rejection rejection = staged.isLeftToService(proposal)
                    ? adder.apply(staged)
                    : staged.late() && proposal.files() ? WindowOperator.tooLate(staged.reading()) : null;
            if (rejection != null) {
                outbox.refuse(staged.reading(), rejection);
            }
            store.delete(staged.key);
            count[0]++;
        });
        return count[0];
    }

    /** The one that follows so many others in the range, if there is one. */
    @Nullable
    Reading readingAfter(int others, SeriesKey series, Interval range) {
        byte[] from = readingKey(series, range.start()).toBytes();
        byte[] to = readingKey(series, range.end()).toBytes();
        List<Store.KeyValue> readings = store.first(from, to, others + 1);
        return readings.size() > others ? StagedReading.of(readings.get(others)).reading() : null;
    }

    /** RocksDB seeks to the next live key, so without this each search for readings would cross all parts deleted so far. */
    void markEndOfReadings() {
        store.put(StateKeys.ofBackfill(id, 'k').toBytes(), Encoder.extended(1).toBytes());
    }

    /**
     * Deletes so many entries of other backfills, and gives each reading among them to the action.
     *
     * @return where to go on; null if none is left
     */
    byte @Nullable [] deleteOthers(byte[] from, int most, Consumer<StagedReading> action) {
        byte[] own = StateKeys.ofBackfill(id, 'a').toBytes();
        int letter = own.length - 1;
        byte[] reached = null;
        for (Store.KeyValue entry : store.first(from, StateKeys.AFTER_BACKFILLS, most)) {
            reached = entry.key();
            if (Arrays.equals(reached, 0, letter, own, 0, letter)) {
                return StateKeys.ofBackfill(id, 'z').toBytes();
            }
            if (reached[letter] == 'j') {
                action.accept(StagedReading.of(entry));
            }
            store.delete(reached);
        }
        return reached;
    }

    private byte[] partKey(SeriesKey series, int number) {
        Encoder prefix = StateKeys.ofBackfill(id, 'p').raw(series.bytes());
        return prefix.sortable(number).toBytes();
    }

    private Encoder readingKey(SeriesKey series, long time) {
        return StateKeys.ofBackfill(id, 'j').raw(series.bytes()).sortable(time);
    }
}
