package weir.row;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.Locale;
import weir.time.TimeFormat;
import weir.time.WrittenTime;
import weir.value.ColumnType;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.Num;
import weir.value.Path;
import weir.value.TreeBuilder;
import weir.value.Value;

/**
 * Gives values the types of their columns, and keeps those that do not fit for the row's {@link Row#RESCUED}. One for each row.
 */
public final class Conversion {
    private final TimeStyle style;
    private final ZoneId zone;
    private final TreeBuilder rescued = new TreeBuilder();

    /** @param zone of times that name none */
    public Conversion(TimeStyle style, ZoneId zone) {
        this.style = style;
        this.zone = zone;
    }

    /** Null if the value does not fit. A number with more digits than the type holds gives the nearest one, and is rescued too. */
    public Value convert(Path column, ColumnType type, Value value) {
        if (value.isNull()) {
            return value;
        }
        Num number = type.isNumeric() ? value.number() : null;
        Value converted = switch (type) {
            // PostgreSQL refuses a NUL, and one such row would stop a sink.
            case TEXT -> value.text().indexOf(0) < 0 ? new Value.Text(value.text()) : Value.NULL;
            case INTEGER -> number == null ? Value.NULL : integer(number);
            case NUMBER -> number == null ? Value.NULL : number;
            case DOUBLE -> number == null ? Value.NULL : Num.of(number.toDouble());
            case BOOLEAN -> truth(value);
            case TIME -> time(value);
            case JSON -> new Value.Text(JsonText.of(value));
        };
        if (converted.isNull() || (number != null && losesDigits(value, number, (Num) converted))) {
            rescue(column, value);
        }
        return converted;
    }

    private static boolean losesDigits(Value value, Num number, Num converted) {
        if (number.compareTo(converted) != 0) {
            return true;
        }
        if (!(value instanceof Value.Text text && number instanceof Num.Real) || number.toDouble() == 0) {
            return false;
        }
        // A decimal that no double holds comes as text. A double that was only printed at length loses nothing.
        BigDecimal written = new BigDecimal(text.text().strip()).stripTrailingZeros();
        return written.compareTo(new BigDecimal(number.text())) != 0
                && written.compareTo(
                                number.toDecimal().round(new MathContext(written.precision(), RoundingMode.HALF_EVEN)))
                        != 0;
    }

    private static Value integer(Num number) {
        if (number instanceof Num.Real real) {
            // From 2^53 on, a double's last digits are not the device's.
            boolean whole = real.value() == Math.rint(real.value()) && Math.abs(real.value()) < 0x1p53;
            return whole ? Num.of((long) real.value()) : Value.NULL;
        }
        return number instanceof Num.Whole ? number : Value.NULL;
    }

    private static Value truth(Value value) {
        Num number = value.number();
        if (number != null) {
            double bit = number.toDouble();
            return bit == 0 || bit == 1 ? Value.Bool.of(bit == 1) : Value.NULL;
        }
        String word = value.text().strip().toLowerCase(Locale.ROOT);
        return word.equals("true") || word.equals("false") ? Value.Bool.of(word.equals("true")) : Value.NULL;
    }

    private Value time(Value value) {
        WrittenTime time = TimeFormat.AUTOMATIC.read(value);
        return time == null ? Value.NULL : style.show(time.in(zone));
    }

    public void rescue(Path place, Value value) {
        rescued.put(place, value);
    }

    /** The row with what has been rescued, if anything has. That is text, since a JDBC sink takes no objects. */
    public Fields withRescued(Fields row) {
        Fields values = rescued.build();
        return values.size() == 0 ? row : row.with(Row.RESCUED, new Value.Text(values.text()));
    }
}
