package weir.sensor;

import java.math.BigDecimal;
import weir.value.Num;
import weir.value.Rounding;
import weir.value.Value;

/** Arithmetic on numbers as people write them, in which 3 times 0.1 is 0.3. */
final class Decimals {
    /** Above this a double no longer holds every integer. */
    static final double EXACT = 0x1p53;

    private Decimals() {}

    static BigDecimal written(Num number) {
        return number instanceof Num.Real real ? BigDecimal.valueOf(real.value()) : number.toDecimal();
    }

    /** An integer where the value is one. */
    static Num plain(double value) {
        return value == Math.rint(value) && Math.abs(value) < EXACT ? Num.of((long) value) : Num.of(value);
    }

    /** Such as a type of unit. A column with empty cells often comes back from a tool with 1.0 for 1. */
    static Value code(Value label) {
        Num number = label.number();
        return number == null ? label : number instanceof Num.Real ? plain(number.toDouble()) : number;
    }

    /** A computed value: an integer where it is one, and else rounded as every figure is. */
    static Num figure(double value) {
        return plain(value) instanceof Num.Whole whole ? whole : plain(Rounding.round(value));
    }
}
