package weir.table;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins the lines that a quoted cell runs over. A quote that is never closed spoils only its own line. */
record Records(Lines lines, Header header, Deque<Lines.Line> putBack) {
    private static final int MAX_LINES = 200;
    private static final int MAX_JOINED_LENGTH = 1 << 20;

    /** @param broken if there is one, there are no cells */
    record Record(long line, List<String> cells, int length, boolean ended, FileEntry.@Nullable Broken broken) {
        static Record of(FileEntry.Broken broken) {
            return new Record(broken.line(), List.of(), 0, true, broken);
        }
    }

    Records(Lines lines, Header header) {
        this(lines, header, new ArrayDeque<>());
    }

    @Nullable
    Record next() throws IOException {
        Lines.Line line = take();
        if (line == null) {
            return null;
        }
        if (line.bytes() == null) {
            return Record.of(FileEntry.Broken.oversized(line.number()));
        }
        String text = text(line);
        if (text == null) {
            return Record.of(FileEntry.Broken.malformed(line.number(), "the line " + Utf8.ADVICE));
        }
        Separator.Split split = header.separator().split(text);
        if (split == null) {
            return Record.of(FileEntry.Broken.malformed(
                    line.number(), "text follows a closing quote; a quote within a quoted cell is written twice"));
        }
        return split.open()
                ? joined(line.number(), text)
                : new Record(line.number(), split.cells(), text.length(), line.ended(), null);
    }

    private Record joined(long number, String first) throws IOException {
        List<Lines.Line> taken = new ArrayList<>();
        StringBuilder joined = new StringBuilder(first);
        for (Lines.Line line = take(); line != null; line = take()) {
            taken.add(line);
            String text = text(line);
            boolean tooLong = taken.size() >= MAX_LINES || joined.length() > MAX_JOINED_LENGTH;
            if (text == null || tooLong || (isWholeRow(first) && isWholeRow(text))) {
                break;
            }
            joined.append('\n').append(text);
            if (text.indexOf('"') >= 0) {
                Separator.Split split = header.separator().split(joined.toString());
                if (split == null) {
                    break;
                }
                if (!split.open()) {
                    return new Record(number, split.cells(), joined.length(), line.ended(), null);
                }
            }
        }
        for (int at = taken.size() - 1; at >= 0; at--) {
            putBack.push(taken.get(at));
        }
        return Record.of(FileEntry.Broken.malformed(number, "a quote opens a cell and is not closed"));
    }

    /** Two such lines are two rows with a stray quote far more often than one row with a long cell. */
    private boolean isWholeRow(String line) {
        List<String> cells = header.separator().plainCells(line);
        return cells.size() >= header.width() && cells.stream().anyMatch(HeaderGuess::isData);
    }

    private Lines.@Nullable Line take() throws IOException {
        return putBack.isEmpty() ? lines.next() : putBack.pop();
    }

    /** Null if the line is too long or not UTF-8. */
    static @Nullable String text(Lines.Line line) {
        byte[] bytes = line.bytes();
        return bytes == null ? null : Utf8.decode(bytes);
    }
}
