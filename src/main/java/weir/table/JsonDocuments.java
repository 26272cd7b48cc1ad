package weir.table;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.json.Json;

/**
 * Cuts JSON of any layout into messages: the values at the top, and the items of an array at the top. It only counts
 * brackets, since a parser could not go on after a broken message.
 */
final class JsonDocuments implements Entries.Source {
    private static final int NOTHING = -2;

    private final Lines lines;
    private byte[] message = new byte[1024];
    private int size;
    private int putBack = NOTHING;

    /** The line of the open array at the top; 0 outside one. */
    private long arrayLine;

    JsonDocuments(Lines lines) {
        this.lines = lines;
    }

    @Override
    public @Nullable FileEntry next() throws IOException {
        for (int next = take(); next >= 0; next = take()) {
            if (next == '[' && arrayLine == 0) {
                arrayLine = lines.number();
            } else if (next == ']' && arrayLine > 0) {
                arrayLine = 0;
            } else if (next != ',' && !isSpace(next)) {
                return message(next);
            }
        }
        if (arrayLine == 0) {
            return null;
        }
        String detail = "the file ends before the array that starts on line " + arrayLine + " is closed";
        arrayLine = 0;
        return FileEntry.Broken.malformed(lines.number(), detail);
    }

    private FileEntry message(int first) throws IOException {
        long line = lines.number();
        size = 0;
        if (first == '{' || first == '[') {
            copyBrackets(first);
        } else {
            copyStrayText(first);
        }
        return size > Json.MAX_BYTES
                ? FileEntry.Broken.oversized(line)
                : new FileEntry.JsonBytes(line, Arrays.copyOf(message, size));
    }

    private void copyBrackets(int first) throws IOException {
        long depth = 0;
        int previous = ':';
        for (int next = first; next >= 0; next = take()) {
            boolean amongMembers = first == '{' && depth == 1;
            if (next == '{' && previous != ':' && previous != '[' && (previous != ',' || amongMembers)) {
                // No object can start here, so this is the next message and the last one was cut off.
                putBack = next;
                return;
            }
            copy(next);
            if (next == '"') {
                copyString();
            } else if (next == '{' || next == '[') {
                depth++;
            } else if ((next == '}' || next == ']') && --depth == 0) {
                return;
            }
            previous = isSpace(next) ? previous : next;
        }
    }

    /** A string cannot hold a line end, so a missing quote spoils no more than its line. */
    private void copyString() throws IOException {
        boolean escaped = false;
        for (int next = take(); next >= 0; next = take()) {
            copy(next);
            if (next == '\n' || (next == '"' && !escaped)) {
                return;
            }
            escaped = next == '\\' && !escaped;
        }
    }

    private void copyStrayText(int first) throws IOException {
        for (int next = first; next >= 0 && next != '\n'; next = take()) {
            if (arrayLine > 0 && (next == ',' || next == ']')) {
                putBack = next;
                return;
            }
            copy(next);
            if (next == '"') {
                copyString();
            }
        }
    }

    private void copy(int next) {
        if (size <= Json.MAX_BYTES) {
            if (size == message.length) {
                message = Arrays.copyOf(message, Math.min(2 * size, Json.MAX_BYTES + 1));
            }
            message[size++] = (byte) next;
        }
    }

    private int take() throws IOException {
        int next = putBack == NOTHING ? lines.nextByte() : putBack;
        putBack = NOTHING;
        return next;
    }

    private static boolean isSpace(int next) {
        return next == ' ' || next == '\n' || next == '\t';
    }
}
