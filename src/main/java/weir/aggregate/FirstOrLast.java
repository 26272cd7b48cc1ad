package weir.aggregate;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Value;

/** {@code first} and {@code last}, by event time. */
final class FirstOrLast implements Accumulator {
    private final int direction;
    private Value kept = Value.NULL;
    private @Nullable Moment keptAt;

    FirstOrLast(int direction) {
        this.direction = direction;
    }

    @Override
    public void add(Value value, Fields record, Moment moment) {
        if (keptAt == null || direction * moment.compareTo(keptAt) > 0) {
            kept = value;
            keptAt = moment;
        }
    }

    @Override
    public void merge(Accumulator other) {
        FirstOrLast that = (FirstOrLast) other;
        if (that.keptAt != null) {
            add(that.kept, Fields.EMPTY, that.keptAt);
        }
    }

    @Override
    public Value result() {
        return kept;
    }

    @Override
    public void write(Encoder out) {
        out.value(kept);
        if (keptAt != null) {
            out.moment(keptAt);
        }
    }

    @Override
    public void read(Decoder in) {
        kept = in.value();
        keptAt = kept.isNull() ? null : in.moment();
    }
}
