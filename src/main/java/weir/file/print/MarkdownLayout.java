package weir.file.print;

import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import weir.value.JsonText;
import weir.value.Value;

/** A table of GitHub's Markdown. */
final class MarkdownLayout implements ColumnFormat {
    /** An underscore within a word means nothing. */
    private static final Pattern MARKUP = Pattern.compile("[\\\\|`*~$<>&\\[\\]]|(?<![\\p{L}\\d])_|_(?![\\p{L}\\d])");

    @Override
    public List<String> header(List<String> columns) {
        return List.of(
                row(columns.stream().<Value>map(Value.Text::new).toList()), "|" + " --- |".repeat(columns.size()));
    }

    @Override
    public String row(List<Value> cells) {
        StringJoiner line = new StringJoiner(" | ", "| ", " |");
        for (Value cell : cells) {
            String text = cell.isNull() ? "" : JsonText.plain(cell);
            line.add(ControlCharacters.escaped(MARKUP.matcher(text).replaceAll("\\\\$0")));
        }
        return line.toString();
    }
}
