package weir.aggregate;

import java.math.BigDecimal;
import java.math.MathContext;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Rounding;
import weir.value.Value;

/**
 * The sample's standard deviation, from sums of the distances to its first value and of their squares. Unlike Welford's
 * running mean, sums with twice a double's digits round to the same result in any order.
 */
final class Deviation implements Accumulator {
    private final Total distances = new Total();
    private final Total squares = new Total();
    private long count;
    private double origin;

    @Override
    public void add(Value value, Fields record, Moment moment) {
        Num number = value.number();
        if (number == null) {
            return;
        }
        double rounded = number.toDouble();
        origin = count++ == 0 ? rounded : origin;
        double distance = rounded - origin;
        double rest = Total.errorOf(rounded, -origin, distance);
        if (Math.abs(rounded) >= 0x1p53) {
            rest += number.toDecimal().subtract(new BigDecimal(rounded)).doubleValue();
        }
        shift(1, distance, rest);
    }

    /** Counts a distance, given as the sum of two doubles, that many times. */
    private void shift(long times, double distance, double rest) {
        distances.addProduct(distance, (double) times);
        distances.addProduct(rest, (double) times);
        double square = distance * distance;
        squares.addProduct(square, (double) times);
        squares.addProduct(Math.fma(distance, distance, -square) + (2 * distance + rest) * rest, (double) times);
    }

    @Override
    public void merge(Accumulator other) {
        Deviation that = (Deviation) other;
        origin = count == 0 ? that.origin : origin;
        count += that.count;
        distances.addAll(that.distances);
        squares.addAll(that.squares);
        if (that.count > 0 && that.distances.isFinite()) {
            // Each of the other's distances d becomes d + gap, and its square grows by 2 d gap + gap squared.
            double gap = that.origin - origin;
            double rest = Total.errorOf(that.origin, -origin, gap);
            double sum = that.distances.toDouble();
            shift(that.count, gap, rest);
            squares.addProduct(2 * gap, sum);
            squares.addProduct(2 * rest, sum);
            BigDecimal restOfSum = that.distances.toDecimal().subtract(new BigDecimal(sum));
            squares.addProduct(2 * gap, restOfSum.doubleValue());
        }
    }

    @Override
    public Value result() {
        if (count < 2 || !squares.isFinite() || !distances.isFinite()) {
            return Value.NULL;
        }
        BigDecimal size = BigDecimal.valueOf(count);
        double variance = squares.toDecimal()
                .multiply(size)
                .subtract(distances.toDecimal().pow(2))
                .divide(size.multiply(BigDecimal.valueOf(count - 1)), MathContext.DECIMAL128)
                .doubleValue();
        return Rounding.figure(Math.sqrt(Math.max(0, variance)));
    }

    @Override
    public void write(Encoder out) {
        distances.writeTotal(out.count(count).real(origin));
        squares.writeTotal(out);
    }

    @Override
    public void read(Decoder in) {
        count = in.count();
        origin = in.real();
        distances.readTotal(in);
        squares.readTotal(in);
    }
}
