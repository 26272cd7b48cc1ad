package weir.file.print;

import java.io.OutputStream;

/** How rows are printed. */
public enum PrintFormat {
    JSON,
    CSV,
    MARKDOWN,
    TABLE;

    /** @param live whether each row must be printed at once, before the columns of later ones are known */
    public RowWriter writer(OutputStream stream, boolean live) {
        Printer out = new Printer(stream, "the rows");
        return switch (this) {
            case JSON -> new JsonWriter(out);
            case CSV -> new ColumnWriter(out, new CsvLayout(), live);
            case MARKDOWN -> new ColumnWriter(out, new MarkdownLayout(), live);
            case TABLE -> new ColumnWriter(out, new TableLayout(), live);
        };
    }
}
