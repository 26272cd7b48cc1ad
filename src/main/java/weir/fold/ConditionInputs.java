package weir.fold;

import java.util.ArrayList;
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

    /** The value of a span that a later and shorter one overlaps. It holds again once that has ended. */
    private record Overlapped(int input, Value value, long until) {}

    private final AggregationPlan plan;
    private final Path[] paths;
    private final Holds.Hold[] holds;
    private final long keyHold;
    private final Value[] values;
    private final long[] validUntil;

    /** In order of their starts. Each ends before the earlier ones of its input. */
    private final List<Overlapped> overlapped = new ArrayList<>(0);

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
            if (isRead && entry.span != null) {
                overlap(at, entry.readAt());
            }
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

    /** Keeps those of the input's spans that outlast a new one with that end. */
    private void overlap(int input, long end) {
        overlapped.removeIf(earlier -> earlier.input == input && earlier.until <= end);
        if (!values[input].isNull() && validUntil[input] > end) {
            overlapped.add(new Overlapped(input, values[input], validUntil[input]));
        }
    }

    private boolean isRenewed(int input) {
        return holds[input].onChange() && !plan.spans();
    }

    boolean keyReportsAt(long time) {
        return time < keyValidUntil;
    }

    Value valueAt(int input, long time) {
        if (time < validUntil[input]) {
            return values[input];
        }
        for (int at = overlapped.size() - 1; at >= 0; at--) {
            if (overlapped.get(at).input == input && time < overlapped.get(at).until) {
                return overlapped.get(at).value;
            }
        }
        return Value.NULL;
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
        for (int at = 0; at < overlapped.size() && next != Times.NEVER; at++) {
            next = overlapped.get(at).until > time ? Math.min(next, overlapped.get(at).until) : next;
        }
        return next;
    }

    /** Without what has run out by that time. */
    void write(Encoder out, long time) {
        out.signed(keyValidUntil - time);
        for (int at = 0; at < paths.length; at++) {
            Value value = isRenewed(at) || time < validUntil[at] ? values[at] : Value.NULL;
            out.value(value).signed(value.isNull() ? 0 : validUntil[at] - time);
        }
        ended.write(out);
        last.write(out);
        earlier.write(out);
        if (plan.spans()) {
            out.list(
                    overlapped.stream().filter(span -> span.until > time).toList(),
                    (span, same) -> out.count(span.input).value(span.value).count(span.until - time));
        }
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
        if (plan.spans()) {
            overlapped.addAll(in.list(same -> new Overlapped(in.below(paths.length), in.value(), time + in.count())));
        }
    }
}
