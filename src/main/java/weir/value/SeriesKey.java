package weir.value;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What tells one series from another: the text of each key field, or its absence. The bytes sort as the texts do, by
 * code point and absent first, and among keys of as many fields none is the start of another. Each field is a marker,
 * its UTF-8 with every byte raised by one, and a zero.
 */
public final class SeriesKey implements Comparable<SeriesKey> {
    public static final int MAX_FIELDS = 16;
    public static final int MAX_BYTES = 16 << 10;
    public static final int BYTES_AROUND_FIELD = 2;
    private static final byte ABSENT = 1;
    private static final byte PRESENT = 2;

    private static final byte[] NO_FIELDS = {};

    public static final SeriesKey EMPTY = new SeriesKey(NO_FIELDS);

    private final byte[] bytes;
    private final int hash;

    /** Keys of up to 16 bytes are compared by head, tail and length alone, which avoids a cache miss on the array. */
    private final long head;

    private final long tail;
    private final int length;

    /** From what {@link #bytes()} gave. */
    public SeriesKey(byte[] bytes) {
        this.bytes = bytes;
        length = bytes.length;
        head = ByteWords.head(bytes, 0, length);
        tail = ByteWords.tail(bytes, 0, length);
        hash = hashOf(bytes, 0, length);
    }

    /** The {@link #hashCode} of the key whose bytes lie there. */
    public static int hashOf(byte[] bytes, int from, int to) {
        long mixed = ByteWords.mix(0, ByteWords.head(bytes, from, to));
        for (int at = from + Long.BYTES; at + Long.BYTES < to; at += Long.BYTES) {
            mixed = ByteWords.mix(mixed, ByteWords.at(bytes, at));
        }
        return (int) ByteWords.mix(mixed, ByteWords.tail(bytes, from, to));
    }

    public static SeriesKey of(Value... fields) {
        byte[] bytes = NO_FIELDS;
        for (Value field : fields) {
            bytes = append(bytes, field);
        }
        return new SeriesKey(bytes);
    }

    public SeriesKey with(Value field) {
        return new SeriesKey(append(bytes, field));
    }

    private static byte[] append(byte[] before, Value field) {
        byte[] text = field.isNull() ? NO_FIELDS : field.text().getBytes(StandardCharsets.UTF_8);
        byte[] bytes = new byte[before.length + text.length + BYTES_AROUND_FIELD];
        if (before.length > 0) {
            System.arraycopy(before, 0, bytes, 0, before.length);
        }
        writeField(text, 0, text.length, bytes, before.length);
        bytes[before.length] = field.isNull() ? ABSENT : PRESENT;
        return bytes;
    }

    /** Writes a key's field of that UTF-8, and returns where the next begins. */
    public static int writeField(byte[] utf8, int from, int to, byte[] key, int at) {
        key[at] = PRESENT;
        int shift = at + 1 - from;
        if (to - from < Long.BYTES) {
            for (int next = from; next < to; next++) {
                key[next + shift] = (byte) (utf8[next] + 1);
            }
        } else {
            // UTF-8 has no 0xFF, so no byte carries into the next. The last word may overlap the one before.
            for (int next = from; next < to; next += Long.BYTES) {
                int word = Math.min(next, to - Long.BYTES);
                ByteWords.set(key, word + shift, ByteWords.at(utf8, word) + 0x0101010101010101L);
            }
        }
        key[to + shift] = 0;
        return to + shift + 1;
    }

    /** The internal array, which callers must not change. */
    public byte[] bytes() {
        return bytes;
    }

    /** As {@link #equals}, for the key whose bytes lie there. */
    public boolean hasBytes(byte[] other, int from, int to) {
        return length == to - from
                && head == ByteWords.head(other, from, to)
                && tail == ByteWords.tail(other, from, to)
                && (length <= 2 * Long.BYTES || Arrays.equals(bytes, 0, length, other, from, to));
    }

    /** Whether it has just one field, with that UTF-8. */
    public boolean isOnly(byte[] text) {
        boolean same = text.length == length - 2;
        for (int at = 0; same && at < text.length; at++) {
            same = bytes[at + 1] != 0 && (byte) (bytes[at + 1] - 1) == text[at];
        }
        return same;
    }

    /** The UTF-8 of a key that has just one field; else null. */
    public byte @Nullable [] onlyPart() {
        if (bytes.length < 2) {
            return null;
        }
        byte[] text = new byte[bytes.length - 2];
        for (int at = 0; at < text.length; at++) {
            if (bytes[at + 1] == 0) {
                return null;
            }
            text[at] = (byte) (bytes[at + 1] - 1);
        }
        return text;
    }

    /** Each field as text, or null. */
    public List<Value> texts() {
        return values(0);
    }

    /** Each field as text, but as a number or a boolean where its bit in the mask says that it came without quotes. */
    public List<Value> values(int unquoted) {
        List<Value> values = new ArrayList<>(2);
        for (int start = 0, end = 0; end < bytes.length; end++) {
            if (bytes[end] == 0 && end > start) {
                boolean quoted = (unquoted >> values.size() & 1) == 0;
                values.add(bytes[start] == ABSENT ? Value.NULL : valueIn(start + 1, end, quoted));
                start = end + 1;
            }
        }
        return values;
    }

    private Value valueIn(int from, int to, boolean quoted) {
        byte[] utf8 = new byte[to - from];
        for (int at = 0; at < utf8.length; at++) {
            utf8[at] = (byte) (bytes[from + at] - 1);
        }
        Value text = new Value.Text(new String(utf8, StandardCharsets.UTF_8));
        return quoted
                ? text
                : Objects.requireNonNullElse(
                        text.number(), Value.Bool.of(text.text().equals("true")));
    }

    /** Loads the fields that {@link #equals} needs into the processor's cache. The result means nothing. */
    public long prefetch() {
        return hash + tail + length;
    }

    @Override
    public int compareTo(SeriesKey other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SeriesKey that
                && head == that.head
                && tail == that.tail
                && length == that.length
                && (length <= 2 * Long.BYTES || Arrays.equals(bytes, that.bytes));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return JsonText.of(new Value.Items(texts()));
    }
}
