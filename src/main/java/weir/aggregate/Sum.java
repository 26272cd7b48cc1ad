package weir.aggregate;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

class Sum extends Total implements Accumulator {
    private boolean any;

    Sum() {}

    Sum(Total total, boolean any) {
        become(total);
        this.any = any;
    }

    final boolean hasAny() {
        return any;
    }

    @Override
    public void add(Value value, Fields record, Moment moment) {
        Num number = value.number();
        if (number != null) {
            count(number);
        }
    }

    final void count(Num number) {
        add(number);
        any = true;
    }

    @Override
    public void merge(Accumulator other) {
        addAll((Sum) other);
        any |= ((Sum) other).any;
    }

    @Override
    public Value result() {
        return any ? sum() : Value.NULL;
    }

    @Override
    public void write(Encoder out) {
        writeTotal(out.flag(any));
    }

    @Override
    public void read(Decoder in) {
        any = in.flag();
        readTotal(in);
    }
}
