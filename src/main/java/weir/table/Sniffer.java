package weir.table;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import java.util.function.Consumer;
import weir.json.Json;
import weir.value.UserError;

/** Tells from a file's first lines how to read it. It looks no further than it must, since a pipe may be live. */
record Sniffer(String name, Lines lines, Columns columns, Consumer<String> warnings) {
    private static final int MAX_LINES = 1000;

    /** Enough to tell a document from JSON lines whose first line was cut off: those turn invalid by line 3. */
    private static final int LINES_OF_A_DOCUMENT = 4;

    private enum Syntax {
        ONE_VALUE,
        SEVERAL_VALUES,
        UNFINISHED,
        WRONG
    }

    Entries.Source open() throws IOException {
        HeaderSearch search = new HeaderSearch(columns);
        String first = null;
        int at = 0;
        for (String line = lines.peek(0); line != null && at < MAX_LINES; line = lines.peek(++at)) {
            if (opensJson(line)) {
                if (syntax(line) == Syntax.ONE_VALUE) {
                    return new MessageLines(lines);
                }
                if (startsDocument(at, line)) {
                    return new JsonDocuments(lines);
                }
            }
            first = first == null && !Separator.isFiller(line) ? line : first;
            if (search.offer(opensJson(line) ? "" : line)) {
                break;
            }
        }
        if (first == null && lines.peek(at) == null && !lines.isCutShort()) {
            warnings.accept(name + ": the file is empty");
            return () -> null;
        }
        Header header = search.result();
        boolean json = first == null || opensJson(first) || (lines.isCutShort() && at == 1 && first.indexOf(0) < 0);
        if (header != null && (!json || header.line() > 0)) {
            return new Table(name, lines, header, columns, warnings);
        }
        if (json) {
            return new MessageLines(lines);
        }
        throw new UserError(name + ": " + search.failure());
    }

    /** Whether the line starts an object or an array of them, unlike a title or a column's name in brackets. */
    private static boolean opensJson(String line) {
        String text = line.stripLeading();
        if (!text.startsWith("[")) {
            return text.startsWith("{");
        }
        String inside = text.substring(1).stripLeading();
        return inside.isEmpty() || "{[]".indexOf(inside.charAt(0)) >= 0 || syntax(text) == Syntax.ONE_VALUE;
    }

    /** Whether a line that is no JSON value in itself is the start of a document, and not just a broken line. */
    private boolean startsDocument(int index, String line) throws IOException {
        String second = lines.peek(index + 1);
        if (second == null) {
            // An array too long to be a message is the file's list of them.
            return syntax(line) == Syntax.SEVERAL_VALUES || line.stripLeading().startsWith("[");
        }
        if (line.strip().matches("\\[\\s*\\{?|\\{") && !second.isBlank() && syntax(second) != Syntax.ONE_VALUE) {
            return true;
        }
        StringBuilder text = new StringBuilder(line);
        Syntax syntax = syntax(line);
        for (int at = index + 1, taken = 1; syntax == Syntax.UNFINISHED && taken < LINES_OF_A_DOCUMENT; at++) {
            String next = lines.peek(at);
            if (next == null) {
                return lines.isCutShort() || line.stripLeading().startsWith("[");
            }
            if (!next.isBlank()) {
                syntax = syntax(text.append('\n').append(next).toString());
                taken++;
            }
        }
        return syntax != Syntax.WRONG && text.length() > line.length();
    }

    private static Syntax syntax(String text) {
        try (JsonParser parser = Json.FACTORY.createParser(text)) {
            int values = 0;
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (!token.isStructStart()) {
                    return Syntax.WRONG;
                }
                if (values++ > 0) {
                    return Syntax.SEVERAL_VALUES;
                }
                parser.skipChildren();
            }
            return values == 1 ? Syntax.ONE_VALUE : Syntax.WRONG;
        } catch (IOException e) {
            // Jackson has no class of its own for an end that comes between two members.
            boolean endsEarly = String.valueOf(e.getMessage()).startsWith("Unexpected end-of-input");
            return e instanceof JsonEOFException || endsEarly ? Syntax.UNFINISHED : Syntax.WRONG;
        }
    }
}
