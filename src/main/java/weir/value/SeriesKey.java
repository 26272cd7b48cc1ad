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
    private static final byte ABSENT = 1;
    private static final byte PRESENT = 2;

    private static final byte[] NO_FIELDS = {};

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
        long mixed = ByteWords.mix(0, head);
        for (int at = Long.BYTES; at + Long.BYTES < length; at += Long.BYTES) {
            mixed = ByteWords.mix(mixed, ByteWords.at(bytes, at));
        }
        hash = (int) ByteWords.mix(mixed, tail);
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
        if (before.length == 0 && field instanceof Value.Text only) {
            byte[] ascii = ofAscii(only.text());
            if (ascii != null) {
                return ascii;
            }
        }
        byte[] text = field.isNull() ? new byte[0] : field.text().getBytes(StandardCharsets.UTF_8);
        byte[] bytes = Arrays.copyOf(before, before.length + text.length + 2);
        bytes[before.length] = field.isNull() ? ABSENT : PRESENT;
        for (int at = 0; at < text.length; at++) {
            bytes[before.length + 1 + at] = (byte) (text[at] + 1);
        }
        return bytes;
    }

    private static byte @Nullable [] ofAscii(String text) {
        byte[] bytes = new byte[text.length() + 2];
        bytes[0] = PRESENT;
        int all = 0;
        for (int at = 0; at < text.length(); at++) {
            all |= text.charAt(at);
            bytes[at + 1] = (byte) (text.charAt(at) + 1);
        }
        return all < 0x80 ? bytes : null;
    }

    /** The internal array, which callers must not change. */
    public byte[] bytes() {
        return bytes;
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
