package weir.file.print;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import weir.file.spill.ExternalSort;
import weir.value.Fields;

/**
 * Prints rows under a header that has the fields of them all, and so holds them back until the end. When it is live it
 * cannot, and a row with a new field starts a new table. So does a column's first value, if it needs another layout.
 */
final class ColumnWriter implements RowWriter {
    private final Printer out;
    private final ColumnFormat layout;
    private final boolean live;
    private final ExternalSort held = new ExternalSort();
    private final Set<String> columns = new LinkedHashSet<>();
    private final Set<String> filled = new HashSet<>();
    private final Set<String> objects = new HashSet<>();
    private List<String> declared = List.of();
    private List<String> header = List.of();
    private List<String> headerLines = List.of();

    ColumnWriter(Printer out, ColumnFormat layout, boolean live) {
        this.out = out;
        this.layout = layout;
        this.live = live;
    }

    @Override
    public void write(Fields row) {
        Fields.Builder flat = new Fields.Builder();
        flatten("", row, flat);
        Fields cells = flat.build();
        boolean headerMayChange = false;
        for (int at = 0; at < cells.size(); at++) {
            String column = cells.name(at);
            headerMayChange |= columns.add(column);
            headerMayChange |= !cells.value(at).isNull() && filled.add(column);
            layout.measure(column, cells.value(at));
        }
        if (!live) {
            held.add(new byte[0], cells);
            return;
        }
        if (headerMayChange) {
            printHeader();
        }
        print(cells);
    }

    private void flatten(String prefix, Fields fields, Fields.Builder flat) {
        for (int at = 0; at < fields.size(); at++) {
            String name = prefix + fields.name(at);
            if (fields.value(at) instanceof Fields inner && inner.size() > 0) {
                objects.add(name);
                flatten(name + ".", inner, flat);
                continue;
            }
            // A field called a.b and the member b of a must not take each other's place.
            while (!flat.get(name).isNull()) {
                name += "_";
            }
            flat.put(name, fields.value(at));
        }
    }

    /** An object that is null in some rows needs no column beside those of its members. */
    private void printHeader() {
        header = Stream.concat(columns.stream(), declared.stream())
                .distinct()
                .filter(column -> filled.contains(column) || !objects.contains(column))
                .toList();
        List<String> lines = header.isEmpty() ? List.of() : layout.header(header);
        if (!lines.equals(headerLines)) {
            if (!headerLines.isEmpty()) {
                out.line("");
            }
            headerLines = lines;
            lines.forEach(out::line);
        }
    }

    private void print(Fields cells) {
        out.line(layout.row(header.stream().map(cells::get).toList()));
    }

    @Override
    public void declare(List<String> names) {
        declared = names;
    }

    @Override
    public void flush() {
        out.flush();
    }

    @Override
    public void finish() {
        printHeader();
        held.forEach(this::print);
        out.flush();
    }

    @Override
    public void close() {
        held.close();
    }
}
