package weir.aggregate;

import com.datadoghq.sketch.ddsketch.mapping.IndexMapping;
import com.datadoghq.sketch.ddsketch.mapping.LogarithmicMapping;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.TreeMap;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Rounding;
import weir.value.Value;

/**
 * Counts values in the logarithmic buckets of DDSketch, each within 0.5% of its members. Only buckets in use are kept
 * and none is ever collapsed, so an error code of 1e30 costs one bucket and no accuracy.
 */
final class Percentile implements Accumulator {
    private static final IndexMapping BUCKETS = new LogarithmicMapping(0.005);

    /** Added to a bucket's index, so that its sign can be the value's and zero has a bucket of its own. */
    private static final int BIAS = 1 << 20;

    private final Value rank;
    private final TreeMap<Integer, Long> counts = new TreeMap<>();
    private final Extreme least = new Extreme(-1);
    private final Extreme most = new Extreme(1);

    Percentile(Value rank) {
        this.rank = rank;
    }

    @Override
    public void add(Value value, Fields record, Moment moment) {
        Num number = value.number();
        if (number != null) {
            double size = Math.abs(number.toDouble());
            int bucket = size < Double.MIN_NORMAL ? 0 : BUCKETS.index(size) + BIAS;
            counts.merge(number.toDouble() < 0 ? -bucket : bucket, 1L, Long::sum);
            least.add(number, record, moment);
            most.add(number, record, moment);
        }
    }

    @Override
    public void merge(Accumulator other) {
        Percentile that = (Percentile) other;
        that.counts.forEach((bucket, count) -> counts.merge(bucket, count, Long::sum));
        least.merge(that.least);
        most.merge(that.most);
    }

    @Override
    public Value result() {
        if (!(least.result() instanceof Num low && most.result() instanceof Num high)) {
            return Value.NULL;
        }
        long total = counts.values().stream().mapToLong(Long::longValue).sum();
        long wanted = new BigDecimal(rank.text())
                .multiply(BigDecimal.valueOf(total))
                .divide(BigDecimal.valueOf(100), 0, RoundingMode.CEILING)
                .longValue();
        long seen = 0;
        for (Map.Entry<Integer, Long> bucket : counts.entrySet()) {
            seen += bucket.getValue();
            if (seen >= wanted && wanted < total) {
                int index = bucket.getKey();
                double middle =
                        index == 0 ? 0 : Rounding.round(Integer.signum(index) * BUCKETS.value(Math.abs(index) - BIAS));
                return wanted <= 1 || middle <= low.toDouble()
                        ? low
                        : middle >= high.toDouble() ? high : Num.of(middle);
            }
        }
        return high;
    }

    @Override
    public void write(Encoder out) {
        least.write(out);
        most.write(out);
        out.count(counts.size());
        int last = 0;
        for (Map.Entry<Integer, Long> bucket : counts.entrySet()) {
            out.signed(bucket.getKey() - last).count(bucket.getValue());
            last = bucket.getKey();
        }
    }

    @Override
    public void read(Decoder in) {
        least.read(in);
        most.read(in);
        int last = 0;
        for (int left = in.size(); left > 0; left--) {
            last += (int) in.signed();
            counts.put(last, in.count());
        }
    }
}
