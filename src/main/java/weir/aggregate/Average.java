package weir.aggregate;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Rounding;
import weir.value.Value;

/** With a weight, a record that lacks it does not count. */
final class Average extends Total implements Accumulator {
    private final @Nullable Path weight;
    private long count;
    private @Nullable Total weights;

    Average(@Nullable Path weight) {
        this.weight = weight;
    }

    Average(Total total, long count) {
        this(null);
        become(total);
        this.count = count;
    }

    long count() {
        return count;
    }

    @Override
    public void add(Value value, Fields record, Moment moment) {
        Num number = value.number();
        if (number != null && weight == null) {
            add(number);
            count++;
        } else if (number != null && weight != null) {
            Num factor = weight.in(record).number();
            if (factor != null) {
                addProduct(number.unrounded(), factor.unrounded());
                weights().add(factor);
            }
        }
    }

    private Total weights() {
        if (weights == null) {
            weights = new Total();
        }
        return weights;
    }

    @Override
    public void merge(Accumulator other) {
        Average that = (Average) other;
        addAll(that);
        count += that.count;
        if (that.weights != null) {
            weights().addAll(that.weights);
        }
    }

    @Override
    public Value result() {
        return Rounding.figure(toDouble() / (weights == null ? count : weights.toDouble()));
    }

    @Override
    public void write(Encoder out) {
        writeTotal(out.count(count).flag(weights != null));
        if (weights != null) {
            weights.writeTotal(out);
        }
    }

    @Override
    public void read(Decoder in) {
        count = in.count();
        boolean weighed = in.flag();
        readTotal(in);
        if (weighed) {
            weights().readTotal(in);
        }
    }
}
