package weir.aggregate;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * One function's running result. It takes the one {@link Function.Feed} that suits it, and passes over values that it
 * cannot use. The result is the same in whatever order it is fed, however the feed is split and merged, and after being
 * stored; only {@link Collect} needs its feed, and its merges, in order of time.
 */
public interface Accumulator {
    static Accumulator of(Call call) {
        if (call.wildcard()) {
            return new EachField(call);
        }
        return switch (call.function()) {
            case COUNT -> new Count(0);
            case SUM -> new Sum();
            case AVG -> new Average(call.weight());
            case STDDEV -> new Deviation();
            case MIN -> new Extreme(-1);
            case MAX -> new Extreme(1);
            case FIRST -> new FirstOrLast(-1);
            case LAST -> new FirstOrLast(1);
            case COLLECT -> new Collect();
            case PERCENTILE -> new Percentile(call.argument());
            case TIME_AVG, INTEGRAL -> new Area(call.argument());
            case DURATION -> new TimeInState(call.argument());
            case INCREASE, CHANGE, RESETS, GLITCHES -> new Increase(call.function());
            case VERDICTS -> new VerdictList();
            case TIME_OF_MAX -> new TimeOfExtreme(1);
            case TIME_OF_MIN -> new TimeOfExtreme(-1);
            case CIRCULAR_AVG -> new CircularAverage();
        };
    }

    /** @param value not null */
    default void add(Value value, Fields record, Moment moment) {}

    default void hold(Value value, long micros) {}

    /** A share of a step comes as a climb. */
    default void judged(Verdict verdict, long time, Num value) {}

    /** @param other of the same call */
    void merge(Accumulator other);

    Value result();

    void write(Encoder out);

    /** Fills a new accumulator. */
    void read(Decoder in);
}
