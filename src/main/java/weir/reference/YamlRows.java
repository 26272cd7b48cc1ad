package weir.reference;

import java.io.InputStream;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import weir.value.Fields;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;
import weir.yaml.Node;
import weir.yaml.NodeReader;

/**
 * The rows of a YAML file, one at a time, so that a long list is never on the heap. The list may stand at the top or
 * under a name. Scalars are read like the cells of a CSV file: as they were written, unless their column is typed.
 */
final class YamlRows extends NodeReader {
    private static final int MAX_VALUES = 100_000;
    private static final int MAX_CONVERTED = 5_000;
    private static final String TOO_MUCH =
            "a row may have at most " + MAX_VALUES + " values, " + Value.MAX_DEPTH + " levels deep";
    private static final Limits LIMITS = new Limits(Value.MAX_DEPTH, TOO_MUCH, MAX_VALUES, 100, TOO_MUCH);
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    /** Such as 007 and 310207E4, which would lose their spelling as numbers. */
    private static final Pattern CODE = Pattern.compile("0\\d+|\\d\\d+[eE]\\d+");

    private final String file;
    private final ColumnNames columns;
    private final BiConsumer<Integer, Value> rows;

    /** The collections of recent rows, so that rows with an alias to one table share one value and do not copy it. */
    private final Map<Node, Value> converted = new IdentityHashMap<>();

    private boolean empty = true;

    /** @param rows gets each row with its line */
    YamlRows(String file, InputStream in, ColumnNames columns, BiConsumer<Integer, Value> rows) {
        super(new YamlUnicodeReader(in), 8192, LIMITS);
        this.file = file;
        this.columns = columns;
        this.rows = rows;
    }

    /** @throws UserError if the file is empty or not YAML */
    void read() {
        try {
            while (nextDocument()) {
                if (atSequence()) {
                    list();
                } else if (atMapping()) {
                    topMapping();
                } else {
                    row();
                }
            }
        } catch (MarkedYamlEngineException e) {
            boolean alias = String.valueOf(e.getContext()).contains("alias");
            throw fatal(
                    e.getProblemMark().map(Mark::getLine).orElse(0) + 1,
                    alias ? "YAML takes * for an alias; write it as \"*\"" : "this is not YAML: " + e.getProblem());
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new UserError(file + ": it is not YAML text in UTF-8");
        }
        if (empty) {
            throw new UserError(file + ": the file is empty");
        }
    }

    private void list() {
        empty = false;
        enter();
        while (!leave()) {
            row();
        }
    }

    private void row() {
        if (converted.size() > MAX_CONVERTED) {
            converted.clear();
        }
        int line = line();
        Node node = node();
        Value row = node instanceof Node.Mapping cells ? fieldsOf(cells, this::cell) : valueOf(node);
        if (!row.isNull()) {
            empty = false;
            rows.accept(line, row);
        }
    }

    /** Holds the list, or else is the only row. As in a config, a name that starts with x- is a place for anchors. */
    private void topMapping() {
        int line = line();
        Fields.Builder row = new Fields.Builder();
        boolean hasList = false;
        enter();
        while (!leave()) {
            String name = valueOf(node()).text();
            boolean cell = name.startsWith("x-") || name.equals("calibration_data") || name.equals("value_titles");
            if (!cell && atSequence()) {
                hasList = true;
                list();
            } else {
                row.put(name, cell(name, node()));
            }
        }
        if (!hasList) {
            empty = false;
            rows.accept(line, row.build());
        }
    }

    private Value cell(String name, Node node) {
        Value value = valueOf(node);
        if (!(node instanceof Node.Scalar scalar && scalar.plain() && columns.typed.contains(columns.resolve(name)))) {
            return value;
        }
        if (scalar.text().equalsIgnoreCase("true") || scalar.text().equalsIgnoreCase("false")) {
            return Value.Bool.of(scalar.text().equalsIgnoreCase("true"));
        }
        Num number = value.number();
        return number == null || CODE.matcher(scalar.text()).matches() ? value : number;
    }

    private Value valueOf(Node node) {
        if (node instanceof Node.Scalar scalar) {
            return scalar.plain() && NULLS.contains(scalar.text()) ? Value.NULL : new Value.Text(scalar.text());
        }
        Value value = converted.get(node);
        if (value == null) {
            value = node instanceof Node.Sequence list
                    ? new Value.Items(list.items().stream().map(this::valueOf).toList())
                    : fieldsOf((Node.Mapping) node, (name, member) -> valueOf(member));
            converted.put(node, value);
        }
        return value;
    }

    private static Fields fieldsOf(Node.Mapping mapping, BiFunction<String, Node, Value> reader) {
        Fields.Builder members = new Fields.Builder();
        mapping.entries()
                .forEach(entry -> members.put(
                        entry.name().text(), reader.apply(entry.name().text(), entry.value())));
        return members.build();
    }

    @Override
    protected UserError fatal(int line, String problem) {
        return new UserError(file + ":" + line + ": " + problem.replaceAll("[\\p{Cc}\\v]", " "));
    }

    @Override
    protected String repeated(String name, int firstLine) {
        return "the name " + super.repeated(name, firstLine);
    }
}
