package weir.aggregate;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.filter.Ordering;
import weir.filter.Quantities;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.Num;
import weir.value.Value;

/**
 * {@code min} and {@code max}. A text such as "9.5 °C" ranks as its number. One number outranks any amount of other text, so
 * an "ERR" never becomes a maximum.
 */
final class Extreme implements Accumulator {
    private final int direction;

    /** Null while the best is a plain double, which {@link #rounded} holds without an object. */
    private @Nullable Value best = Value.NULL;

    /** The best as a double, which decides nearly every comparison; NaN while it is no number. */
    private double rounded = Double.NaN;

    Extreme(int direction) {
        this.direction = direction;
    }

    @Override
    public void add(Value value, Fields record, Moment moment) {
        consider(value);
    }

    void consider(Value value) {
        Num plain = value.number();
        Num number = plain == null ? Quantities.numberOf(value) : plain;
        Value shown = plain == null ? value : plain;
        double lead = number == null ? Double.NaN : direction * (number.toDouble() - rounded);
        if (lead > 0 || (!(lead < 0) && beats(shown))) {
            best = plain instanceof Num.Real ? null : shown;
            rounded = number == null ? Double.NaN : number.toDouble();
        }
    }

    private boolean beats(Value value) {
        Value current = result();
        if (value.equals(current)) {
            return false;
        }
        int order = lead(direction, Quantities.rankOf(value), Quantities.rankOf(current));
        // Of two spellings of one value, such as 1 and 1.0, the same one must win in any order.
        return order != 0 || current.isNull()
                ? order > 0
                : Ordering.byCodePoint(JsonText.of(value), JsonText.of(current)) < 0;
    }

    /** Above zero if the one is the more extreme of two ranks, and zero if they tie. Null loses to all that has an order. */
    static int lead(int direction, Value one, Value other) {
        int byKind = Ordering.kind(other).compareTo(Ordering.kind(one));
        return byKind != 0 || other.isNull() ? byKind : direction * Ordering.compare(one, other);
    }

    @Override
    public void merge(Accumulator other) {
        consider(other.result());
    }

    @Override
    public Value result() {
        return best == null ? Num.of(rounded) : best;
    }

    @Override
    public void write(Encoder out) {
        out.value(result());
    }

    @Override
    public void read(Decoder in) {
        consider(in.value());
    }
}
