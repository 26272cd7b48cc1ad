package weir.table;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import weir.value.UserError;

/**
 * The messages of one file: JSON lines, JSON documents or a table, plain or gzipped, told apart by their content. A
 * fault that spoils the whole file is a {@link UserError}, and one that spoils a message is a {@link FileEntry.Broken}.
 */
public record Entries(String name, Lines lines, Source source) {
    /** The reader of one kind of file. */
    public interface Source {
        /** Null at the end. */
        @Nullable
        FileEntry next() throws IOException;
    }

    /** Advice in an error message that applies only to files of readings, so a reference table removes it. */
    public static final String DECIMAL_SETTING = "set input.decimal_mark to point or comma, or ";

    /** The same for a file that is not UTF-8. */
    public static final String ENCODING_SETTING =
            "set input.encoding to the file's character set, such as windows-1252, or ";

    /**
     * The caller closes the stream.
     *
     * @param name what messages call the file
     * @param warnings gets sentences that start with the place
     */
    public static Entries open(String name, InputStream in, Columns columns, Consumer<String> warnings) {
        return open(name, in, null, columns, warnings);
    }

    /** @param encoding that of a file without a byte order mark; null for UTF-8 */
    public static Entries open(
            String name, InputStream in, @Nullable Charset encoding, Columns columns, Consumer<String> warnings) {
        try {
            Lines lines = new Lines(Utf8.of(in, encoding));
            return new Entries(name, lines, new Sniffer(name, lines, columns, warnings).open());
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    /** Each line that is not blank, whatever it holds. */
    public static Entries ofLines(String name, InputStream in, @Nullable Charset encoding) {
        try {
            Lines lines = new Lines(Utf8.of(in, encoding));
            return new Entries(name, lines, new MessageLines(lines));
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    /** For a file that is no text. */
    public static Entries of(String name, Source source) {
        return new Entries(name, new Lines(InputStream.nullInputStream()), source);
    }

    /** Null at the end. */
    public @Nullable FileEntry next() {
        try {
            return source.next();
        } catch (IOException e) {
            throw unreadable(name + ":" + lines.number(), e);
        }
    }

    /** The next messages, if each is a line and they can be had without waiting. Else null, and {@link #next} goes on. */
    public @Nullable LineBlock nextBlock() {
        return source instanceof MessageLines ? lines.nextBlock() : null;
    }

    public boolean isTable() {
        return source instanceof Table;
    }

    /** The names that a table without a header was given or, if none, column1, column2 and so on. Else empty. */
    public List<String> namesInPlaceOfHeader() {
        return source instanceof Table table && table.header().line() == 0
                ? table.header().names()
                : List.of();
    }

    public static UserError unreadable(String place, IOException failure) {
        String cause = "the file cannot be read: " + failure.getMessage();
        if (failure instanceof EOFException) {
            cause = "the gzip file is truncated: it ends in the middle of its data";
        } else if (failure instanceof ZipException) {
            cause = "the gzip file is damaged: " + failure.getMessage();
        } else if (failure instanceof CharacterCodingException) {
            cause = "the file starts as UTF-16 text, but does not go on as such";
        }
        return new UserError(place + ": " + cause);
    }
}
