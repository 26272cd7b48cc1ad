package weir.yaml;

import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import weir.value.UserError;
import weir.value.Wording;
import weir.yaml.Node.Invalid;
import weir.yaml.Node.Mapping;
import weir.yaml.Node.MappingEntry;
import weir.yaml.Node.Scalar;
import weir.yaml.Node.Sequence;

/**
 * Builds nodes from YAML's events. The library's own tree holds a whole document, and limits neither its depth nor what
 * aliases expand to. A subclass reads a value whole with {@link #node()}, or streams a collection with {@link #enter()}
 * and {@link #leave()}. Syntax errors reach it as the library's exceptions.
 */
public abstract class NodeReader {
    /**
     * What one value may hold once its aliases are expanded, and the messages for one that holds more.
     *
     * @param size each node counts as one, and a scalar as one more for every {@code charsPerUnit} characters
     */
    public record Limits(int depth, String tooDeep, long size, int charsPerUnit, String tooLarge) {}

    private record Anchored(Node node, long size, int height) {}

    private final Parser events;
    private final Limits limits;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long size;
    private int deepest;

    /** @param bufferSize in characters */
    protected NodeReader(Reader text, int bufferSize, Limits limits) {
        LoadSettings settings = LoadSettings.builder()
                .setBufferSize(bufferSize)
                .setCodePointLimit(Integer.MAX_VALUE)
                .build();
        events = new ParserImpl(settings, new StreamReader(settings, text));
        this.limits = limits;
    }

    /** The error for a problem past which the text cannot be read. */
    protected abstract UserError fatal(int line, String problem);

    /** Reports a problem. Reading goes on unless this throws. */
    protected void problem(int line, String problem) {
        throw fatal(line, problem);
    }

    protected String repeated(String name, int firstLine) {
        return Wording.quote(name) + " is repeated; it is also on line " + firstLine;
    }

    /**
     * Lets a subclass check or replace each scalar.
     *
     * @param end the index of the code point after it
     */
    protected Node scalar(Scalar scalar, @Nullable String tag, int end) {
        return scalar;
    }

    /** Lets a subclass check or replace the items of each list in [ ]. */
    protected List<Node> flowItems(List<Node> items) {
        return items;
    }

    /** Lets a subclass check or replace the entries of each mapping, before {@code <<} is resolved. */
    protected List<MappingEntry> entries(List<MappingEntry> entries) {
        return entries;
    }

    /** Whether a colon follows the scalar that was read last. The events do not tell. */
    protected boolean colonFollows() {
        return true;
    }

    /** Moves to the value of the next document, if there is one. */
    protected final boolean nextDocument() {
        while (events.hasNext()) {
            if (events.next().getEventId() == Event.ID.DocumentStart) {
                return true;
            }
        }
        return false;
    }

    /** The line on which the next value starts. */
    protected final int line() {
        return events.peekEvent().getStartMark().map(Mark::getLine).orElse(0) + 1;
    }

    protected final boolean atSequence() {
        return events.checkEvent(Event.ID.SequenceStart);
    }

    protected final boolean atMapping() {
        return events.checkEvent(Event.ID.MappingStart);
    }

    /** Steps into the sequence or mapping that comes next. */
    protected final void enter() {
        events.next();
    }

    /** Steps out of the current sequence or mapping if it has no more values, and returns whether it did. */
    protected final boolean leave() {
        boolean ends = events.checkEvent(Event.ID.SequenceEnd) || events.checkEvent(Event.ID.MappingEnd);
        if (ends) {
            events.next();
        }
        return ends;
    }

    /** Reads the next value whole. The limits apply to each call. */
    protected final Node node() {
        size = 0;
        return node(1);
    }

    protected final Node broken(int line, String problem) {
        problem(line, problem);
        return new Invalid(line);
    }

    private Node node(int depth) {
        int line = line();
        NodeEvent event = (NodeEvent) events.next();
        if (event instanceof AliasEvent alias) {
            return aliased(alias.getAlias().getValue(), line, depth);
        }
        long sizeBefore = size;
        int deepestBefore = deepest;
        deepest = 0;
        Node node;
        if (event instanceof ScalarEvent text) {
            grow(1 + text.getValue().length() / limits.charsPerUnit(), depth, line);
            int end = text.getEndMark().map(Mark::getIndex).orElse(0);
            String tag = text.getTag().orElse(null);
            node = scalar(new Scalar(line, text.getValue(), text.isPlain()), tag, end);
        } else {
            grow(1, depth, line);
            boolean flow = ((CollectionStartEvent) event).isFlow();
            node = event.getEventId() == Event.ID.SequenceStart ? sequence(line, depth, flow) : mapping(line, depth);
        }
        event.getAnchor()
                .ifPresent(anchor ->
                        anchors.put(anchor.getValue(), new Anchored(node, size - sizeBefore, deepest - depth)));
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private Node aliased(String name, int line, int depth) {
        Anchored anchored = anchors.get(name);
        if (anchored == null) {
            String problem =
                    "what starts with * is an alias, and no finished &anchor above has this name; if it is text,"
                            + " put it in quotes, as in \"*_avg\"";
            return broken(line, problem + Wording.suggestion(name, anchors.keySet()));
        }
        grow(anchored.size(), depth + anchored.height(), line);
        return anchored.node();
    }

    private void grow(long more, int depth, int line) {
        size += more;
        deepest = Math.max(deepest, depth);
        if (depth > limits.depth() || size > limits.size()) {
            throw fatal(line, depth > limits.depth() ? limits.tooDeep() : limits.tooLarge());
        }
    }

    private Node sequence(int line, int depth, boolean flow) {
        List<Node> items = new ArrayList<>();
        while (!leave()) {
            items.add(node(depth + 1));
        }
        return new Sequence(line, flow ? flowItems(items) : items);
    }

    private Node mapping(int line, int depth) {
        List<MappingEntry> written = new ArrayList<>();
        while (!leave()) {
            Node name = node(depth + 1);
            boolean colon = colonFollows();
            Node value = node(depth + 1);
            if (name instanceof Scalar text) {
                written.add(new MappingEntry(text, value, !colon && value.isBlank()));
            } else if (!(name instanceof Invalid)) {
                problem(name.line(), "a name must be text; put one that starts with [ or { in single quotes");
            }
        }
        return new Mapping(line, distinct(entries(written)));
    }

    /** A mapping's own entries win over those that {@code <<} brings, and of those the earlier wins. */
    private List<MappingEntry> distinct(List<MappingEntry> written) {
        Map<String, MappingEntry> entries = new LinkedHashMap<>();
        Map<String, Integer> ownLines = new HashMap<>();
        for (MappingEntry entry : written) {
            Scalar name = entry.name();
            if (name.plain() && name.text().equals("<<")) {
                merge(entry, entries);
                continue;
            }
            Integer first = ownLines.putIfAbsent(name.text(), name.line());
            if (first == null) {
                entries.put(name.text(), entry);
            } else if (!entry.bare()) {
                problem(name.line(), repeated(name.text(), first));
            }
        }
        return List.copyOf(entries.values());
    }

    private void merge(MappingEntry merge, Map<String, MappingEntry> entries) {
        for (Node each : merge.value() instanceof Sequence list ? list.items() : List.of(merge.value())) {
            if (each instanceof Mapping mapping) {
                mapping.entries()
                        .forEach(shared -> entries.putIfAbsent(shared.name().text(), shared));
            } else if (!(each instanceof Invalid)) {
                problem(merge.name().line(), "<< takes a map or a list of maps, as in <<: *shared");
            }
        }
    }
}
