package weir.file.print;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import weir.value.JsonText;
import weir.value.Num;
import weir.value.Value;

/** Aligned columns for a terminal: numbers to the right, and the rest to the left. */
final class TableLayout implements ColumnFormat {
    /** A longer cell is printed whole, but does not widen the other rows. */
    private static final int MAX_WIDTH = 60;

    private final Map<String, Integer> widths = new HashMap<>();
    private final Set<String> withText = new HashSet<>();
    private List<ColumnWidth> columns = List.of();

    private record ColumnWidth(int width, boolean numeric) {}

    @Override
    public void measure(String column, Value cell) {
        widths.merge(column, Math.min(width(shown(cell)), MAX_WIDTH), Math::max);
        if (!cell.isNull() && !(cell instanceof Num)) {
            withText.add(column);
        }
    }

    @Override
    public List<String> header(List<String> names) {
        columns = names.stream()
                .map(name -> new ColumnWidth(
                        Math.max(widths.getOrDefault(name, 0), width(ControlCharacters.escaped(name))),
                        !withText.contains(name)))
                .toList();
        return List.of(
                row(names.stream().<Value>map(Value.Text::new).toList()),
                row(columns.stream()
                        .<Value>map(column -> new Value.Text("-".repeat(column.width())))
                        .toList()));
    }

    @Override
    public String row(List<Value> cells) {
        StringJoiner line = new StringJoiner("  ");
        for (int at = 0; at < cells.size(); at++) {
            String text = shown(cells.get(at));
            String padding = " ".repeat(Math.max(0, columns.get(at).width() - width(text)));
            line.add(columns.get(at).numeric() ? padding + text : text + padding);
        }
        return line.toString().stripTrailing();
    }

    private static String shown(Value cell) {
        return cell.isNull() ? "" : ControlCharacters.escaped(JsonText.plain(cell));
    }

    /** In a terminal's cells: none for a combining accent, and two for East Asian letters and emoji. */
    private static int width(String text) {
        int width = 0;
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int next = text.codePointAt(at);
            boolean wide = (next >= 0x2E80 && next <= 0xD7A3) || (next >= 0xFF01 && next <= 0xFF60) || next >= 0x1F300;
            width += Character.getType(next) == Character.NON_SPACING_MARK ? 0 : wide ? 2 : 1;
        }
        return width;
    }
}
