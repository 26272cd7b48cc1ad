package weir.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.value.Fields;
import weir.value.Path;
import weir.value.TreeBuilder;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** The rows under a header, as records. */
final class Table implements Entries.Source {
    private static final int PREVIEWED_ROWS = 1000;

    private final String file;
    private final Header header;
    private final int width;
    private final List<TableColumn> columns;
    private final boolean indexed;
    private final Records records;
    private final Numbers numbers;
    private final Consumer<String> warnings;
    private final Set<String> warned = new HashSet<>();

    Table(String file, Lines lines, Header header, Columns wanted, Consumer<String> warnings) throws IOException {
        this.file = file;
        this.header = header;
        this.warnings = warnings;
        if (header.line() == 0 && Separator.declaredBy(String.valueOf(lines.peek(0))) != null) {
            lines.next();
        }
        while (lines.number() <= header.line()) {
            Lines.Line line = lines.next();
            if (line == null || (line.number() == header.line() && Records.text(line) == null)) {
                throw new UserError(file + ":" + header.line() + ": the header " + Utf8.ADVICE);
            }
        }
        width = header.width();
        columns = TableColumn.of(header, wanted, file);
        indexed = columns.stream().anyMatch(column -> TableColumn.hasIndex(column.path()));
        records = new Records(lines, header);
        numbers = new Numbers(file, header, wanted.decimalMark());
        lines.atHand().stream().limit(PREVIEWED_ROWS).forEach(this::preview);
    }

    Header header() {
        return header;
    }

    private void preview(String line) {
        List<String> cells = header.separator().cells(line);
        if (Header.width(cells) <= width) {
            for (TableColumn column : columns) {
                if (column.typed() && !cell(cells, column).isEmpty()) {
                    numbers.preview(column.index(), cell(cells, column));
                }
            }
        }
    }

    @Override
    public @Nullable FileEntry next() throws IOException {
        for (Records.Record record = records.next(); record != null; record = records.next()) {
            if (record.broken() != null) {
                return record.broken();
            }
            List<String> cells = record.cells();
            if (Header.width(cells) > 0 && !header.isRepeatedBy(cells)) {
                String misfit = misfit(record);
                return misfit == null ? entry(record) : FileEntry.Broken.malformed(record.line(), misfit);
            }
        }
        return null;
    }

    /** Why the cells may not stand under their names; null if they do. */
    private @Nullable String misfit(Records.Record record) {
        List<String> cells = record.cells();
        int filled = Header.width(cells);
        boolean commas = header.separator() == Separator.COMMA;
        // Under a header that ends in a separator, digits are more likely the rest of a number than a nameless column.
        if (filled > header.names().size() || (filled > width && commas && HeaderGuess.isData(cells.get(width)))) {
            return counted(filled) + "; a cell that holds the separator" + (commas ? ", as 2,6 does," : "")
                    + " needs quotes";
        }
        if (cells.size() >= width) {
            return null;
        }
        if (header.separator() == Separator.SPACE) {
            return counted(cells.size()) + ", and spaces do not show which are missing";
        }
        if (!record.ended()) {
            return counted(cells.size()) + "; the file seems to be cut off";
        }
        warnOnce("short", record.line(), counted(cells.size()) + "; in such rows the last columns count as empty");
        return null;
    }

    private String counted(int cells) {
        return "the row has " + cells + (cells == 1 ? " cell" : " cells") + " for " + width + " columns";
    }

    private FileEntry entry(Records.Record record) {
        TreeBuilder tree = new TreeBuilder();
        Fields withArrays = Fields.EMPTY;
        String doubt = null;
        List<Path> leftOut = new ArrayList<>(0);
        for (TableColumn column : columns) {
            String cell = cell(record.cells(), column);
            Value value = value(column, cell, record.line());
            if (value == null) {
                doubt = column.path() + ": " + Numbers.doubt(cell) + Numbers.ADVICE;
                leftOut.add(column.path());
                value = Value.NULL;
            }
            if (indexed) {
                withArrays = column.put(withArrays, value);
            } else {
                tree.put(column.path(), value);
            }
        }
        Fields fields = indexed ? withArrays : tree.build();
        return new FileEntry.TableRow(record.line(), fields, record.length(), doubt, leftOut);
    }

    private @Nullable Value value(TableColumn column, String cell, long line) {
        if (cell.isEmpty()) {
            return Value.NULL;
        }
        if (!column.typed()) {
            return new Value.Text(cell);
        }
        if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
            return Value.Bool.of(cell.equalsIgnoreCase("true"));
        }
        Value value = numbers.read(column.index(), cell, line);
        if (value instanceof Value.Text && Numbers.hasDecimalComma(cell)) {
            String warning = Wording.quote(cell) + " is text, since commas separate this file's cells; "
                    + "decimal commas need input.decimal_mark: comma, or another separator such as the semicolon";
            warnOnce("comma", line, warning);
        }
        return value;
    }

    private static String cell(List<String> cells, TableColumn column) {
        return column.index() < cells.size() ? cells.get(column.index()) : "";
    }

    private void warnOnce(String kind, long line, String warning) {
        if (warned.add(kind)) {
            warnings.accept(file + ":" + line + ": " + warning);
        }
    }
}
