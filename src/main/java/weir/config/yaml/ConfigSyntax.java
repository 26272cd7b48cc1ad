package weir.config.yaml;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import weir.value.UserError;
import weir.yaml.Node;
import weir.yaml.Node.MappingEntry;
import weir.yaml.Node.Scalar;
import weir.yaml.NodeReader;

/** Reads the one document of a config, and reports slips that are valid YAML but not what their writer meant. */
final class ConfigSyntax extends NodeReader {
    private static final int MAX_DEPTH = 50;
    private static final long MAX_EXPANDED = 2L * Document.MAX_BYTES;
    private static final Limits LIMITS = new Limits(
            MAX_DEPTH,
            "this is nested more than " + MAX_DEPTH + " levels deep",
            MAX_EXPANDED,
            1,
            "aliases expand the file to more than " + (MAX_EXPANDED >> 20) + " MiB");
    private static final String STANDARD_TAGS = "tag:yaml.org,2002:";
    private static final String SPLIT =
            "inside { } or [ ] a comma ends the value; put the whole call in quotes, as in \"percentile(v, 95)\"";

    private final int[] source;
    private final Problems problems;
    private int endOfLastScalar;

    private ConfigSyntax(String text, Problems problems) {
        super(new StringReader(text), text.length() + 2, LIMITS);
        source = text.codePoints().toArray();
        this.problems = problems;
    }

    static Node read(String text, Problems problems) {
        try {
            return new ConfigSyntax(Variables.mask(text), problems).onlyDocument();
        } catch (YamlEngineException e) {
            throw SyntaxErrors.explain(e, text, problems);
        } catch (IllegalArgumentException e) {
            // The library throws this for an escape that is no character.
            throw problems.fatal(1, "a backslash in double quotes starts an escape that is not valid");
        }
    }

    private Node onlyDocument() {
        Node root = new Scalar(1, "", true);
        while (nextDocument()) {
            Node next = node();
            if (!next.isBlank() && !root.isBlank()) {
                throw fatal(next.line(), "a second document starts here, after ---; a file holds one");
            }
            root = next.isBlank() ? root : next;
        }
        return root;
    }

    @Override
    protected UserError fatal(int line, String problem) {
        return problems.fatal(line, problem);
    }

    @Override
    protected void problem(int line, String problem) {
        problems.add(line, problem);
    }

    @Override
    protected Node scalar(Scalar scalar, @Nullable String tag, int end) {
        endOfLastScalar = end;
        String text = Variables.unmask(scalar.text());
        if (tag != null && !tag.startsWith(STANDARD_TAGS)) {
            return broken(scalar.line(), "YAML takes what starts with ! for a tag; put the value in quotes");
        }
        if (scalar.plain() && SyntaxErrors.hasCurlyQuotes(text)) {
            return broken(scalar.line(), SyntaxErrors.CURLY_QUOTES);
        }
        if (scalar.plain() && SyntaxErrors.hasOddSpace(text)) {
            throw fatal(scalar.line(), SyntaxErrors.ODD_SPACE);
        }
        return new Scalar(scalar.line(), text, scalar.plain() && !(STANDARD_TAGS + "str").equals(tag));
    }

    /** Reports a call that a comma has split, as in {@code [percentile(v, 95)]}. */
    @Override
    protected List<Node> flowItems(List<Node> written) {
        List<Node> items = new ArrayList<>();
        int open = 0;
        for (Node item : written) {
            items.add(open > 0 ? broken(items.remove(items.size() - 1).line(), SPLIT) : item);
            open = Math.max(0, open + unclosed(item));
        }
        return items;
    }

    /** Reports a call that a comma has split, as in <code>{p95: percentile(v, 95)}</code>. */
    @Override
    protected List<MappingEntry> entries(List<MappingEntry> written) {
        List<MappingEntry> entries = new ArrayList<>();
        int open = 0;
        for (MappingEntry entry : written) {
            if (entry.bare() && open > 0) {
                MappingEntry cut = entries.remove(entries.size() - 1);
                entries.add(new MappingEntry(cut.name(), broken(cut.value().line(), SPLIT), false));
                open += unclosed(entry.name());
            } else {
                entries.add(entry);
                open = unclosed(entry.value());
            }
        }
        return entries;
    }

    @Override
    protected boolean colonFollows() {
        int at = endOfLastScalar;
        while (at < source.length && Character.isWhitespace(source[at])) {
            at++;
        }
        return at < source.length && source[at] == ':';
    }

    /** How many more parentheses a scalar without quotes opens than it closes. */
    private static int unclosed(Node node) {
        String text = node instanceof Scalar scalar && scalar.plain() ? scalar.text() : "";
        return text.replace(")", "").length() - text.replace("(", "").length();
    }
}
