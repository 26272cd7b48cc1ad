package weir.config.yaml;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import weir.config.yaml.Node.Broken;
import weir.config.yaml.Node.Entry;
import weir.config.yaml.Node.Mapping;
import weir.config.yaml.Node.Scalar;
import weir.config.yaml.Node.Sequence;
import weir.value.Wording;

/** Builds nodes from YAML's events. The library's own tree has no limit on depth, nor on what aliases expand to. */
final class TreeReader {
    private static final int MAX_DEPTH = 50;
    private static final long MAX_EXPANDED = 2L * Document.MAX_BYTES;
    private static final String STANDARD_TAGS = "tag:yaml.org,2002:";
    private static final String SPLIT =
            "inside { } or [ ] a comma ends the value; put the whole call in quotes," + " as in \"percentile(v, 95)\"";

    private record Anchored(Node node, long size, int height) {}

    private final Parser events;
    private final int[] source;
    private final Problems problems;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long size;
    private int deepest;
    private int endOfLastScalar;

    private TreeReader(String text, Problems problems) {
        LoadSettings settings = LoadSettings.builder()
                .setBufferSize(text.length() + 2)
                .setCodePointLimit(Integer.MAX_VALUE)
                .build();
        events = new ParserImpl(settings, new StreamReader(settings, text));
        source = text.codePoints().toArray();
        this.problems = problems;
    }

    static Node read(String text, Problems problems) {
        try {
            return new TreeReader(Variables.mask(text), problems).onlyDocument();
        } catch (YamlEngineException e) {
            throw SyntaxErrors.explain(e, text, problems);
        } catch (IllegalArgumentException e) {
            // The library lets this through for an escape that is no character.
            throw problems.fatal(1, "a backslash in double quotes starts an escape that is not valid");
        }
    }

    private Node onlyDocument() {
        Node root = new Scalar(1, "", true);
        while (events.hasNext()) {
            if (events.next().getEventId() == Event.ID.DocumentStart) {
                Node next = node(1);
                if (!isBlank(next) && !isBlank(root)) {
                    throw problems.fatal(next.line(), "a second document starts here, after ---; a file holds one");
                }
                root = isBlank(next) ? root : next;
            }
        }
        return root;
    }

