package weir.fold;

import java.util.Objects;
import java.util.function.Predicate;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.fold.LastValues.Since;
import weir.merge.Holds;
import weir.time.Times;
import weir.value.Path;
import weir.value.Value;

/**
 * What each of one key's fields holds, while its records are read in order of time. A value holds until the next, until it is
 * ended, or until its hold runs out. One that is sent on change pauses instead, and holds again from the key's next record.
 */
final class HeldValues {
    /** Told of each stretch for which a value has held, once that is over. */
    interface Listener {
        Listener NONE = (field, value, from, until) -> {};

        void held(Path field, Value value, long from, long until);
    }

    private final Holds holds;

    /** A null stands for a value that was ended. */
    private final LastValues last = new LastValues();

    /** Only followed if some field is sent on change. */
    private long lastRecord = -Times.NEVER;

    HeldValues(Holds holds) {
        this.holds = holds;
    }

    /** Comes before the record's values. */
    void noteRecord(long time, Listener listener) {
        if (holds.anyOnChange()) {
            last.forEach((field, since) -> {
                if (holds.at(field).onChange()) {
                    report(field, since, time, listener);
                }
            });
            lastRecord = time;
        }
    }

    void put(Path field, Value value, long time, Listener listener) {
        Since before = last.put(field, value, time);
        if (before != null) {
            report(field, before, time, listener);
        }
    }

    void end(Predicate<Path> fields, long time, Listener listener) {
        last.fields().stream().filter(fields).toList().forEach(field -> put(field, Value.NULL, time, listener));
    }

    /** Reports the stretches that are still open as if they ended at that time, and forgets what has run out by then. */
    void finish(long time, Listener listener) {
        last.forEach((field, since) -> report(field, since, time, listener));
        last.removeIf((field, since) -> since.time() + holds.at(field).reach() <= time);
    }

    private void report(Path field, Since since, long until, Listener listener) {
        if (!since.value().isNull()) {
            Holds.Hold hold = holds.at(field);
            long from = renewedAt(since, hold);
            listener.held(field, since.value(), from, Math.min(until, from + hold.length()));
        }
    }

    private long renewedAt(Since since, Holds.Hold hold) {
        return hold.onChange() ? Math.max(since.time(), lastRecord) : since.time();
    }

    /** When the field's value runs out unless another record comes; long ago if it has none. */
    long validUntil(Path field) {
        Since since = last.get(field);
        Holds.Hold hold = holds.at(field);
        return since == null || since.value().isNull() ? -Times.NEVER : renewedAt(since, hold) + hold.length();
    }

    /** For a time no earlier than the last record. Null if the field holds nothing then. */
    Value valueAt(Path field, long time) {
        return time < validUntil(field)
                ? Objects.requireNonNull(last.get(field)).value()
                : Value.NULL;
    }

    boolean holdsAnyAt(long time) {
        return last.fields().stream().anyMatch(field -> !valueAt(field, time).isNull());
    }

    /** When the oldest field that is sent on change was last read or ended; never, if there is none. */
    long oldestOnChange() {
        return last.fields().stream()
                .filter(field -> holds.at(field).onChange())
                .mapToLong(last::timeOf)
                .min()
                .orElse(Times.NEVER);
    }

    LastValues last() {
        return last;
    }

    void writeLastRecord(Encoder out) {
        boolean followed = lastRecord != -Times.NEVER && holds.anyOnChange();
        out.optional(followed ? lastRecord : null, (time, same) -> out.signed(time));
    }

    void readLastRecord(Decoder in) {
        lastRecord = in.flag() ? in.signed() : -Times.NEVER;
    }
}
