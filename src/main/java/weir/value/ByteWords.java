package weir.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Bytes taken eight at a time, the first in the lowest bits. */
public final class ByteWords {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private ByteWords() {}

    /** The first place in the range with a line feed or a carriage return; its end if there is none. */
    public static int lineEnd(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            if (at + Long.BYTES <= to) {
                long word = at(bytes, at);
                long low = word - 0x0E0E0E0E0E0E0E0EL & ~word & 0x8080808080808080L;
                if (low == 0) {
                    at += Long.BYTES;
                    continue;
                }
                at += Long.numberOfTrailingZeros(low) >>> 3;
            }
            if (bytes[at] == '\n' || bytes[at] == '\r') {
                return at;
            }
            at++;
        }
        return to;
    }

    public static long at(byte[] bytes, int from) {
        return (long) LONGS.get(bytes, from);
    }

    public static void set(byte[] bytes, int from, long word) {
        LONGS.set(bytes, from, word);
    }

    /** The first eight of the range, or all of it with zeros after. */
    public static long head(byte[] bytes, int from, int to) {
        if (from + Long.BYTES <= bytes.length) {
            return to - from >= Long.BYTES ? at(bytes, from) : at(bytes, from) & (1L << 8 * (to - from)) - 1;
        }
        long word = 0;
        for (int at = to - 1; at >= from; at--) {
            word = word << 8 | bytes[at] & 0xFF;
        }
        return word;
    }

    /** The last eight of a range that has more; else 0. With the head and the length, that is all of up to sixteen. */
    public static long tail(byte[] bytes, int from, int to) {
        return to - from > Long.BYTES ? at(bytes, to - Long.BYTES) : 0;
    }

    /** Each of the 32 bits of the result depends on all that went in. */
    public static long mix(long hash, long word) {
        long mixed = (hash ^ word) * 0x9E3779B97F4A7C15L;
        return (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L >>> 32;
    }
}
