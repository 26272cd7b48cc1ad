package weir.sensor;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * The rows of a YAML file, one at a time, so that a long list is never on the heap. The list may stand at the top or
 * under a name. Every scalar is text as it was written, like a cell of a CSV file.
 */
final class YamlRows {
    /** For one row, with what its aliases stand for. Long text counts as several values. */
    private static final int MAX_VALUES = 100_000;

    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    private record Anchored(Value value, int values, int height) {}

    private final String file;
    private final Parser events;
    private final BiConsumer<Long, Value> rows;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long line = 1;
    private int values;
    private int deepest;
    private boolean empty = true;

    private YamlRows(String file, InputStream in, BiConsumer<Long, Value> rows) {
        this.file = file;
        this.rows = rows;
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(8192)
                .build();
        events = new ParserImpl(settings, new StreamReader(settings, new YamlUnicodeReader(in)));
    }

    /**
     * @param rows gets each row with its line
     * @throws Mistake if the file is not YAML
     */
    static void read(String file, InputStream in, BiConsumer<Long, Value> rows) {
        YamlRows reader = new YamlRows(file, in, rows);
        try {
            reader.documents();
        } catch (MarkedYamlEngineException e) {
            reader.line = e.getProblemMark().map(Mark::getLine).orElse(0) + 1L;
            boolean alias = String.valueOf(e.getContext()).contains("alias");
            throw reader.mistake(
                    alias ? "YAML takes * for an alias; write it as \"*\"" : "this is not YAML: " + e.getProblem());
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new UserError(file + ": it is not YAML text in UTF-8");
        }
        if (reader.empty) {
            throw new UserError(file + ": the file is empty");
        }
    }

    private void documents() {
        while (events.hasNext()) {
            if (events.next().getEventId() != Event.ID.DocumentStart) {
                continue;
            }
            if (events.checkEvent(Event.ID.SequenceStart)) {
                list();
            } else if (events.checkEvent(Event.ID.MappingStart)) {
                top();
            } else {
                row();
            }
        }
    }

    private void list() {
        empty = false;
        events.next();
        while (!events.checkEvent(Event.ID.SequenceEnd)) {
            row();
        }
        events.next();
    }

    private void row() {
        long start = lineOf(events.peekEvent());
        values = 0;
        Value row = node(1);
        if (!row.isNull()) {
            empty = false;
            rows.accept(start, row);
        }
    }

    /** Holds the list, or else is the only row. As in a config, a name that starts with x- is a place for anchors. */
    private void top() {
        long start = lineOf(events.next());
        Fields.Builder row = new Fields.Builder();
        boolean hasList = false;
        while (!events.checkEvent(Event.ID.MappingEnd)) {
            values = 0;
            String name = node(1).text();
            boolean cell = name.startsWith("x-") || name.equals("calibration_data") || name.equals("value_titles");
            if (!cell && events.checkEvent(Event.ID.SequenceStart)) {
                hasList = true;
                list();
            } else {
                row.put(name, node(1));
            }
        }
        events.next();
        if (!hasList) {
            empty = false;
            rows.accept(start, row.build());
        }
    }

    private Value node(int depth) {
        NodeEvent event = (NodeEvent) events.next();
        line = lineOf(event);
        if (event instanceof AliasEvent alias) {
            Anchored anchored = anchors.get(alias.getAlias().getValue());
            if (anchored == null) {
                throw mistake("no anchor above is called "
                        + Wording.quote(alias.getAlias().getValue()));
            }
            grow(anchored.values(), depth + anchored.height());
            return anchored.value();
        }
        int valuesBefore = values;
        int deepestBefore = deepest;
        deepest = 0;
        grow(event instanceof ScalarEvent text ? 1 + text.getValue().length() / 100 : 1, depth);
        Value value = event instanceof ScalarEvent scalar
                ? scalar.isPlain() && NULLS.contains(scalar.getValue()) ? Value.NULL : new Value.Text(scalar.getValue())
                : event.getEventId() == Event.ID.SequenceStart ? items(depth) : members(depth);
        if (event.getAnchor().isPresent()) {
            anchors.put(
                    event.getAnchor().get().getValue(), new Anchored(value, values - valuesBefore, deepest - depth));
        }
        deepest = Math.max(deepest, deepestBefore);
        return value;
    }

    private void grow(int more, int depth) {
        values += more;
        deepest = Math.max(deepest, depth);
        if (values > MAX_VALUES || depth > Value.MAX_DEPTH) {
            throw mistake("a row may have at most " + MAX_VALUES + " values, " + Value.MAX_DEPTH + " levels deep");
        }
    }

    private Value items(int depth) {
        List<Value> items = new ArrayList<>();
        while (!events.checkEvent(Event.ID.SequenceEnd)) {
            items.add(node(depth + 1));
        }
        events.next();
        return new Value.Items(items);
    }

    /** A mapping's own members win over those that {@code <<} brings. */
    private Value members(int depth) {
        Fields.Builder members = new Fields.Builder();
        Set<String> own = new HashSet<>();
        while (!events.checkEvent(Event.ID.MappingEnd)) {
            Value key = node(depth + 1);
            String name = key.text();
            if (!own.add(name) || key instanceof Fields || key instanceof Value.Items) {
                throw mistake("the name " + Wording.quote(key) + " is repeated, or is not text");
            }
            Value value = node(depth + 1);
            if (name.equals("<<")) {
                (value instanceof Value.Items list ? list.items() : List.of(value))
                        .forEach(each -> merge(each, members));
            } else {
                members.put(name, value);
            }
        }
        events.next();
        return members.build();
    }

    private void merge(Value shared, Fields.Builder members) {
        if (!(shared instanceof Fields fields)) {
            throw mistake("<< takes a map or a list of maps");
        }
        for (int at = 0; at < fields.size(); at++) {
            members.putIfAbsent(fields.name(at), fields.value(at));
        }
    }

    private static long lineOf(Event event) {
        return event.getStartMark().map(Mark::getLine).orElse(0) + 1L;
    }

    private UserError mistake(String cause) {
        return new UserError(file + ":" + line + ": " + cause.replaceAll("[\\p{Cc}\\v]", " "));
    }
}
