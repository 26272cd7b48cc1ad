package weir.value;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a column of a pipeline's rows holds, where it is not null. These are the choices of {@code output.types}. */
public enum ColumnType {
    TEXT,
    /** Of 64 bits. */
    INTEGER,
    /** An integer of any size or a double, each with the digits that it has. */
    NUMBER,
    /** Always written with a fraction or an exponent. */
    DOUBLE,
    BOOLEAN,
    TIME,
    /** Any value, as text that holds its JSON. */
    JSON;

    /** The type of a constant; null for a null. */
    public static @Nullable ColumnType of(Value value) {
        if (value instanceof Num) {
            return NUMBER;
        }
        return value.isNull()
                ? null
                : value instanceof Value.Text ? TEXT : value instanceof Value.Bool ? BOOLEAN : JSON;
    }

    public boolean isNumeric() {
        return this == INTEGER || this == NUMBER || this == DOUBLE;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
