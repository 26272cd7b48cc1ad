package weir.table;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** A file's text as UTF-8 without a byte order mark, whether or not it was gzipped. */
final class Utf8 {
    static final String ADVICE = "is not UTF-8 text; save the file as UTF-8";
    private static final int BLOCK = 64 << 10;

    private Utf8() {}

    static InputStream of(InputStream file) throws IOException {
        BOMInputStream text = BOMInputStream.builder()
                .setInputStream(unzipped(file))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        if (!text.hasBOM() || text.hasBOM(ByteOrderMark.UTF_8)) {
            return text;
        }
        return ReaderInputStream.builder()
                .setReader(new InputStreamReader(
                        text, Charset.forName(text.getBOMCharsetName()).newDecoder()))
                .setCharset(StandardCharsets.UTF_8)
                .get();
    }

    private static InputStream unzipped(InputStream file) throws IOException {
        PushbackInputStream in = new PushbackInputStream(file, 2);
        byte[] magic = in.readNBytes(2);
        in.unread(magic);
        if (magic.length < 2 || ((magic[0] & 0xFF) | (magic[1] & 0xFF) << 8) != GZIPInputStream.GZIP_MAGIC) {
            return in;
        }
        // Java looks for a further member of a gzip file only if bytes are available, which on a pipe depends on
        // timing.
        InputStream alwaysAvailable = new FilterInputStream(in) {
            @Override
            public int available() {
                return 1;
            }
        };
        return new GZIPInputStream(alwaysAvailable, BLOCK);
    }
}
