package weir.aggregate;

import weir.counter.Verdict;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** {@code increase}, {@code resets} and {@code glitches}: sums over a counter's verdicts, and not over its readings. */
final class Increase extends Sum {
    private final Function function;

    Increase(Function function) {
        this.function = function;
    }

    @Override
    public void add(Value value, Fields record, Moment moment) {}

    @Override
    public void judged(Verdict verdict) {
        Verdict.Kind kind = verdict.kind();
        boolean counts = function == Function.GLITCHES
                ? kind == Verdict.Kind.GLITCH
                : kind == Verdict.Kind.RESET || kind == Verdict.Kind.HIDDEN_RESET;
        count(function == Function.INCREASE ? verdict.growth() : Num.of(counts ? 1 : 0));
    }
}
