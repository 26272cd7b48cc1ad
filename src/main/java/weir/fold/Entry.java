package weir.fold;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.counter.Verdict;
import weir.message.NoReading;
import weir.message.Span;
import weir.time.Moment;
import weir.value.Fields;

/** One reading in a timeline, with what was worked out about it from the readings around it. */
final class Entry {
    static final Comparator<Entry> IN_ORDER = (first, second) -> first.moment.compareTo(second.moment);

    final Moment moment;
    final int unquoted;
    final @Nullable Span span;
    Fields fields;

    /** The fields with what was derived from merged or previous values, where that differs. */
    @Nullable
    Fields derived;

    /** Most have one verdict, which is then not worth a map. A reading that repeats the one before it has none. */
    private @Nullable Counter firstCounter;

    private @Nullable Verdict firstVerdict;
    private @Nullable Map<Counter, Verdict> otherVerdicts;

    /** Null in all but the last readings of a window. */
    private @Nullable Map<Counter, NextReading> nextReadings;

    Entry(Moment moment, int unquoted, @Nullable Span span, Fields fields) {
        this.moment = moment;
        this.unquoted = unquoted;
        this.span = span;
        this.fields = fields;
    }

    long time() {
        return moment.time();
    }

    /** A record with a span shows a counter as it stood at the span's end. */
    long readAt() {
        return span == null ? time() : time() + span.length();
    }

    @Nullable
    NextReading next(Counter counter) {
        return nextReadings == null ? null : nextReadings.get(counter);
    }

    /** Returns whether that is news. */
    boolean setNext(Counter counter, @Nullable NextReading next) {
        if (Objects.equals(next, next(counter))) {
            return false;
        }
        nextReadings = nextReadings == null ? new HashMap<>(2) : nextReadings;
        nextReadings.compute(counter, (same, old) -> next);
        return true;
    }

    Map<Counter, NextReading> nextReadings() {
        return nextReadings == null ? Map.of() : nextReadings;
    }

    boolean isWithdrawn() {
        return span != null && span.withdrawn();
    }

    /** False if it only withdraws a record or ends a hold. */
    boolean counts() {
        return !isWithdrawn() && !NoReading.isAllOf(fields);
    }

    Fields figured() {
        return derived == null ? fields : derived;
    }

    @Nullable
    Verdict verdict(Counter counter) {
        return counter.equals(firstCounter) ? firstVerdict : otherVerdicts == null ? null : otherVerdicts.get(counter);
    }

    /** Returns whether that is news. */
    boolean judge(Counter counter, @Nullable Verdict verdict) {
        if (Objects.equals(verdict, verdict(counter))) {
            return false;
        }
        if (firstCounter == null || counter.equals(firstCounter)) {
            firstCounter = counter;
            firstVerdict = verdict;
        } else {
            otherVerdicts = otherVerdicts == null ? new HashMap<>() : otherVerdicts;
            otherVerdicts.compute(counter, (same, old) -> verdict);
        }
        return true;
    }

    int verdicts() {
        return (firstVerdict == null ? 0 : 1) + (otherVerdicts == null ? 0 : otherVerdicts.size());
    }

    void forEachVerdict(BiConsumer<Counter, Verdict> action) {
        if (firstCounter != null && firstVerdict != null) {
            action.accept(firstCounter, firstVerdict);
        }
        if (otherVerdicts != null) {
            otherVerdicts.forEach(action);
        }
    }
}
