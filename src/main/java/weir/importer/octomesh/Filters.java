package weir.importer.octomesh;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weir.config.yaml.KnownSettings;
import weir.config.yaml.Located;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.filter.Condition;
import weir.filter.Condition.Op;
import weir.importer.Yaml;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** Gathers all that narrows a node's rows into one query's filter. */
final class Filters {
    static final KnownSettings NAMES =
            KnownSettings.of("in a field filter", "attributePath operator comparisonValue comparisonValuePath");
    private static final Map<String, Op> OPERATORS = new LinkedHashMap<>();

    static {
        OPERATORS.put("Equals", Op.EQ);
        OPERATORS.put("NotEquals", Op.NE);
        OPERATORS.put("LessThan", Op.LT);
        OPERATORS.put("LessEqualThan", Op.LE);
        OPERATORS.put("LessEqualsThan", Op.LE);
        OPERATORS.put("GreaterThan", Op.GT);
        OPERATORS.put("GreaterEqualThan", Op.GE);
        OPERATORS.put("GreaterEqualsThan", Op.GE);
        OPERATORS.put("In", Op.IN);
        OPERATORS.put("NotIn", Op.NOT_IN);
        OPERATORS.put("Like", Op.LIKE);
        OPERATORS.put("MatchRegEx", Op.MATCHES);
        OPERATORS.put("IsNull", Op.MISSING);
        OPERATORS.put("IsNotNull", Op.EXISTS);
    }

    private final Payload payload;
    private final List<String> conditions = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    Filters(Payload payload) {
        this.payload = payload;
    }

    /** @param name of the setting that lists the entities; with "Path" it is the one that looks them up */
    void entities(Section node, String name, Path column) {
        List<String> entities = Located.values(node.get(name).each(text -> text));
        if (entities.isEmpty() && !node.get(name).isFaulty()) {
            entities = node.get(name + "Path").or(entities, path -> entitiesAt(name, path));
        }
        if (!entities.isEmpty()) {
            String values =
                    Yaml.list(entities.stream().distinct().map(Yaml::scalar).toList());
            add(column, Op.IN, ", value: " + values + ", required: true");
        }
    }

    private List<String> entitiesAt(String name, String path) {
        List<String> entities = payload.items(path).stream()
                .map(item -> single(item).text())
                .filter(entity -> !entity.isBlank())
                .toList();
        if (entities.isEmpty()) {
            warnings.add(name + "Path " + Wording.quote(path) + " finds nothing in the payload, so, as in OctoMesh,"
                    + " the figures are not restricted to any " + name + ".");
        }
        return entities;
    }

    void fieldFilter(Setting item) {
        Section filter = item.section(NAMES);
        Path column = filter.require("attributePath", "it is the column to test", Vocabulary::column);
        Op op = filter.require("operator", "it is the test, such as Equals", Filters::operator);
        if (column == null || op == null) {
            return;
        }
        if (op == Op.EXISTS || op == Op.MISSING) {
            add(column, op, "");
            return;
        }
        Setting path = filter.get("comparisonValuePath");
        boolean looksUp = path.isWritten() && !filter.get("comparisonValue").isWritten();
        Setting source = looksUp ? path : filter.require("comparisonValue", "give it, or comparisonValuePath");
        Value written = looksUp
                ? source.or(Value.NULL, this::valueAt)
                : op == Op.LIKE || op == Op.MATCHES ? source.<Value>or(Value.NULL, Value.Text::new) : source.value();
        Value value = source.isFaulty() ? null : source.attempt(() -> checked(column, op, written));
        if (value != null) {
            add(column, op, ", value: " + Yaml.value(value));
            // OctoMesh filters in SQL, where a null never passes <> or NOT IN.
            if (op == Op.NE || op == Op.NOT_IN) {
                add(column, Op.EXISTS, "");
            }
        }
    }

    private Value valueAt(String path) {
        List<Value> items = payload.items(path);
        if (payload.matches(path).isEmpty()) {
            throw new UserError(
                    Wording.quote(path) + " finds nothing in the payload, so there is nothing to compare with");
        }
        return items.size() == 1 ? items.get(0) : new Value.Items(items);
    }

    private Value checked(Path column, Op op, Value written) {
        if (written.isNull()) {
            throw new UserError("it needs a value");
        }
        if (op == Op.IN || op == Op.NOT_IN) {
            if (written instanceof Value.Text && written.text().contains(",")) {
                throw new UserError(
                        Wording.quote(written) + " could be one value or several; write a list, as in [a, b]");
            }
            List<Value> items = written instanceof Value.Items array ? array.items() : List.of(written);
            return Value.Items.of(items, item -> checked(column, Op.EQ, item));
        }
        Value value = single(written);
        if (op == Op.LIKE && value.text().contains("*")) {
            warnings.add("The * in " + Wording.quote(value) + " is a plain character; % stands for any text.");
        }
        if (Vocabulary.holdsTimes(column) && op != Op.LIKE && op != Op.MATCHES) {
            value = new Value.Text(Times.iso(Vocabulary.time(value)));
        }
        // The constructor rejects what the query would reject, and here the error gets the node's line.
        new Condition(column, op, value);
        return value;
    }

    private static Value single(Value value) {
        if (value instanceof Fields || value instanceof Value.Items) {
            throw new UserError("expected one value, not " + (value instanceof Fields ? "an object" : "a list"));
        }
        return value;
    }

    private static Op operator(String name) {
        for (Map.Entry<String, Op> known : OPERATORS.entrySet()) {
            if (known.getKey().equalsIgnoreCase(name)) {
                return known.getValue();
            }
        }
        throw new UserError(Wording.quote(name) + " is not one of " + String.join(", ", OPERATORS.keySet())
                + Wording.suggestion(name, OPERATORS.keySet()));
    }

    private void add(Path column, Op op, String rest) {
        conditions.add("- {field: " + Yaml.path(column) + ", op: " + op.setting() + rest + "}");
    }

    void write(Yaml yaml) {
        warnings.forEach(warning -> yaml.note(warning));
        if (!conditions.isEmpty()) {
            yaml.line("filter:");
            conditions.forEach(condition -> yaml.line("  " + condition));
        }
    }
}
