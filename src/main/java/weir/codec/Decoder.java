package weir.codec;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.time.Interval;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.Value;

/** Reads what {@link Encoder} wrote. Bytes that it cannot have written give {@link UnreadableState}. */
public final class Decoder {
    /** A row can put a message's deepest value under a path as deep. */
    public static final int MAX_DEPTH = 3 * Value.MAX_DEPTH;

    private final byte[] bytes;
    private final List<String> names = new ArrayList<>();
    private int at;
    private int format = Encoder.PLAIN_FORMAT;

    public Decoder(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Decoder versioned(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        long format = in.count();
        if (format < Encoder.PLAIN_FORMAT || format > Encoder.EXTENDED_FORMAT) {
            throw new UnreadableState("it has format " + format + " and this release reads formats 1 to "
                    + Encoder.EXTENDED_FORMAT + "; run the release that wrote it");
        }
        in.format = (int) format;
        return in;
    }

    /** For bytes that were stored inside this value, and so have its format. */
    public Decoder nested(byte[] inner) {
        Decoder in = new Decoder(inner);
        in.format = format;
        return in;
    }

    public boolean isCompact() {
        return format >= Encoder.COMPACT_FORMAT;
    }

    /** Whether it has the fields that format 3 added. */
    public boolean isExtended() {
        return format >= Encoder.EXTENDED_FORMAT;
    }

    public boolean hasMore() {
        return at < bytes.length;
    }

    public long count() {
        if (at < bytes.length && bytes[at] >= 0) {
            return bytes[at++];
        }
        return longCount();
    }

    private long longCount() {
        long count = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes[advance(1)];
            count |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return count;
            }
        }
        throw new UnreadableState("a number has no end");
    }

    /** The count of things that follow, each of a byte or more. */
    public int size() {
        return below(bytes.length - at);
    }

    /** A count that must be less than the limit. */
    public int below(int limit) {
        long count = count();
        if (count < 0 || count >= limit) {
            throw new UnreadableState(count + " stands where less than " + limit + " is expected");
        }
        return (int) count;
    }

    /** A constant that was stored by its position. */
    public <E extends Enum<E>> E oneOf(E[] constants) {
        return constants[below(constants.length)];
    }

    public int integer() {
        return below(Integer.MAX_VALUE);
    }

    /** Reads a count, and then that many things. */
    public void repeat(Runnable reader) {
        for (int left = size(); left > 0; left--) {
            reader.run();
        }
    }

    public long signed() {
        long folded = count();
        return folded >>> 1 ^ -(folded & 1);
    }

    public boolean flag() {
        return below(2) == 1;
    }

    public long fixed() {
        return (long) Encoder.LONGS.get(bytes, advance(Long.BYTES));
    }

    public double real() {
        return Double.longBitsToDouble(fixed());
    }

    public long sortable() {
        return fixed() ^ Long.MIN_VALUE;
    }

    public byte[] bytes() {
        return raw(size());
    }

    public byte[] raw(int length) {
        return Arrays.copyOfRange(bytes, advance(length), at);
    }

    public String text() {
        int length = size();
        return new String(bytes, advance(length), length, StandardCharsets.UTF_8);
    }

    public String name() {
        int known = below(names.size() + 1);
        if (known > 0) {
            return names.get(known - 1);
        }
        // Interned, or each series would keep its own copy, and every comparison of names would miss the cache.
        String name = text().intern();
        names.add(name);
        return name;
    }

    public Path path() {
        return new Path(list(in -> flag() ? Path.Step.member(name()) : Path.Step.item((int) signed())));
    }

    public Interval interval() {
        return new Interval(signed(), signed());
    }

    public SeriesKey series() {
        return new SeriesKey(bytes());
    }

    public <T> @Nullable T optional(Function<Decoder, T> reader) {
        return flag() ? reader.apply(this) : null;
    }

    public <T> List<T> list(Function<Decoder, T> reader) {
        List<T> things = new ArrayList<>(0);
        for (int left = size(); left > 0; left--) {
            things.add(reader.apply(this));
        }
        return things;
    }

    public Moment moment() {
        return new Moment(signed(), signed(), integer(), count(), integer());
    }

    public Num number() {
        if (value() instanceof Num number && number.number() != null) {
            return number;
        }
        throw new UnreadableState("a number is missing");
    }

    public Fields fields() {
        if (value() instanceof Fields fields) {
            return fields;
        }
        throw new UnreadableState("an object is missing");
    }

    public Value value() {
        return value(0);
    }

    private Value value(int depth) {
        int tag = below(Encoder.ROUNDED + 1);
        return switch (tag) {
            case Encoder.THOUSANDTHS -> Num.of((double) signed() / 1000);
            case Encoder.REAL -> Num.of(real());
            case Encoder.WHOLE -> Num.of(signed());
            default -> otherValue(tag, depth);
        };
    }

    private Value otherValue(int tag, int depth) {
        if (depth > MAX_DEPTH) {
            throw new UnreadableState("a value is nested too deeply");
        }
        return switch (tag) {
            case Encoder.FALSE -> Value.Bool.FALSE;
            case Encoder.TRUE -> Value.Bool.TRUE;
            case Encoder.ROUNDED -> new Num.Real(real(), (byte) signed());
            case Encoder.BIG -> big(bytes());
            case Encoder.TEXT -> new Value.Text(text());
            case Encoder.ITEMS -> new Value.Items(list(in -> value(depth + 1)));
            case Encoder.FIELDS -> members(Fields.EMPTY, depth + 1);
            default -> Value.NULL;
        };
    }

    private static Num big(byte[] digits) {
        if (digits.length == 0) {
            throw new UnreadableState("an integer has no digits");
        }
        return Num.of(new BigInteger(digits));
    }

    /** An object of the given members and the stored ones. */
    public Fields membersAfter(Fields given) {
        return members(given, 1);
    }

    private Fields members(Fields given, int depth) {
        int size = size();
        Fields.Builder fields = new Fields.Builder(given.size() + size).putAll(given);
        for (int left = size; left > 0; left--) {
            fields.put(name(), value(depth));
        }
        return fields.build();
    }

    private int advance(int length) {
        if (length > bytes.length - at) {
            throw new UnreadableState("it ends too early");
        }
        at += length;
        return at - length;
    }
}
