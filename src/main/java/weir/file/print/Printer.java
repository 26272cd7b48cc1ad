package weir.file.print;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Writes lines and, unlike a PrintStream, does not hide a full disk. */
public record Printer(OutputStream out, String what) {
    /** @param what is being written, for the message of a failure */
    public Printer {
        out = new BufferedOutputStream(out, 64 << 10);
    }

    void line(String text) {
        line(text.getBytes(StandardCharsets.UTF_8));
    }

    void line(byte[] bytes) {
        try {
            out.write(bytes);
            out.write('\n');
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private UncheckedIOException failure(IOException cause) {
        return new UncheckedIOException("cannot write " + what + ": " + cause.getMessage(), cause);
    }
}
