package weir.message;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.json.JsonPlaces;
import weir.json.Selection;
import weir.time.Times;
import weir.value.Num;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.Value;

/**
 * Reads messages that are one plain reading each into {@link ReadingColumns}. It judges nothing: a message that might be
 * rejected, or needs any other care, is left to the {@link MessageReader}. Thread-safe.
 */
public final class ColumnReader {
    /** A message that it leaves is parsed twice. Once those outnumber the others by so many, it leaves the rest of a batch. */
    private static final int PATIENCE = 8;

    /** Two doubles hold the exact sum of billions of integers below this. */
    private static final double LARGEST = 0x1p42;

    /** The key fields, the time and then the numbers. */
    private final List<Path> places;

    private final int keyFields;
    private final Selection selection;
    private final TimeReader times;
    private final Validity validity;
    private final UnseenFields unseen;

    private ColumnReader(List<Path> places, int keyFields, TimeReader times, Validity validity, UnseenFields unseen) {
        this.places = places;
        this.keyFields = keyFields;
        this.times = times;
        this.validity = validity;
        this.unseen = unseen;
        selection = Selection.of(places);
    }

    /** Null if the input needs more than columns can hold. */
    static @Nullable ColumnReader of(InputSettings input, List<Path> numbers, Validity validity, UnseenFields unseen) {
        TimeSettings time = input.time();
        if (time == null || time.paths().size() > 1 || !time.zone().getRules().isFixedOffset()) {
            return null;
        }
        List<Path> places = Stream.of(input.keyPaths(), time.paths(), numbers)
                .flatMap(List::stream)
                .toList();
        boolean plain = input.formatType() == InputFormat.JSON
                && input.shape().equals(Shape.PLAIN)
                && !input.hasSpans()
                && time.fallback() == null
                && input.wholeKeyPaths().equals(input.keyPaths())
                && places.stream().noneMatch(Path::readsEnvelope);
        return plain && JsonPlaces.canRead(places)
                ? new ColumnReader(places, input.key().size(), new TimeReader(time, false), validity, unseen)
                : null;
    }

    public ColumnBatch newBatch(int mostMessages, long now) {
        return new ColumnBatch(mostMessages, now);
    }

    /** Fills the columns of one batch, on one thread. */
    public final class ColumnBatch {
        private final JsonPlaces json = new JsonPlaces(selection, places.size(), keyFields);
        private final ReadingColumns columns;
        private final long now;

        /** A bit for each place that {@link UnseenFields} still looks out for. */
        private long awaited;

        private int left;

        private ColumnBatch(int mostMessages, long now) {
            this.now = now;
            columns = new ReadingColumns(mostMessages);
            for (int place = 0; place < places.size(); place++) {
                awaited |= unseen.awaits(places.get(place)) ? 1L << place : 0;
            }
        }

        /** Returns whether the message is now a reading in the columns. */
        public boolean tryAdd(byte[] message, int from, int to) {
            boolean added = left <= columns.size() + PATIENCE && json.read(message, from, to) && add(message);
            left += added ? 0 : 1;
            return added;
        }

        private boolean add(byte[] message) {
            long found = json.found();
            long keyAndTime = (2L << keyFields) - 1;
            long numbers = found & ~keyAndTime;
            if ((found & keyAndTime) != keyAndTime || (found & awaited) != 0 || !hasKey() || !arePlain(numbers)) {
                return false;
            }
            long time = times.plainTime(json.value(keyFields), now);
            if (time == Times.NEVER) {
                return false;
            }
            for (int key = 0; key < keyFields; key++) {
                columns.addKeyField(message, json.start(key), json.end(key));
            }
            for (long rest = numbers; rest != 0; rest &= rest - 1) {
                int place = Long.numberOfTrailingZeros(rest);
                if (json.value(place) instanceof Num number) {
                    columns.addNumber(place - keyFields - 1, number);
                }
            }
            columns.endReading(time, json.unquoted());
            return true;
        }

        private boolean hasKey() {
            int bytes = 0;
            for (int key = 0; key < keyFields; key++) {
                bytes += json.end(key) - json.start(key) + SeriesKey.BYTES_AROUND_FIELD;
            }
            return keyFields == 0 || (json.end(0) > json.start(0) && bytes <= SeriesKey.MAX_BYTES);
        }

        private boolean arePlain(long numbers) {
            for (long rest = numbers; rest != 0; rest &= rest - 1) {
                Value value = json.value(Long.numberOfTrailingZeros(rest));
                if (!value.isNull() && (!isPlain(value) || validity.isNullValue(value))) {
                    return false;
                }
            }
            return true;
        }

        public ReadingColumns columns() {
            return columns;
        }
    }

    /** Whether it is not too large, and no other number ties with it, as 0.0 does with -0.0. */
    private static boolean isPlain(Value value) {
        return value instanceof Num number
                && Math.abs(number.toDouble()) < LARGEST
                && Double.compare(number.toDouble(), -0.0) != 0;
    }
}
