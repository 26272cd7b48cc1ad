package weir.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weir.time.Interval;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.Value;

/** Writes the stored form of things, which {@link Decoder} reads back in the same order. */
public final class Encoder {
    /** The first byte of every stored value is its format: see docs/formats.md. */
    static final int PLAIN_FORMAT = 1;

    /** For the chunks and segments of a timeline. */
    static final int COMPACT_FORMAT = 2;

    /** Compact too. It is for values that have gained fields since format 2. */
    public static final int EXTENDED_FORMAT = 3;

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

    /** Only in the compact format: a real that is a small whole number of thousandths, as most readings are. */
    static final int THOUSANDTHS = 9;

    /** A real that is followed by what {@link Num.Real#roundedOff rounding took from it}. */
    static final int ROUNDED = 10;

    private byte[] bytes;
    private int size;
    private boolean compact;
    private @Nullable Names names;

    public Encoder() {
        this(64);
    }

    /** @param room for about how many bytes */
    public Encoder(int room) {
        bytes = new byte[room];
    }

    /** Starts a value that stands alone in a store or a topic. */
    public static Encoder versioned() {
        return new Encoder().count(PLAIN_FORMAT);
    }

    public static Encoder extended(int room) {
        Encoder out = new Encoder(room).count(EXTENDED_FORMAT);
        out.compact = true;
        return out;
    }

    /** A number that is not negative: one byte below 128. */
    public Encoder count(long count) {
        reserve(10);
        byte[] into = bytes;
        int at = size;
        long rest = count;
        while ((rest & ~0x7FL) != 0) {
            into[at++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        into[at] = (byte) rest;
        size = at + 1;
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
            names = new Names();
        }
        int known = names.numberOf(name);
        return known > 0 ? count(known) : count(0).text(name);
    }

    public Encoder path(Path path) {
        count(path.depth());
        for (int depth = 0; depth < path.depth(); depth++) {
            Path.Step step = path.step(depth);
            String name = step.name();
            if (name == null) {
                flag(false).signed(step.index());
            } else {
                flag(true).name(name);
            }
        }
        return this;
    }

    public Encoder interval(Interval interval) {
        return signed(interval.start()).signed(interval.end());
    }

    /** A flag and, unless it is null, the thing. */
    public <T> Encoder optional(@Nullable T thing, BiConsumer<T, Encoder> writer) {
        flag(thing != null);
        if (thing != null) {
            writer.accept(thing, this);
        }
        return this;
    }

    /** With their count first. */
    public <T> Encoder list(Collection<T> things, BiConsumer<T, Encoder> writer) {
        count(things.size());
        things.forEach(thing -> writer.accept(thing, this));
        return this;
    }

    public Encoder optional(@Nullable Interval interval) {
        return interval == null ? flag(false) : flag(true).interval(interval);
    }

    public Encoder optional(@Nullable SeriesKey series) {
        return series == null ? flag(false) : flag(true).bytes(series.bytes());
    }

    public Encoder moment(Moment moment) {
        return signed(moment.time())
                .signed(moment.stamp())
                .count(moment.partition())
                .count(moment.offset())
                .count(moment.index());
    }

    public Encoder value(Value value) {
        if (value instanceof Num.Real real && real.roundedOff() == 0) {
            int thousandths = compact ? (int) Math.rint(real.value() * 1000) : 0;
            return thousandths != 0 && thousandths / 1000.0 == real.value()
                    ? count(THOUSANDTHS).signed(thousandths)
                    : count(REAL).real(real.value());
        } else if (value instanceof Num.Whole whole) {
            return count(WHOLE).signed(whole.value());
        }
        return otherValue(value);
    }

    /** Apart, so that the compiler can copy the few lines for numbers into their callers. */
    private Encoder otherValue(Value value) {
        if (value instanceof Value.Text text) {
            return count(TEXT).text(text.text());
        } else if (value instanceof Num.Real real) {
            return count(ROUNDED).real(real.value()).signed(real.roundedOff());
        } else if (value instanceof Fields fields) {
            return count(FIELDS).members(fields, 0);
        } else if (value instanceof Value.Items array) {
            count(ITEMS).count(array.items().size());
            array.items().forEach(this::value);
            return this;
        } else if (value instanceof Num.Big big) {
            return count(BIG).bytes(big.value().toByteArray());
        }
        return count(value.isNull() ? NULL : value == Value.Bool.TRUE ? TRUE : FALSE);
    }

    /** The members of an object from the given place on, without a tag. */
    public Encoder members(Fields fields, int first) {
        count(fields.size() - first);
        for (int at = first; at < fields.size(); at++) {
            name(fields.name(at)).value(fields.value(at));
        }
        return this;
    }

    /** The members of an object without the named ones. Only the first 64 members can be left out. */
    public Encoder membersBut(Fields fields, List<String> leftOut) {
        int kept = fields.size();
        long skipped = 0;
        for (int at = 0; at < leftOut.size(); at++) {
            int place = fields.placeOf(leftOut.get(at));
            if (place >= 0 && place < Long.SIZE && (skipped >>> place & 1) == 0) {
                skipped |= 1L << place;
                kept--;
            }
        }
        count(kept);
        for (int at = 0; at < fields.size(); at++, skipped >>>= 1) {
            if ((skipped & 1) == 0) {
                name(fields.name(at)).value(fields.value(at));
            }
        }
        return this;
    }

    public int size() {
        return size;
    }

    /** Goes back to just after the format, and keeps its buffer. */
    public void restart() {
        size = 1;
        if (names != null) {
            names.clear();
        }
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * (bytes.length < 128 ? 4 : 2)));
        }
    }
}
