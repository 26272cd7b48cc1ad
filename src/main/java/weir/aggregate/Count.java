package weir.aggregate;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

final class Count implements Accumulator {
    private long count;

    Count(long count) {
        this.count = count;
    }

    long count() {
        return count;
    }

    @Override
    public void add(Value value, Fields record, Moment moment) {
        count++;
    }

    @Override
    public void merge(Accumulator other) {
        count += ((Count) other).count;
    }

    @Override
    public Value result() {
        return Num.of(count);
    }

    @Override
    public void write(Encoder out) {
        out.count(count);
    }

    @Override
    public void read(Decoder in) {
        count = in.count();
    }
}
