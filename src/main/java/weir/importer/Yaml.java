package weir.importer;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.text.WordUtils;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** Writes commented YAML, which no library's emitter does readably, so that users' text reads back as it was. */
public final class Yaml {
    private static final int WIDTH = 110;
    private static final String CURLY_QUOTES = "\u201C\u201D\u201E\u2018\u2019";
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}_$]([\\p{L}\\d_./() -]*[\\p{L}\\d_)])?");
    private static final Pattern KEYWORD = Pattern.compile("(?i)null|true|false|yes|no|on|off");

    private final StringBuilder text = new StringBuilder();
    private final List<String> notes = new ArrayList<>();
    private String indent = "";

    /** Starts a config with one pipeline, to which the settings that follow belong. */
    public void pipeline(String name) {
        line("pipelines:");
        line("  - name: " + scalar(name));
        endSection();
    }

    /** Starts a section of the pipeline, and ends the one before it. */
    public void section(String name) {
        endSection();
        line(name + ":");
        indent += "  ";
    }

    public void endSection() {
        indent = "    ";
    }

    public void line(String line) {
        text.append(indent).append(line).append('\n');
    }

    /** @param value as YAML, from one of the static methods if it holds users' text */
    public void setting(String name, String value) {
        line(scalar(name) + ": " + value);
    }

    public void comment(String comment) {
        WordUtils.wrap(escaped(comment, Yaml::isInvisible), WIDTH - indent.length(), "\n", true)
                .lines()
                .forEach(line -> line("# " + line));
    }

    /** A comment that the user is also told at once. */
    public void note(String note) {
        comment(note);
        notes.add(note);
    }

    public Generated finish() {
        return new Generated(text.toString(), List.copyOf(notes));
    }

    /** Text that stays text: never a number, a null, a comment or a variable. */
    public static String scalar(String text) {
        if (PLAIN.matcher(text).matches() && !KEYWORD.matcher(text).matches()) {
            return text;
        }
        if (!text.contains("${") && text.codePoints().noneMatch(Yaml::isInvisible)) {
            return "'" + text.replace("'", "''") + "'";
        }
        // With its brace escaped, a lone ${ cannot pair up with a later } of the same line.
        String inside = text.replace("\\", "\\\\").replace("\"", "\\\"").replace("${", "$$\\u007B");
        return '"' + escaped(inside, Yaml::isInvisible) + '"';
    }

    public static String path(Path path) {
        return scalar(spelling(path));
    }

    /** For use inside a call too, where curly quotes would be reported as a typo. */
    public static String spelling(Path path) {
        return escaped(path.toString(), next -> CURLY_QUOTES.indexOf(next) >= 0);
    }

    public static String list(Collection<String> items) {
        return "[" + String.join(", ", items) + "]";
    }

    /** A scalar, or a list of them. */
    public static String value(Value value) {
        if (value instanceof Value.Items array) {
            return list(array.items().stream().map(Yaml::value).toList());
        }
        boolean bare =
                value instanceof Value.Bool || value.isNull() || (value instanceof Num && value.number() != null);
        return bare ? value.text() : scalar(value.text());
    }

    private static boolean isInvisible(int next) {
        return switch (Character.getType(next)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.UNASSIGNED,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> true;
            default -> next != ' ' && Character.isSpaceChar(next);
        };
    }

    private static String escaped(String text, IntPredicate which) {
        return text.codePoints()
                .mapToObj(next -> which.test(next)
                        ? String.format(Locale.ROOT, Character.isBmpCodePoint(next) ? "\\u%04X" : "\\U%08X", next)
                        : Character.toString(next))
                .collect(Collectors.joining());
    }
}
