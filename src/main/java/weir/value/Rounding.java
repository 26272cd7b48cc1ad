package weir.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.DoubleStream;

/** Rounds computed figures to 15 significant digits, the most that every double holds, so that 0.1 + 0.2 is 0.3. */
public final class Rounding {
    private static final MathContext DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

    /** 10^0 to 10^22, all that a double holds exactly. */
    private static final double[] POWERS =
            DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

    private Rounding() {}

    /** The result of a calculation, which has none if it overflowed. */
    public static Value figure(double value) {
        return Num.orNull(round(value));
    }

    /** As {@link #figure}, for a result that may yet be added up: it keeps its {@link Num#unrounded} value. */
    public static Value intermediate(double value) {
        double rounded = round(value);
        int roundedOff = (int) (Double.doubleToRawLongBits(value) - Double.doubleToRawLongBits(rounded));
        return Double.isFinite(value) ? new Num.Real(rounded, roundedOff) : Value.NULL;
    }

    /** With each {@link #intermediate} in it as a plain figure, which is all that its JSON would keep. */
    @SuppressWarnings("ReferenceEquality")
    public static Value shown(Value value) {
        if (value instanceof Num.Real real) {
            return real.roundedOff() == 0 ? real : Num.of(real.value());
        }
        if (value instanceof Fields fields) {
            Fields plain = fields;
            for (int at = 0; at < fields.size(); at++) {
                Value member = shown(fields.value(at));
                plain = member == fields.value(at) ? plain : plain.with(fields.name(at), member);
            }
            return plain;
        }
        return value instanceof Value.Items array ? Value.Items.of(array.items(), Rounding::shown) : value;
    }

    /** The double nearest to the rounded decimal. From 10^-8 to 10^15 it allocates nothing. */
    public static double round(double value) {
        double size = Math.abs(value);
        if (size == 0 || !Double.isFinite(size)) {
            return value;
        }
        if (size <= 1e-8 || size >= 1e15) {
            double rounded = new BigDecimal(value, DIGITS).doubleValue();
            return Double.isFinite(rounded) ? rounded : value;
        }
        // 1233 / 4096 is log10(2), so this moves 15 or 16 digits before the point.
        int places = Math.min(14 - (Math.getExponent(size) * 1233 >> 12), POWERS.length - 1);
        double scale = POWERS[size * POWERS[places] >= 1e15 ? places - 1 : places];
        double scaled = size * scale;
        double digits = Math.rint(scaled);
        if (Math.abs(scaled - digits) == 0.5) {
            // The product was rounded too, so what looks like a tie may be none.
            digits = Math.rint(scaled + Math.signum(Math.fma(size, scale, -scaled)) / 4);
        }
        return Math.copySign(digits / scale, value);
    }
}
