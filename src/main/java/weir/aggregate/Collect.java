package weir.aggregate;

import java.util.ArrayList;
import java.util.List;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.Num;
import weir.value.Value;

/** Stops once it has more than any row can hold; the row then cuts it to fit and says so. */
class Collect implements Accumulator {
    private final List<Value> values = new ArrayList<>();
    private long leastBytes;

    @Override
    public void add(Value value, Fields record, Moment moment) {
        append(value);
    }

    final void append(Value value) {
        if (leastBytes <= Aggregates.LARGEST_ROW) {
            values.add(value);
            leastBytes += 1 + leastSize(value);
        }
    }

    private static int leastSize(Value value) {
        if (value instanceof Num) {
            return value instanceof Num.Real ? 3 : value.text().length();
        }
        return value instanceof Value.Text text ? text.text().length() + 2 : JsonText.bytes(value).length;
    }

    @Override
    public void merge(Accumulator other) {
        ((Collect) other).values.forEach(this::append);
    }

    @Override
    public Value result() {
        return new Value.Items(List.copyOf(values));
    }

    @Override
    public void write(Encoder out) {
        out.count(values.size());
        values.forEach(out::value);
    }

    @Override
    public void read(Decoder in) {
        in.repeat(() -> append(in.value()));
    }
}
