package weir.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import weir.format.avro.AvroContainer;
import weir.format.decode.MessageFiles;
import weir.json.Json;
import weir.json.Selection;
import weir.message.InputFormat;
import weir.message.InputSettings;
import weir.message.Message;
import weir.message.Rejection;
import weir.message.Rejection.Reason;
import weir.plan.Pipeline;
import weir.table.Columns;
import weir.table.Entries;
import weir.table.FileEntry;
import weir.table.LineBlock;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;

/** Splits files into messages, reading tables with the columns that one pipeline needs. */
public final class FileMessages {
    interface Listener {
        /** @param size about how many bytes it had in the file */
        void message(FileMessage message, int size);

        default void lines(Scanned.ScannedLines lines) {
            for (int line = 0; line < lines.block().size(); line++) {
                message(
                        lines.message(line),
                        lines.block().end(line) - lines.block().start(line));
            }
        }

        void warning(String warning);

        /** The next read may block, as on a pipe. */
        default void idle() {}

        /** That many more bytes have been read from a file. */
        default void advanced(int bytes) {}
    }

    private final List<InputFile> files;
    private final Columns columns;
    private final @Nullable Charset encoding;
    private final InputFormat format;
    private final Selection selection;
    private final boolean unpivots;
    private final boolean envelopes;

    /** @param envelopes whether each message is a record as {@code kcat -J} prints it */
    public FileMessages(List<InputFile> files, Pipeline pipeline, boolean envelopes) {
        this.files = files;
        this.envelopes = envelopes;
        columns = columnsOf(pipeline);
        format = pipeline.settings().input().formatType();
        selection = pipeline.intake().selection();
        // Recoding would change a binary payload.
        encoding = envelopes && format.isBinary()
                ? null
                : pipeline.settings().input().encoding();
        unpivots = pipeline.settings().input().shape().unpivot() != null;
    }

    private static Columns columnsOf(Pipeline pipeline) {
        InputSettings input = pipeline.settings().input();
        List<Path> text = new ArrayList<>(input.keyPaths());
        text.addAll(input.timePaths());
        text.addAll(pipeline.settings().matched());
        if (input.shape().pivot() != null) {
            text.add(input.shape().pivot().name());
        }
        pipeline.settings().expressions().forEach(expression -> text.addAll(expression.textInputs()));
        List<Path> time = input.time() == null ? List.of() : input.time().paths();
        List<Path> required =
                time.stream().filter(path -> !path.readsEnvelope()).toList();
        boolean readsOthers = pipeline.readsUnnamedFields();
        return new Columns(required, pipeline.namedFields(), text, input.columns(), readsOthers, input.decimalMark());
    }

    /**
     * In the order of the files, on the caller's thread.
     *
     * @throws UserError if a file cannot be read as configured
     */
    public void forEach(Consumer<FileMessage> consumer, Consumer<String> warnings) {
        Cursor cursor = new Cursor(new Listener() {
            @Override
            public void message(FileMessage message, int size) {
                consumer.accept(opened(message));
            }

            @Override
            public void warning(String warning) {
                warnings.accept(warning);
            }
        });
        try (cursor) {
            for (boolean more = true; more; ) {
                more = cursor.advance();
            }
        }
    }

    /** Unwraps the envelope, if there is one. Unlike the cursor, this is thread-safe. */
    FileMessage opened(FileMessage scanned) {
        if (envelopes) {
            return Envelope.open(scanned, format);
        }
        return format.isBinary() ? scanned.parsedAsJson() : scanned;
    }

    InputFormat format() {
        return format;
    }

    /** Goes through the files a message, or a block of lines, at a time. */
    final class Cursor implements AutoCloseable {
        private final Listener listener;
        private int number;
        private long count;
        private InputStream in = InputStream.nullInputStream();
        private @Nullable Entries entries;

        Cursor(Listener listener) {
            this.listener = listener;
        }

        /** Gives the listener the next; false at the end. */
        boolean advance() {
            for (; number < files.size(); number++) {
                InputFile file = files.get(number);
                try {
                    entries = entries == null ? open(file) : entries;
                    LineBlock block = entries.nextBlock();
                    if (block != null) {
                        listener.lines(new Scanned.ScannedLines(file.name(), number, count, block));
                        count += block.size();
                        return true;
                    }
                    FileEntry entry = entries.next();
                    if (entry != null) {
                        pass(entry, file.name(), number, count++, listener);
                        return true;
                    }
                } catch (IOException e) {
                    throw new UserError(file.name() + ": the file cannot be read: " + e.getMessage());
                }
                close();
            }
            return false;
        }

        private Entries open(InputFile file) throws IOException {
            in = reportingTo(listener, file.open());
            count = 0;
            Entries opened = MessageFiles.open(
                    file.name(),
                    in,
                    selection,
                    text -> format == InputFormat.TEXT && !envelopes
                            ? Entries.ofLines(file.name(), text, encoding)
                            : Entries.open(file.name(), text, encoding, columns, listener::warning));
            if (envelopes && (opened.isTable() || opened.source() instanceof AvroContainer)) {
                throw new UserError(file.name() + ": this is " + (opened.isTable() ? "a table" : "an Avro file")
                        + ", and --envelope reads the output of kcat -J");
            }
            return opened;
        }

        @Override
        public void close() {
            entries = null;
            IOUtils.closeQuietly(in);
        }
    }

    private void pass(FileEntry entry, String file, int number, long offset, Listener listener) {
        if (entry instanceof FileEntry.JsonBytes json) {
            Message message = Message.ofLine(number, offset, json.bytes());
            listener.message(new FileMessage(file, entry.line(), message, null, null), json.bytes().length);
            return;
        }
        Message empty = Message.ofLine(number, offset, null);
        if (entry instanceof FileEntry.TableRow row) {
            Rejection doubt = row.doubt() == null ? null : new Rejection(Reason.BAD_VALUE, row.doubt());
            Fields content = unpivots ? withoutEmptyCells(row.fields()) : row.fields();
            int size = row.length() + row.fields().size();
            listener.message(new FileMessage(file, entry.line(), empty, content, doubt, row.leftOut()), size);
        } else if (entry instanceof FileEntry.Decoded record) {
            listener.message(new FileMessage(file, entry.line(), empty, record.message(), null), (int)
                    Math.min(record.message().weight(), Json.MAX_BYTES));
        } else if (entry instanceof FileEntry.Broken broken) {
            Rejection fault = new Rejection(broken.tooLarge() ? Reason.TOO_LARGE : Reason.MALFORMED, broken.detail());
            listener.message(new FileMessage(file, entry.line(), empty, null, fault), 0);
        }
    }

    /** An empty cell is no reading, so it must not become a record of its own. */
    private static Fields withoutEmptyCells(Fields row) {
        Fields.Builder filled = new Fields.Builder();
        for (int at = 0; at < row.size(); at++) {
            if (!row.value(at).isNull()) {
                filled.put(row.name(at), row.value(at));
            }
        }
        return filled.build();
    }

    private static InputStream reportingTo(Listener listener, InputStream file) {
        return new ProxyInputStream(file) {
            @Override
            protected void beforeRead(int wanted) throws IOException {
                if (file.available() == 0) {
                    listener.idle();
                }
            }

            @Override
            protected void afterRead(int read) {
                listener.advanced(Math.max(read, 0));
            }
        };
    }
}
