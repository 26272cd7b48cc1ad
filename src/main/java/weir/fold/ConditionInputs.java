package weir.fold;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.merge.Holds;
import weir.time.Times;
import weir.value.Path;
import weir.value.Value;

/**
 * What the inputs of a condition hold, by the rules of {@link HeldValues}. It keeps when each value runs out and not when it was
 * read, since a detector must stop at those times, and two states that go on alike must be equal.
 */
final class ConditionInputs {
    private static final long NONE = -Times.NEVER;

    private final AggregationPlan plan;
    private final Path[] paths;
    private final Holds.Hold[] holds;
    private final long keyHold;
    private final Value[] values;
    private final long[] validUntil;
    private long keyValidUntil = NONE;
    private final EndedInputs ended;

    /** The inputs that {@code prev} and {@code since} read: their last readings, and those of the time before. */
    private final List<Path> recalled;

    private final LastValues last = new LastValues();
    private final LastValues earlier = new LastValues();

    ConditionInputs(AggregationPlan plan, List<Path> inputs, List<Path> recalled) {
        this.recalled = recalled;
        this.plan = plan;
        paths = inputs.toArray(Path[]::new);
        holds = inputs.stream().map(plan.holds()::at).toArray(Holds.Hold[]::new);
        keyHold = plan.holds().ofKey(inputs);
        values = new Value[paths.length];
        validUntil = new long[paths.length];
        Arrays.fill(values, Value.NULL);
        ended = new EndedInputs(plan);
    }

    /** A record with a span holds for that span only. */
    void read(Entry entry) {
        long time = entry.time();
        boolean counts = entry.counts();
        if (counts) {
            keyValidUntil = Math.max(keyValidUntil, entry.span == null ? time + keyHold : entry.readAt());
        }
        Predicate<Path> ends = plan.spans() ? null : ended.read(entry.fields);
        for (int at = 0; at < paths.length; at++) {
            Value value = paths[at].in(entry.figured());
            boolean isRead = !value.isNull() && !ended.withholds(paths[at]);
            if (isRead || (ends != null && ends.test(paths[at]))) {
                values[at] = isRead ? value : Value.NULL;
            }
            if (isRead && !recalled.isEmpty() && recalled.contains(paths[at])) {
                LastValues.Since before = last.put(paths[at], value, time);
                if (before != null && before.time() < time) {
                    earlier.put(paths[at], before.value(), before.time());
                }
            }
            if (isRead || (counts && isRenewed(at))) {
                validUntil[at] = entry.span == null ? time + holds[at].length() : entry.readAt();
            }
        }
    }

    private boolean isRenewed(int input) {
        return holds[input].onChange() && !plan.spans();
    }

    boolean keyReportsAt(long time) {
        return time < keyValidUntil;
    }

    Value valueAt(int input, long time) {
        return time < validUntil[input] ? values[input] : Value.NULL;
    }

    /** Of a recalled input's last reading. */
    long readAt(int input) {
        return last.timeOf(paths[input]);
    }

    /** Its last reading before that time, if that is within its hold. */
    LastValues.@Nullable Since before(int input, long time) {
        LastValues.Since before = (readAt(input) < time ? last : earlier).get(paths[input]);
        return before != null && time - before.time() <= holds[input].reach() ? before : null;
    }

    /** When the next value runs out after that time, or the key itself; never, if it has. */
    long nextEndAfter(long time) {
        long next = keyValidUntil > time ? keyValidUntil : Times.NEVER;
        for (int at = 0; at < paths.length && next != Times.NEVER; at++) {
            next = validUntil[at] > time && !values[at].isNull() ? Math.min(next, validUntil[at]) : next;
        }
        return next;
    }

    /** Without what has run out by that time. */
    void write(Encoder out, long time) {
        out.signed(keyValidUntil - time);
        for (int at = 0; at < paths.length; at++) {
            Value value = isRenewed(at) ? values[at] : valueAt(at, time);
            out.value(value).signed(value.isNull() ? 0 : validUntil[at] - time);
        }
        ended.write(out);
        last.write(out);
        earlier.write(out);
    }

    void read(Decoder in, long time) {
        keyValidUntil = time + in.signed();
        for (int at = 0; at < paths.length; at++) {
            values[at] = in.value();
            validUntil[at] = time + in.signed();
        }
        ended.read(in);
        last.read(in);
        earlier.read(in);
    }
}
