package weir.aggregate;

import java.math.BigDecimal;
import java.math.MathContext;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Num;
import weir.value.Rounding;
import weir.value.Value;

/** The area under held values: divided by a unit of time it is {@code integral}, by the time held {@code time_avg}. */
final class Area extends Total implements Accumulator {
    private final Value unit;
    private long held;

    Area(Value unit) {
        this.unit = unit;
    }

    @Override
    public void hold(Value value, long micros) {
        Num number = value.number();
        if (number != null) {
            addProduct(number.unrounded(), (double) micros);
            held += micros;
        }
    }

    @Override
    public void merge(Accumulator other) {
        addAll((Area) other);
        held += ((Area) other).held;
    }

    @Override
    public Value result() {
        if (held == 0 || !isFinite()) {
            return Value.NULL;
        }
        // One rounding, so that a constant 0.1 averages to 0.1.
        BigDecimal divisor = unit instanceof Num micros ? micros.toDecimal() : BigDecimal.valueOf(held);
        return Rounding.figure(
                toDecimal().divide(divisor, MathContext.DECIMAL128).doubleValue());
    }

    @Override
    public void write(Encoder out) {
        writeTotal(out.count(held));
    }

    @Override
    public void read(Decoder in) {
        held = in.count();
        readTotal(in);
    }
}
