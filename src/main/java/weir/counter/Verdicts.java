package weir.counter;

import weir.time.Moment;

/** Takes verdicts, in the order of their readings. */
@FunctionalInterface
public interface Verdicts {
    void accept(Moment reading, Verdict verdict);
}
