package weir.aggregate;

import java.util.Locale;

/** The functions that {@code aggregates} can name. Stored by position: add only at the end. */
public enum Function {
    COUNT(Feed.READINGS, Need.ANYTHING, "count() or count(x)"),
    SUM(Feed.READINGS, Need.NUMBER, "sum(x)"),
    AVG(Feed.READINGS, Need.NUMBER, "avg(x) or avg(x, weight)"),
    STDDEV(Feed.READINGS, Need.NUMBER, "stddev(x)"),
    MIN(Feed.READINGS, Need.ORDER, "min(x)"),
    MAX(Feed.READINGS, Need.ORDER, "max(x)"),
    FIRST(Feed.READINGS, Need.ANYTHING, "first(x)"),
    LAST(Feed.READINGS, Need.ANYTHING, "last(x)"),
    COLLECT(Feed.READINGS, Need.ANYTHING, "collect(x)"),
    PERCENTILE(Feed.READINGS, Need.NUMBER, "percentile(x, 95), with a rank from 0 to 100"),
    TIME_AVG(Feed.HELD_VALUES, Need.NUMBER, "time_avg(x)"),
    INTEGRAL(Feed.HELD_VALUES, Need.NUMBER, "integral(x, 1h), with the unit of time"),
    DURATION(Feed.HELD_VALUES, Need.ANYTHING, "duration(x, \"running\"), with the value to time"),
    INCREASE(Feed.VERDICTS, Need.NUMBER, "increase(x) or increase(x, 65536), with the value at which it wraps"),
    RESETS(Feed.VERDICTS, Need.NUMBER, "resets(x) or resets(x, 65536), with the value at which it wraps"),
    GLITCHES(Feed.VERDICTS, Need.NUMBER, "glitches(x) or glitches(x, 65536), with the value at which it wraps"),
    CHANGE(Feed.VERDICTS, Need.NUMBER, "change(x)"),
    VERDICTS(Feed.VERDICTS, Need.NUMBER, "verdicts(x) or verdicts(x, 65536), with the value at which it wraps"),
    TIME_OF_MAX(Feed.READINGS, Need.ORDER, "time_of_max(x)"),
    TIME_OF_MIN(Feed.READINGS, Need.ORDER, "time_of_min(x)"),
    CIRCULAR_AVG(Feed.READINGS, Need.NUMBER, "circular_avg(x), of degrees");

    /** What a function is given. */
    public enum Feed {
        READINGS,
        /** Each value with how long it held. */
        HELD_VALUES,
        /** What each reading of a counter was judged to be. */
        VERDICTS
    }

    /** What a value must be. Any other is a {@code bad_value}. */
    public enum Need {
        ANYTHING,
        ORDER,
        NUMBER
    }

    private final Feed feed;
    private final Need need;
    private final String usage;

    Function(Feed feed, Need need, String usage) {
        this.feed = feed;
        this.need = need;
        this.usage = usage;
    }

    public Feed feed() {
        return feed;
    }

    public Need need() {
        return need;
    }

    String usage() {
        return usage;
    }

    /** Whether its result is one of the values that it was given, of whatever size. */
    public boolean keepsValues() {
        return this == MIN || this == MAX || this == FIRST || this == LAST;
    }

    /** Whether its result is a time. That is ISO 8601 in UTC until {@code output} writes it. */
    public boolean givesTime() {
        return this == TIME_OF_MAX || this == TIME_OF_MIN;
    }

    /** Whether its result is off if a record lacks its field. */
    public boolean sums() {
        return this == SUM || this == AVG || this == TIME_AVG || this == INTEGRAL;
    }

    /** Whether its result is a list, which a row may have to cut. */
    public boolean lists() {
        return this == COLLECT || this == VERDICTS;
    }

    /** Whether it adds up a counter's steps, and so depends on the counter's value at the edges of a window. */
    public boolean addsSteps() {
        return this == INCREASE || this == CHANGE;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
