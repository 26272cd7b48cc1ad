package weir.config.yaml;

import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import weir.value.UserError;

/** Says why a text is not YAML, by its likely cause and without quoting it, for the line may hold a password. */
final class SyntaxErrors {
    static final String CURLY_QUOTES =
            "there are curly quotes here, as a word processor writes them; use straight ones (\" or ')";
    static final String ODD_SPACE =
            "there is a no-break or invisible space here, as copied from a web page; use plain spaces";

    private static final Pattern WILDCARD_NAME = Pattern.compile("(?:^|[{,]) *+\\*[^ :,{]*+: ");

    private SyntaxErrors() {}

    static boolean hasCurlyQuotes(String text) {
        return text.chars().anyMatch(c -> "\u201C\u201D\u201E\u2018".indexOf(c) >= 0) || text.startsWith("\u2019");
    }

    static boolean hasOddSpace(String text) {
        return text.chars().anyMatch(c -> "\u00A0\u2007\u202F\u200B\uFEFF".indexOf(c) >= 0);
    }

    static int lineAt(String text, int index) {
        return (int) (text.substring(0, index) + ".").lines().count();
    }

    static UserError explain(YamlEngineException failure, String text, Problems problems) {
        if (failure instanceof ReaderException unfit) {
            int code = unfit.getCodePoint();
            String cause = code == 0
                    ? "the file has NUL bytes, so it is not text or is UTF-16 without a byte order mark; save it as UTF-8"
                    : "the control character U+%04X cannot stand in YAML".formatted(code);
            return problems.fatal(lineAt(text, Math.max(0, text.indexOf(code))), cause);
        }
        if (!(failure instanceof MarkedYamlEngineException marked)) {
            return problems.fatal(1, "this is not YAML 1.2");
        }
        int line = marked.getProblemMark().map(Mark::getLine).orElse(0) + 1;
        int start = marked.getContextMark().map(mark -> mark.getLine() + 1).orElse(line);
        String context = String.valueOf(marked.getContext());
        if (context.contains("quoted scalar") && !marked.getProblem().contains("escape")) {
            return problems.fatal(start, "a quote opens here and is never closed");
        }
        if (context.contains("simple key")) {
            line = start;
        }
        String source = text.lines().skip(line - 1L).findFirst().orElse("");
        return problems.fatal(line, cause(context, marked.getProblem(), source, start));
    }

    private static String cause(String context, String problem, String source, int start) {
        String indentation =
                source.substring(0, source.length() - source.stripLeading().length());
        if (indentation.contains("\t") || problem.contains("TAB")) {
            return "there is a tab here; YAML is indented with spaces only";
        }
        if (source.strip().startsWith("```")) {
            return "this is a Markdown code fence; remove the ``` lines";
        }
        if (hasOddSpace(source)) {
            return ODD_SPACE;
        }
        if (hasCurlyQuotes(source)) {
            return CURLY_QUOTES;
        }
        if (WILDCARD_NAME.matcher(source).find()) {
            return "YAML takes what starts with * for an alias; put such a name in quotes, as in \"*_avg\"";
        }
        if (problem.contains("escape")) {
            return "in double quotes a backslash starts an escape; write it twice, or use single quotes";
        }
        if (context.contains("flow")) {
            return "the { } or [ ] that opens on line " + start + " lacks a comma or its end, or holds a value with"
                    + " one of , [ ] { } : \" in it; put such a value in single quotes";
        }
        if (context.contains("simple key")) {
            return "a setting is written \"name: value\", with a space after the colon";
        }
        if (problem.contains("mapping values are not allowed")) {
            return "a colon cannot stand here; check the indentation and the colon of the line above,"
                    + " or put a value that has \": \" in it in quotes";
        }
        if (context.contains("block")
                && (problem.contains("<block ") || problem.contains("'-'") || problem.contains("'?'"))
                && !problem.endsWith("'<scalar>'")) {
            return "the indentation does not line up with the lines above, from line " + start + " on";
        }
        return "this is not YAML; check the indentation, and put a whole value in single quotes"
                + " if it starts with a quote or one of * & ! % @ ` | > [ {";
    }
}
