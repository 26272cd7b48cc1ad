package weir.aggregate;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.filter.Quantities;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Value;

/** {@code time_of_min} and {@code time_of_max}: the earliest time of a value that ranks as that of {@link Extreme} does. */
final class TimeOfExtreme implements Accumulator {
    private final int direction;
    private Value rank = Value.NULL;
    private long time;

    TimeOfExtreme(int direction) {
        this.direction = direction;
    }

    @Override
    public void add(Value value, Fields record, Moment moment) {
        consider(Quantities.rankOf(value), moment.time());
    }

    private void consider(Value otherRank, long otherTime) {
        int lead = Extreme.lead(direction, otherRank, rank);
        if (lead > 0 || (lead == 0 && !rank.isNull() && otherTime < time)) {
            rank = otherRank;
            time = otherTime;
        }
    }

    @Override
    public void merge(Accumulator other) {
        TimeOfExtreme that = (TimeOfExtreme) other;
        consider(that.rank, that.time);
    }

    @Override
    public Value result() {
        return rank.isNull() ? Value.NULL : new Value.Text(Times.iso(time));
    }

    @Override
    public void write(Encoder out) {
        out.value(rank).signed(time);
    }

    @Override
    public void read(Decoder in) {
        rank = in.value();
        time = in.signed();
    }
}
