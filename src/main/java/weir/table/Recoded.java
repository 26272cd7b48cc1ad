package weir.table;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;

/** A reader's text as UTF-8. Unlike Commons IO's ReaderInputStream it does not wait to fill a buffer, so a pipe can be live. */
final class Recoded extends InputStream {
    /** A noncharacter to put for bytes that mean nothing. It comes out as a byte that UTF-8 lacks, and so spoils its line. */
    static final String UNREADABLE = "\uFFFF";

    private final Reader text;
    private final char[] block = new char[8192];
    private ByteArrayInputStream ready = new ByteArrayInputStream(new byte[0]);

    Recoded(Reader text) {
        this.text = text;
    }

    @Override
    public int read() throws IOException {
        return refilled().read();
    }

    @Override
    public int read(byte[] target, int from, int length) throws IOException {
        return refilled().read(target, from, length);
    }

    private ByteArrayInputStream refilled() throws IOException {
        int count = ready.available() > 0 ? 0 : text.read(block);
        if (count > 0) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream(count);
            String[] parts = new String(block, 0, count).split(UNREADABLE, -1);
            for (int at = 0; at < parts.length; at++) {
                if (at > 0) {
                    bytes.write(0xFF);
                }
                bytes.writeBytes(parts[at].getBytes(StandardCharsets.UTF_8));
            }
            ready = new ByteArrayInputStream(bytes.toByteArray());
        }
        return ready;
    }
}
