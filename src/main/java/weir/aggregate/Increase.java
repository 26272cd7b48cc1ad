package weir.aggregate;

import weir.counter.Verdict;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** {@code increase}, {@code change}, {@code resets} and {@code glitches}: sums over a counter's verdicts. */
final class Increase extends Sum {
    private final Function function;

    Increase(Function function) {
        this.function = function;
    }

    @Override
    public void add(Value value, Fields record, Moment moment) {}

    @Override
    public void judged(Verdict verdict, long time, Num value) {
        boolean counts = switch (verdict.kind()) {
            case GLITCH -> function == Function.GLITCHES;
            case RESET, HIDDEN_RESET, NEW_BASELINE -> function == Function.RESETS;
            case CLIMB, WRAP, JITTER, FALLING, BASELINE -> false;
        };
        Num step = function.addsSteps() ? verdict.growth() : Num.of(counts ? 1 : 0);
        // A counter with fractions that stands still gives 0.0, or its column would alternate between 0 and 0.5.
        boolean fractions = function.addsSteps() && value instanceof Num.Real && verdict.kind() != Verdict.Kind.GLITCH;
        count(fractions && step.equals(Num.ZERO) ? Num.of(0.0) : step);
    }
}
