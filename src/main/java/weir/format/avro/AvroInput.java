package weir.format.avro;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import weir.format.MessageLimits;
import weir.json.Json;
import weir.message.Rejected;
import weir.table.Utf8;

/** Avro's decoder over the bytes of one message. Every length and count is checked before anything is made of that size. */
final class AvroInput {
    final byte[] bytes;
    final BinaryDecoder decoder;
    final MessageLimits limits = new MessageLimits();
    private final int end;

    AvroInput(byte[] bytes, int from, int end) {
        this.bytes = bytes;
        this.end = end;
        decoder = DecoderFactory.get().binaryDecoder(bytes, from, end - from, null);
    }

    int remaining() {
        return decoder.remainingBytes();
    }

    int position() {
        return end - remaining();
    }

    /** Of a string or of bytes. */
    int length() throws IOException {
        return fitting(decoder.readLong());
    }

    private int fitting(long length) throws IOException {
        if (length < 0 || length > remaining()) {
            throw new IOException("it promises " + length + " bytes where " + remaining() + " are left");
        }
        return (int) length;
    }

    /** Moves past that many bytes, and returns where they start. */
    int take(int length) throws IOException {
        int start = position();
        decoder.skipFixed(fitting(length));
        return start;
    }

    String string() throws IOException {
        int length = length();
        int start = take(length);
        String text = new String(bytes, start, length, StandardCharsets.UTF_8);
        if (text.indexOf('\uFFFD') >= 0 && Utf8.decode(Arrays.copyOfRange(bytes, start, start + length)) == null) {
            throw new IOException("a string is not UTF-8");
        }
        return text;
    }

    boolean bool() throws IOException {
        byte value = bytes[take(1)];
        if (value != 0 && value != 1) {
            throw new IOException("a boolean is " + value);
        }
        return value == 1;
    }

    /** Which of that many branches of a union, or symbols of an enum. */
    int choice(int count) throws IOException {
        int index = decoder.readInt();
        if (index < 0 || index >= count) {
            throw new IOException("it has the index " + index + " in a union or an enum of " + count);
        }
        return index;
    }

    /** How many items the next block of an array or a map has; 0 after the last. */
    int block() throws IOException, Rejected {
        long written = decoder.readLong();
        if (written < 0) {
            length();
        }
        long count = Math.abs(written);
        if (count < 0 || (count > remaining() && count > Json.MAX_VALUES)) {
            throw new IOException("it promises " + count + " items where " + remaining() + " bytes are left");
        }
        limits.count(count);
        return (int) count;
    }
}
