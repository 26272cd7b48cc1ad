package weir.aggregate;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** The direction of the sum of unit vectors, so that 350 and 30 degrees average to 10. StrictMath is the same on every machine. */
final class CircularAverage implements Accumulator {
    /** Vectors have cancelled if their mean is shorter than this. The rounding of their angles leaves about 1e-16. */
    private static final double CANCELLED = 1e-12;

    /** Twelve decimals are the 15 digits of 359 degrees. The error is as large near 0, where more would show it. */
    private static final double DECIMALS = 1e12;

    private final Total sines = new Total();
    private final Total cosines = new Total();
    private long count;

    @Override
    public void add(Value value, Fields record, Moment moment) {
        Num degrees = value.number();
        if (degrees != null) {
            double angle = Math.toRadians(Math.IEEEremainder(degrees.toDouble(), 360));
            sines.add(StrictMath.sin(angle));
            cosines.add(StrictMath.cos(angle));
            count++;
        }
    }

    @Override
    public void merge(Accumulator other) {
        CircularAverage that = (CircularAverage) other;
        sines.addAll(that.sines);
        cosines.addAll(that.cosines);
        count += that.count;
    }

    @Override
    public Value result() {
        double east = sines.toDouble();
        double north = cosines.toDouble();
        if (StrictMath.hypot(east, north) <= CANCELLED * count) {
            return Value.NULL;
        }
        long scaled = Math.round(Math.toDegrees(StrictMath.atan2(east, north)) * DECIMALS);
        return Num.of(Math.floorMod(scaled, Math.round(360 * DECIMALS)) / DECIMALS);
    }

    @Override
    public void write(Encoder out) {
        sines.writeTotal(out.count(count));
        cosines.writeTotal(out);
    }

    @Override
    public void read(Decoder in) {
        count = in.count();
        sines.readTotal(in);
        cosines.readTotal(in);
    }
}
