package weir.aggregate;

import org.jspecify.annotations.Nullable;
import weir.value.Num;
import weir.value.Value;

/**
 * The count, sum, mean, minimum and maximum of one field in one object. Most figures are these, and with many devices
 * each further object is a wait for memory. It stands for the functions' own accumulators, and is stored as they are.
 */
final class Summary extends Total {
    private final boolean sums;
    private final boolean ranks;
    private long count;
    private long numbers;

    // The extremes of the plain doubles. The accumulators below take other values, and zero, since 0.0 and -0.0 tie.
    private double least = Double.POSITIVE_INFINITY;
    private double most = Double.NEGATIVE_INFINITY;
    private @Nullable Extreme otherLeast;
    private @Nullable Extreme otherMost;

    Summary(boolean sums, boolean ranks) {
        this.sums = sums;
        this.ranks = ranks;
    }

    static boolean serves(Call call) {
        return !call.wildcard()
                && switch (call.function()) {
                    case COUNT, SUM, MIN, MAX -> true;
                    case AVG -> call.weight() == null;
                    default -> false;
                };
    }

    void take(Value value) {
        count++;
        Num number = sums ? value.number() : null;
        if (number != null) {
            add(number);
            numbers++;
        }
        if (ranks) {
            rank(value);
        }
    }

    /** For the summary of whole records, of which it keeps nothing else. */
    void countRecords(long records) {
        count += records;
    }

    /** Takes that many numbers at once. Their sum is that of the two parts. */
    void takeAll(long taken, Num sum, Num rest, Num lowest, Num highest) {
        count += taken;
        if (sums) {
            add(sum);
            add(rest);
            numbers += taken;
        }
        if (ranks) {
            rank(lowest);
            rank(highest);
        }
    }

    private void rank(Value value) {
        if (value instanceof Num.Real real && real.value() != 0 && Double.isFinite(real.value())) {
            least = Math.min(least, real.value());
            most = Math.max(most, real.value());
        } else if (!value.isNull()) {
            otherLeast = otherLeast == null ? new Extreme(-1) : otherLeast;
            otherMost = otherMost == null ? new Extreme(1) : otherMost;
            otherLeast.consider(value);
            otherMost.consider(value);
        }
    }

    /** Touches its first and last fields, which may lie in different cache lines. */
    long prefetch() {
        return isFinite() && otherMost == null ? count : 0;
    }

    void merge(Summary that) {
        count += that.count;
        numbers += that.numbers;
        addAll(that);
        least = Math.min(least, that.least);
        most = Math.max(most, that.most);
        if (that.otherLeast != null && that.otherMost != null) {
            rank(that.otherLeast.result());
            rank(that.otherMost.result());
        }
    }

    /** That function's own accumulator, as it would be by now. */
    Accumulator as(Function function) {
        return switch (function) {
            case COUNT -> new Count(count);
            case SUM -> new Sum(this, numbers > 0);
            case AVG -> new Average(this, numbers);
            default -> extreme(function == Function.MIN ? -1 : 1);
        };
    }

    private Extreme extreme(int direction) {
        Extreme extreme = new Extreme(direction);
        Extreme other = direction < 0 ? otherLeast : otherMost;
        if (other != null) {
            extreme.merge(other);
        }
        if (least <= most) {
            extreme.consider(Num.of(direction < 0 ? least : most));
        }
        return extreme;
    }

    /** Takes over a stored accumulator. Those of one field have all seen the same readings. */
    void restore(Accumulator stored) {
        if (stored instanceof Count counted) {
            count = counted.count();
        } else if (stored instanceof Average average) {
            become(average);
            numbers = average.count();
        } else if (stored instanceof Sum sum) {
            become(sum);
            numbers = Math.max(numbers, sum.hasAny() ? 1 : 0);
        } else {
            rank(stored.result());
        }
    }
}
