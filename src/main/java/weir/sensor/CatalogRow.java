package weir.sensor;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.value.Fields;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * One row of a table, read the same whether its cells are all text or have JSON's types. Each getter throws a {@link
 * UserError} for a cell that is not what it needs.
 */
final class CatalogRow {
    /** How databases write a null when they export a table. */
    private static final Set<String> NULLS = Set.of("", "NULL", "null", "\\N", "[NULL]");

    private final Fields fields;

    CatalogRow(Fields row) {
        Fields.Builder renamed = null;
        for (int at = 0; at < row.size() && renamed == null; at++) {
            renamed = isPlain(row.name(at)) ? null : new Fields.Builder();
        }
        for (int at = 0; renamed != null && at < row.size(); at++) {
            renamed.put(plainName(row.name(at)), row.value(at));
        }
        fields = renamed == null ? row : renamed.build();
    }

    static CatalogRow of(Value row) {
        if (row instanceof Fields members) {
            return new CatalogRow(members);
        }
        throw new UserError("a row must be an object with its columns as members, and this is " + Wording.quote(row));
    }

    /** "Sensor ID" and "sensorId" are sensor_id. */
    static String plainName(String name) {
        return isPlain(name)
                ? name
                : name.strip().replaceAll("(?<=[a-z])(?=[A-Z])|[\\h-]+", "_").toLowerCase(Locale.ROOT);
    }

    private static boolean isPlain(String name) {
        for (int at = 0; at < name.length(); at++) {
            char c = name.charAt(at);
            if ((c < 'a' || c > 'z') && c != '_' && (c < '0' || c > '9')) {
                return false;
            }
        }
        return true;
    }

    static Value member(Fields object, String name) {
        return object.has(name) ? object.get(name) : new CatalogRow(object).fields.get(name);
    }

    Fields fields() {
        return fields;
    }

    /** Null for an empty cell. */
    Value get(String column) {
        Value cell = fields.get(column);
        return cell instanceof Value.Text text && NULLS.contains(text.text().strip()) ? Value.NULL : cell;
    }

    @Nullable
    String text(String column) {
        Value cell = get(column);
        if (cell instanceof Fields || cell instanceof Value.Items) {
            throw new UserError(column + " must be text or a number, and is " + Wording.quote(cell));
        }
        return cell.isNull() ? null : cell.text().strip();
    }

    String required(String column) {
        String text = text(column);
        if (text == null) {
            throw new UserError("the row has no " + column);
        }
        return text;
    }

    Value label(String column) {
        String text = text(column);
        return text == null ? Value.NULL : new Value.Text(text);
    }

    /** Such as a type of unit. A column with empty cells often comes back from a tool with 1.0 for 1. */
    Value code(String column) {
        Value text = label(column);
        Num number = text.number();
        return number == null ? text : number instanceof Num.Real ? Decimals.plain(number.toDouble()) : number;
    }

    @Nullable
    Num number(String column) {
        Value cell = get(column);
        Num number = cell instanceof Value.Bool ? null : cell.number();
        if (number == null && !cell.isNull()) {
            throw new UserError(column + " must be a number, and is " + Wording.quote(cell));
        }
        return number;
    }

    boolean flag(String column) {
        Value cell = code(column);
        return switch (cell.isNull() ? "false" : cell.text().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw new UserError(column + " must be true or false, and is " + Wording.quote(cell));
        };
    }

    /** An array or an object, as such or as JSON in text. */
    Value json(String column) {
        Value cell = get(column);
        try {
            return cell instanceof Value.Text ? Json.parse(cell.text().getBytes(StandardCharsets.UTF_8)) : cell;
        } catch (Json.Unreadable e) {
            throw new UserError(column + " is " + Wording.quote(cell) + ", which is "
                    + (e.tooLarge() ? "too large: " : "") + e.getMessage());
        }
    }

    /** Those of the columns that have a value. */
    Fields only(List<String> columns) {
        Fields chosen = Fields.EMPTY;
        for (String column : columns) {
            Value cell = get(column);
            chosen = cell.isNull() ? chosen : chosen.with(column, cell);
        }
        return chosen;
    }
}
