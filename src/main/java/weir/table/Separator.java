package weir.table;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** What stands between cells. Where two fit a file equally well the earlier wins, being rarer within cells. */
enum Separator {
    TAB('\t'),
    SEMICOLON(';'),
    BAR('|'),
    COMMA(','),
    /** Any run of them. */
    SPACE(' ');

    /** @param open whether the last cell's quote is still to be closed */
    record Split(List<String> cells, boolean open) {}

    private final char symbol;

    Separator(char symbol) {
        this.symbol = symbol;
    }

    /** The separator that a line such as {@code sep=;} names for Excel. */
    static @Nullable Separator declaredBy(String line) {
        String bare = line.replace("\"", "");
        for (Separator separator : values()) {
            if (bare.regionMatches(true, 0, "sep=" + separator.symbol, 0, 5) && isFiller(bare.substring(5))) {
                return separator;
            }
        }
        return null;
    }

    /** Whether the text is nothing but separators of any kind. */
    static boolean isFiller(String text) {
        for (int at = 0; at < text.length(); at++) {
            // Ctrl-Z ends some files from Windows.
            if (!isPadding(text.charAt(at)) && ",;|\u001A".indexOf(text.charAt(at)) < 0) {
                return false;
            }
        }
        return true;
    }

    /** The cells without quotes and padding; null if text follows a closing quote. */
    @Nullable
    Split split(String text) {
        if (text.indexOf('"') < 0) {
            return new Split(plainCells(text), false);
        }
        try {
            // Only an open quote takes in the line end that is added here. No line has a CR of its own.
            return CsvReader.builder()
                    .fieldSeparator(symbol)
                    .trimWhitespacesAroundQuotes(true)
                    .ofSingleCsvRecord(new CellCollector(), text + "\r");
        } catch (CsvParseException e) {
            return null;
        }
    }

    /** The cells of a line that stands alone; none if its quotes are wrong. */
    List<String> cells(String line) {
        Split split = split(line);
        return split == null || split.open() ? List.of() : split.cells();
    }

    /** As if quotes meant nothing. */
    List<String> plainCells(String line) {
        List<String> cells = new ArrayList<>();
        if (this == SPACE) {
            for (StringTokenizer words = new StringTokenizer(line); words.hasMoreTokens(); ) {
                cells.add(words.nextToken());
            }
            return cells;
        }
        int from = 0;
        for (int to = line.indexOf(symbol); to >= 0; to = line.indexOf(symbol, from)) {
            cells.add(unpadded(line.substring(from, to)));
            from = to + 1;
        }
        cells.add(unpadded(line.substring(from)));
        return cells;
    }

    private static String unpadded(String cell) {
        int from = 0;
        int to = cell.length();
        while (from < to && isPadding(cell.charAt(from))) {
            from++;
        }
        while (from < to && isPadding(cell.charAt(to - 1))) {
            to--;
        }
        return cell.substring(from, to);
    }

    /** Files that were joined have byte order marks within, and fixed-width exports pad with NULs. */
    static boolean isPadding(char next) {
        return next == 0 || Character.isWhitespace(next) || Character.isSpaceChar(next) || next == '\uFEFF';
    }

    private final class CellCollector extends AbstractBaseCsvCallbackHandler<Split> {
        private final List<String> cells = new ArrayList<>();
        private boolean endsInLineEnd;

        @Override
        protected void handleField(int index, char[] text, int offset, int length, boolean quoted) {
            if (quoted || length > 0 || Separator.this != SPACE) {
                cells.add(unpadded(new String(text, offset, length)));
            }
            endsInLineEnd = length > 0 && text[offset + length - 1] == '\r';
        }

        @Override
        protected Split buildRecord() {
            return new Split(cells, endsInLineEnd);
        }
    }
}
