package weir.file.print;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output for rows. Unlike System.out, it reports a closed pipe. */
public final class StandardOutput extends OutputStream {
    /** The reader has closed the pipe, as {@code head} does. That is not a failure. */
    public static final class Closed extends RuntimeException {
        private Closed() {
            super(null, null, false, false);
        }
    }

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final boolean toFile = !StandardStream.OUTPUT.isTerminal() && !StandardStream.OUTPUT.isPipe();
    private final Notes notes;

    /** @param notes whose progress bar gives way to rows that may reach the same terminal */
    public StandardOutput(Notes notes) {
        this.notes = notes;
    }

    @Override
    public void write(int next) throws IOException {
        write(new byte[] {(byte) next}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!toFile) {
            notes.endProgress();
        }
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            if (StandardStream.OUTPUT.isPipe()) {
                throw new Closed();
            }
            throw e;
        }
    }
}
