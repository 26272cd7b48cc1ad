package weir.aggregate;

import weir.counter.Verdict;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** {@code verdicts}: the readings of a counter that were no ordinary step. */
final class VerdictList extends Collect {
    @Override
    public void add(Value value, Fields record, Moment moment) {}

    @Override
    public void judged(Verdict verdict, long time, Num value) {
        String label = switch (verdict.kind()) {
            case RESET, HIDDEN_RESET -> "restart";
            case WRAP -> "wrap";
            case NEW_BASELINE -> "baseline";
            case GLITCH -> "glitch";
            case CLIMB, JITTER, FALLING, BASELINE -> null;
        };
        if (label != null) {
            append(Fields.EMPTY
                    .with("time", new Value.Text(Times.iso(time)))
                    .with("value", value)
                    .with("verdict", new Value.Text(label)));
        }
    }
}