    private Node node(int depth) {
        NodeEvent event = (NodeEvent) events.next();
        int line = event.getStartMark().map(Mark::getLine).orElse(0) + 1;
        if (event instanceof AliasEvent alias) {
            return aliased(alias.getAlias().getValue(), line, depth);
        }
        long sizeBefore = size;
        int deepestBefore = deepest;
        deepest = 0;
        grow(event instanceof ScalarEvent scalar ? 1 + scalar.getValue().length() : 1, depth, line);
        Node node = event instanceof ScalarEvent scalar
                ? scalar(scalar, line)
                : event.getEventId() == Event.ID.SequenceStart
                        ? sequence(line, depth, ((CollectionStartEvent) event).isFlow())
                        : mapping(line, depth);
        Anchored anchored = new Anchored(node, size - sizeBefore, deepest - depth);
        event.getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), anchored));
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private Node aliased(String name, int line, int depth) {
        Anchored anchored = anchors.get(name);
        if (anchored == null) {
            return broken(
                    line,
                    "what starts with * is an alias, and no finished &anchor above has this name; if it is text,"
                            + " put it in quotes, as in \"*_avg\"" + Wording.suggestion(name, anchors.keySet()));
        }
        grow(anchored.size(), depth + anchored.height(), line);
        return anchored.node();
    }

    private void grow(long more, int depth, int line) {
        size += more;
        deepest = Math.max(deepest, depth);
        if (depth > MAX_DEPTH) {
            throw problems.fatal(line, "this is nested more than " + MAX_DEPTH + " levels deep");
        }
        if (size > MAX_EXPANDED) {
            throw problems.fatal(line, "aliases expand the file to more than " + (MAX_EXPANDED >> 20) + " MiB");
        }
    }

    private Node scalar(ScalarEvent event, int line) {
        endOfLastScalar = event.getEndMark().map(Mark::getIndex).orElse(0);
        String text = Variables.unmask(event.getValue());
        String tag = event.getTag().orElse(STANDARD_TAGS);
        if (!tag.startsWith(STANDARD_TAGS)) {
            return broken(line, "YAML takes what starts with ! for a tag; put the value in quotes");
        }
        if (event.isPlain() && SyntaxErrors.hasCurlyQuotes(text)) {
            return broken(line, SyntaxErrors.CURLY_QUOTES);
        }
        if (event.isPlain() && SyntaxErrors.hasOddSpace(text)) {
            throw problems.fatal(line, SyntaxErrors.ODD_SPACE);
        }
        return new Scalar(line, text, event.isPlain() && !tag.equals(STANDARD_TAGS + "str"));
    }

    private Node sequence(int line, int depth, boolean flow) {
        List<Node> items = new ArrayList<>();
        int open = 0;
        while (!events.checkEvent(Event.ID.SequenceEnd)) {
            Node item = node(depth + 1);
            if (open > 0) {
                items.set(items.size() - 1, broken(items.get(items.size() - 1).line(), SPLIT));
            } else {
                items.add(item);
            }
            open = flow ? Math.max(0, open + unclosed(item)) : 0;
        }
        events.next();
        return new Sequence(line, items);
    }

    private Node mapping(int line, int depth) {
        List<Entry> entries = new ArrayList<>();
        int open = 0;
        while (!events.checkEvent(Event.ID.MappingEnd)) {
            Node name = node(depth + 1);
            boolean colon = colonFollows();
            Node value = node(depth + 1);
            boolean bare = !colon && isBlank(value);
            if (bare && open > 0) {
                Entry cut = entries.remove(entries.size() - 1);
                entries.add(new Entry(cut.name(), broken(cut.value().line(), SPLIT), false));
                open += unclosed(name);
            } else if (name instanceof Scalar text) {
                entries.add(new Entry(text, value, bare));
                open = unclosed(value);
            } else if (!(name instanceof Broken)) {
                problems.add(name.line(), "a name must be text; put one that starts with [ or { in single quotes");
            }
        }
        events.next();
        return new Mapping(line, distinct(entries));
    }

    private boolean colonFollows() {
        int at = endOfLastScalar;
        while (at < source.length && Character.isWhitespace(source[at])) {
            at++;
        }
        return at < source.length && source[at] == ':';
    }

    private static int unclosed(Node node) {
        return node instanceof Scalar scalar && scalar.plain()
                ? scalar.text()
                        .chars()
                        .map(c -> c == '(' ? 1 : c == ')' ? -1 : 0)
                        .sum()
                : 0;
    }

    /** A mapping's own entries win over those that {@code <<} brings, and of those the earlier wins. */
    private List<Entry> distinct(List<Entry> written) {
        Map<String, Entry> entries = new LinkedHashMap<>();
        Map<String, Integer> ownLines = new HashMap<>();
        for (Entry entry : written) {
            Scalar name = entry.name();
            if (name.plain() && name.text().equals("<<")) {
                merged(entry)
                        .forEach(shared -> entries.putIfAbsent(shared.name().text(), shared));
                continue;
            }
            Integer first = ownLines.putIfAbsent(name.text(), name.line());
            if (first == null) {
                entries.put(name.text(), entry);
            } else if (!entry.bare()) {
                problems.add(name.line(), Wording.quote(name.text()) + " is repeated; it is also on line " + first);
            }
        }
        return List.copyOf(entries.values());
    }

    private List<Entry> merged(Entry merge) {
        List<Entry> entries = new ArrayList<>();
        for (Node each : merge.value() instanceof Sequence list ? list.items() : List.of(merge.value())) {
            if (each instanceof Mapping mapping) {
                entries.addAll(mapping.entries());
            } else if (!(each instanceof Broken)) {
                problems.add(merge.name().line(), "<< takes a map or a list of maps, as in <<: *shared");
            }
        }
        return entries;
    }

    private Node broken(int line, String problem) {
        problems.add(line, problem);
        return new Broken(line);
    }

    private static boolean isBlank(Node node) {
        return node instanceof Scalar scalar && scalar.isBlank();
    }
}
