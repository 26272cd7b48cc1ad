package weir.reference;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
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
public final class ReferenceRow {
    /** How databases write a null when they export a table. */
    private static final Set<String> NULLS = Set.of("", "NULL", "null", "\\N", "[NULL]");

    private final Fields fields;

    /** For an object within a cell, whose members have {@linkplain ColumnNames#plain plain} names. */
    public ReferenceRow(Fields row) {
        this(row, ColumnNames::plain);
    }

    ReferenceRow(Fields row, UnaryOperator<String> names) {
        Fields.Builder renamed = null;
        for (int at = 0; at < row.size() && renamed == null; at++) {
            renamed = names.apply(row.name(at)).equals(row.name(at)) ? null : new Fields.Builder();
        }
        for (int at = 0; renamed != null && at < row.size(); at++) {
            String name = names.apply(row.name(at));
            renamed.put(name, row.has(name) ? row.get(name) : row.value(at));
        }
        fields = renamed == null ? row : renamed.build();
    }

    public static Value member(Fields object, String name) {
        return object.has(name) ? object.get(name) : new ReferenceRow(object).fields.get(name);
    }

    public Fields fields() {
        return fields;
    }

    /** Null for an empty cell. */
    public Value get(String column) {
        Value cell = fields.get(column);
        return cell instanceof Value.Text text && NULLS.contains(text.text().strip()) ? Value.NULL : cell;
    }

    public @Nullable String text(String column) {
        Value cell = get(column);
        if (cell instanceof Fields || cell instanceof Value.Items) {
            throw new UserError(column + " must be text or a number, and is " + Wording.quote(cell));
        }
        return cell.isNull() ? null : cell.text().strip();
    }

    public String required(String column) {
        String text = text(column);
        if (text == null) {
            throw new UserError("the row has no " + column);
        }
        return text;
    }

    public Value label(String column) {
        String text = text(column);
        return text == null ? Value.NULL : new Value.Text(text);
    }

    public @Nullable Num number(String column) {
        Value cell = get(column);
        Num number = cell instanceof Value.Bool ? null : cell.number();
        if (number == null && !cell.isNull()) {
            throw new UserError(column + " must be a number, and is " + Wording.quote(cell));
        }
        return number;
    }

    public boolean flag(String column) {
        Value cell = label(column);
        return switch (cell.isNull() ? "false" : cell.text().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1", "1.0" -> true;
            case "false", "f", "no", "n", "0", "0.0" -> false;
            default -> throw new UserError(column + " must be true or false, and is " + Wording.quote(cell));
        };
    }

    /** An array or an object, as such or as JSON in text. */
    public Value json(String column) {
        Value cell = get(column);
        try {
            return cell instanceof Value.Text ? Json.parse(cell.text().getBytes(StandardCharsets.UTF_8)) : cell;
        } catch (Json.Unreadable e) {
            throw new UserError(column + " is " + Wording.quote(cell) + ", which is "
                    + (e.tooLarge() ? "too large: " : "") + e.getMessage());
        }
    }

    /** Those of the columns that have a value. */
    public Fields only(List<String> columns) {
        Fields chosen = Fields.EMPTY;
        for (String column : columns) {
            Value cell = get(column);
            chosen = cell.isNull() ? chosen : chosen.with(column, cell);
        }
        return chosen;
    }
}
