package weir.aggregate;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.filter.Ordering;
import weir.time.Times;
import weir.value.Value;

/** {@code duration}: zero if other values held, and null if none did. */
final class TimeInState implements Accumulator {
    private final Value state;
    private boolean any;
    private long held;

    TimeInState(Value state) {
        this.state = state;
    }

    @Override
    public void hold(Value value, long micros) {
        any = true;
        held += Ordering.matches(value, state) ? micros : 0;
    }

    @Override
    public void merge(Accumulator other) {
        any |= ((TimeInState) other).any;
        held += ((TimeInState) other).held;
    }

    @Override
    public Value result() {
        return any ? Times.seconds(held) : Value.NULL;
    }

    @Override
    public void write(Encoder out) {
        out.flag(any).count(held);
    }

    @Override
    public void read(Decoder in) {
        any = in.flag();
        held = in.count();
    }
}
