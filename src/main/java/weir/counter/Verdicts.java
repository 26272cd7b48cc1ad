package weir.counter;

import weir.value.Moment;

/** Takes verdicts, in the order of their readings. */
@FunctionalInterface
public interface Verdicts {
    void accept(Moment reading, Verdict verdict);
}
