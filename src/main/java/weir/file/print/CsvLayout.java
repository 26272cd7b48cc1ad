package weir.file.print;

import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import weir.value.JsonText;
import weir.value.Value;

/** RFC 4180, with LF between rows. */
final class CsvLayout implements ColumnFormat {
    /** Some spreadsheets split at semicolons and tabs too, and a formula could start after one. */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[,;\"\\t\\n]");

    @Override
    public List<String> header(List<String> columns) {
        return List.of(row(columns.stream().<Value>map(Value.Text::new).toList()));
    }

    @Override
    public String row(List<Value> cells) {
        StringJoiner line = new StringJoiner(",");
        for (Value cell : cells) {
            line.add(cell.isNull() ? "" : quoted(cell));
        }
        // CSV readers skip an empty line.
        return line.length() == 0 ? "\"\"" : line.toString();
    }

    private static String quoted(Value cell) {
        String text = ControlCharacters.escaped(JsonText.plain(cell), "\n\t");
        String guarded = cell instanceof Value.Text && looksLikeFormula(text) ? "'" + text : text;
        return NEEDS_QUOTES.matcher(guarded).find() ? '"' + guarded.replace("\"", "\"\"") + '"' : guarded;
    }

    private static boolean looksLikeFormula(String text) {
        String start = text.stripLeading();
        return text.startsWith("\t") || (!start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0);
    }
}
