package weir.table;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** A file's text as UTF-8 without a byte order mark, whether or not it was gzipped. */
public final class Utf8 {
    public static final String ADVICE = "is not UTF-8 text; " + Entries.ENCODING_SETTING + "save the file as UTF-8";

    private static final int BLOCK = 64 << 10;

    private Utf8() {}

    /** Whether they have control characters that no text has, in whatever encoding its letters are. */
    public static boolean isBinary(byte[] bytes) {
        return IntStream.range(0, bytes.length)
                .anyMatch(at -> bytes[at] >= 0 && bytes[at] < ' ' && "\t\r\n".indexOf(bytes[at]) < 0);
    }

    /** Null if the bytes are not UTF-8. */
    public static @Nullable String decode(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(StandardCharsets.UTF_8), bytes) ? text : null;
    }

    /** @param encoding that of a file without a byte order mark; null for UTF-8 */
    public static InputStream of(InputStream file, @Nullable Charset encoding) throws IOException {
        BOMInputStream text = BOMInputStream.builder()
                .setInputStream(unzipped(file))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        if (text.hasBOM() && !text.hasBOM(ByteOrderMark.UTF_8)) {
            return new Recoded(new InputStreamReader(
                    text, Charset.forName(text.getBOMCharsetName()).newDecoder()));
        }
        if (text.hasBOM() || encoding == null || encoding.equals(StandardCharsets.UTF_8)) {
            return text;
        }
        CharsetDecoder decoder = encoding.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(Recoded.UNREADABLE);
        return new Recoded(new InputStreamReader(text, decoder));
    }

    /** The file as it is, if it is not gzipped. */
    public static InputStream unzipped(InputStream file) throws IOException {
        PushbackInputStream in = new PushbackInputStream(file, 2);
        byte[] magic = in.readNBytes(2);
        in.unread(magic);
        if (magic.length < 2 || ((magic[0] & 0xFF) | (magic[1] & 0xFF) << 8) != GZIPInputStream.GZIP_MAGIC) {
            return in;
        }
        // Java looks for a further gzip member only if bytes are available, which on a pipe depends on timing.
        InputStream alwaysAvailable = new FilterInputStream(in) {
            @Override
            public int available() {
                return 1;
            }
        };
        return new GZIPInputStream(alwaysAvailable, BLOCK);
    }
}
