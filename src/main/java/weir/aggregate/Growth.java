package weir.aggregate;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;
import weir.value.Num;
import weir.value.Value;

/** {@code increase}, {@code resets} and {@code glitches}: sums over a counter's verdicts. */
final class Growth extends Total implements Accumulator {
    private static final Num ONE = Num.of(1);

    private final Function function;
    private boolean any;

    Growth(Function function) {
        this.function = function;
    }

    @Override
    public void judged(Verdict verdict) {
        any = true;
        Verdict.Kind kind = verdict.kind();
        if (function == Function.INCREASE) {
            add(verdict.growth());
        } else if (function == Function.GLITCHES
                ? kind == Verdict.Kind.GLITCH
                : kind == Verdict.Kind.RESET || kind == Verdict.Kind.HIDDEN_RESET) {
            add(ONE);
        }
    }

    @Override
    public void merge(Accumulator other) {
        addAll((Growth) other);
        any |= ((Growth) other).any;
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
