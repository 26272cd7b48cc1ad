package weir.file.print;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import org.apache.commons.io.output.ProxyOutputStream;

/** Standard output for rows. Unlike System.out, it reports a closed pipe. */
public final class StandardOutput extends ProxyOutputStream {
    /** The reader has closed the pipe, as {@code head} does. That is not a failure. */
    public static final class Closed extends RuntimeException {
        private Closed() {
            super(null, null, false, false);
        }
    }

    private final boolean toFile = !StandardStream.OUTPUT.isTerminal() && !StandardStream.OUTPUT.isPipe();
    private final Notes notes;

    /** @param notes whose progress bar gives way to rows that may reach the same terminal */
    public StandardOutput(Notes notes) {
        super(new FileOutputStream(FileDescriptor.out));
        this.notes = notes;
    }

    @Override
    protected void beforeWrite(int length) {
        if (!toFile) {
            notes.endProgress();
        }
    }

    @Override
    protected void handleIOException(IOException failure) throws IOException {
        if (StandardStream.OUTPUT.isPipe()) {
            throw new Closed();
        }
        throw failure;
    }
}
