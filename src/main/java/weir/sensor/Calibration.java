package weir.sensor;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.reference.ReferenceRow;
import weir.value.Fields;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** A table from decoded values to volumes, which may rise or fall. */
final class Calibration {
    /** A volume, and the breakpoints between which it was found. */
    record Volume(Value valueLow, Value valueHigh, Value volumeLow, Value volumeHigh, Value volume) {
        static final Volume UNKNOWN = uncalibrated(Value.NULL);

        static Volume uncalibrated(Value value) {
            return new Volume(Value.NULL, Value.NULL, Value.NULL, Value.NULL, value);
        }
    }

    private final double[] values;
    private final double[] volumes;
    private final double lowest;
    private final double highest;

    private Calibration(double[] values, double[] volumes) {
        this.values = values;
        this.volumes = volumes;
        BigDecimal first = decimal(values[0]);
        BigDecimal last = decimal(values[values.length - 1]);
        BigDecimal margin = last.subtract(first).movePointLeft(1);
        lowest = first.subtract(margin).doubleValue();
        highest = last.add(margin).doubleValue();
    }

    /**
     * Null for a table without points.
     *
     * @throws UserError if it is no list of points, or gives one value two volumes
     */
    static @Nullable Calibration of(Value table) {
        if (table.isNull() || table.equals(Fields.EMPTY)) {
            return null;
        }
        List<Value> points = table instanceof Value.Items array ? array.items() : List.of(table);
        Map<Double, Double> sorted = new TreeMap<>();
        for (Value point : points) {
            double in = coordinate(point, "in");
            double out = coordinate(point, "out");
            Double other = sorted.put(in, out);
            if (other != null && other != out) {
                throw new UserError("calibration_data gives the value " + shown(in) + " two volumes, " + shown(other)
                        + " and " + shown(out) + "; keep one");
            }
        }
        return sorted.isEmpty() ? null : new Calibration(array(sorted.keySet()), array(sorted.values()));
    }

    private static double[] array(Collection<Double> numbers) {
        return numbers.stream().mapToDouble(Double::doubleValue).toArray();
    }

    private static double coordinate(Value point, String name) {
        Value value = point instanceof Fields fields ? ReferenceRow.member(fields, name) : Value.NULL;
        Num number = value instanceof Value.Bool ? null : value.number();
        if (number == null) {
            throw new UserError("calibration_data must be a list of points such as {\"in\": 20, \"out\": 10}, and "
                    + Wording.quote(point) + " has no number for \"" + name + "\"");
        }
        // Adding zero turns -0.0 into 0.0, which a search would tell apart.
        return number.toDouble() + 0.0;
    }

    /** Whether the value is in the table, or outside it by no more than a tenth of its span. */
    boolean covers(double value) {
        return value >= lowest && value <= highest;
    }

    Volume at(double value) {
        if (!covers(value)) {
            return Volume.UNKNOWN;
        }
        int found = Arrays.binarySearch(values, value + 0.0);
        int high = found >= 0 ? found : -found - 1;
        int low = found >= 0 ? found : high - 1;
        boolean between = low != high && low >= 0 && high < values.length;
        return new Volume(
                pick(values, low),
                pick(values, high),
                pick(volumes, low),
                pick(volumes, high),
                between ? interpolated(value, low, high) : pick(volumes, Math.max(low, 0)));
    }

    private Num interpolated(double value, int low, int high) {
        BigDecimal start = decimal(values[low]);
        BigDecimal base = decimal(volumes[low]);
        BigDecimal rise = decimal(value)
                .subtract(start)
                .multiply(decimal(volumes[high]).subtract(base))
                .divide(decimal(values[high]).subtract(start), MathContext.DECIMAL128);
        return Decimals.figure(base.add(rise).doubleValue());
    }

    private static Value pick(double[] column, int at) {
        return at < 0 || at >= column.length ? Value.NULL : Decimals.plain(column[at]);
    }

    private static BigDecimal decimal(double value) {
        return Decimals.written(Decimals.plain(value));
    }

    private static String shown(double value) {
        return Decimals.plain(value).text();
    }

    /** The values that it has volumes for, for a message. */
    String range() {
        return values.length == 1
                ? "its only point is " + shown(values[0])
                : shown(values[0]) + " to " + shown(values[values.length - 1]);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Calibration that
                && Arrays.equals(values, that.values)
                && Arrays.equals(volumes, that.volumes);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(values) + Arrays.hashCode(volumes);
    }
}
