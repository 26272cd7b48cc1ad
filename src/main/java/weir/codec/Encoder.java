package weir.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.value.Fields;
import weir.value.Moment;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** Writes the stored form of things, which {@link Decoder} reads back in the same order. */
public final class Encoder {
    /** The first byte of every stored value. */
    static final int FORMAT = 1;

    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    static final int NULL = 0;
    static final int FALSE = 1;
    static final int TRUE = 2;
    static final int WHOLE = 3;
    static final int BIG = 4;
    static final int REAL = 5;
    static final int TEXT = 6;
    static final int ITEMS = 7;
    static final int FIELDS = 8;

    private byte[] bytes = new byte[64];
    private int size;
    private @Nullable Map<String, Integer> names;

    /** Starts a value that stands alone in a store or a topic. */
    public static Encoder versioned() {
        return new Encoder().count(FORMAT);
    }

    /** A number that is not negative: one byte below 128. */
    public Encoder count(long count) {
        reserve(10);
        long rest = count;
        while ((rest & ~0x7FL) != 0) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    public Encoder signed(long number) {
        return count(number << 1 ^ number >> 63);
    }

    public Encoder flag(boolean flag) {
        return count(flag ? 1 : 0);
    }

    public Encoder fixed(long bits) {
        reserve(Long.BYTES);
        LONGS.set(bytes, size, bits);
        size += Long.BYTES;
        return this;
    }

    public Encoder real(double number) {
        return fixed(Double.doubleToLongBits(number));
    }

    /** Eight bytes that sort as the number does, for keys. */
    public Encoder sortable(long number) {
        return fixed(number ^ Long.MIN_VALUE);
    }

    /** With its length first. */
    public Encoder bytes(byte[] content) {
        return count(content.length).raw(content);
    }

    public Encoder raw(byte[] content) {
        reserve(content.length);
        System.arraycopy(content, 0, bytes, size, content.length);
        size += content.length;
        return this;
    }

    public Encoder text(String text) {
        return bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Text that is likely to recur, and is then only a number. */
    public Encoder name(String name) {
        if (names == null) {
            names = new HashMap<>();
        }
        Integer known = names.get(name);
        if (known != null) {
            return count(known);
        }
        names.put(name, names.size() + 1);
        return count(0).text(name);
    }

    public Encoder path(Path path) {
        count(path.depth());
        for (Path.Step step : path.steps()) {
            String name = step.name();
            if (name == null) {
                flag(false).signed(step.index());
            } else {
                flag(true).name(name);
            }
        }
        return this;
    }

    public Encoder moment(Moment moment) {
        return signed(moment.time())
                .signed(moment.stamp())
                .count(moment.partition())
                .count(moment.offset())
                .count(moment.index());
    }

    public Encoder value(Value value) {
        if (value instanceof Num.Real real) {
            return count(REAL).real(real.value());
        } else if (value instanceof Num.Whole whole) {
            return count(WHOLE).signed(whole.value());
        } else if (value instanceof Value.Text text) {
            return count(TEXT).text(text.text());
        } else if (value instanceof Fields fields) {
            count(FIELDS).count(fields.size());
            for (int at = 0; at < fields.size(); at++) {
                name(fields.name(at)).value(fields.value(at));
            }
            return this;
        } else if (value instanceof Value.Items array) {
            count(ITEMS).count(array.items().size());
            array.items().forEach(this::value);
            return this;
        } else if (value instanceof Num.Big big) {
            return count(BIG).bytes(big.value().toByteArray());
        }
        return count(value.isNull() ? NULL : value == Value.Bool.TRUE ? TRUE : FALSE);
    }

    public int size() {
        return size;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * (bytes.length < 1024 ? 8 : 2)));
        }
    }
}
