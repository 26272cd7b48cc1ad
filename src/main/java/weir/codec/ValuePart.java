package weir.codec;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** A part of a value that is too large for one Kafka record. */
public record ValuePart(boolean last, byte[] bytes) {
    /** Gives the taker each part of at most that size, with its index. Returns their number. */
    public static int split(byte[] whole, int size, ObjIntConsumer<ValuePart> taker) {
        int count = 0;
        for (int start = 0; start < whole.length; start += size) {
            int end = Math.min(whole.length, start + size);
            taker.accept(new ValuePart(end == whole.length, Arrays.copyOfRange(whole, start, end)), count++);
        }
        return count;
    }

    /** Asks for the parts by index, up to the last one. Returns null if one is missing. */
    public static byte @Nullable [] join(IntFunction<@Nullable ValuePart> parts) {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        ValuePart part;
        for (int index = 0; (part = parts.apply(index)) != null; index++) {
            whole.writeBytes(part.bytes);
            if (part.last) {
                return whole.toByteArray();
            }
        }
        return null;
    }

    public byte[] appendTo(Encoder header) {
        return header.flag(last).bytes(bytes).toBytes();
    }

    public static ValuePart read(Decoder in) {
        return new ValuePart(in.flag(), in.bytes());
    }
}
