package weir.fold;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.counter.Verdict;
import weir.message.Span;
import weir.value.Fields;
import weir.value.Moment;
import weir.value.Value;

/** One reading in a timeline, with what was worked out about it from the readings around it. */
final class Entry {
    static final Comparator<Entry> IN_ORDER = Comparator.comparing(entry -> entry.moment);

    final Moment moment;
    final int unquoted;
    final @Nullable Span span;
    Fields fields;

    /** The fields with what was derived from merged values, where that differs. */
    @Nullable
    Fields derived;

    /** A reading that repeats the one before it has none. */
    private Map<Counter, Verdict> verdicts = Map.of();

    Entry(Moment moment, int unquoted, @Nullable Span span, Fields fields) {
        this.moment = moment;
        this.unquoted = unquoted;
        this.span = span;
        this.fields = fields;
    }

    long time() {
        return moment.time();
    }

    boolean isWithdrawn() {
        return span != null && span.withdrawn();
    }

    Fields figured() {
        return derived == null ? fields : derived;
    }

    @Nullable
    Verdict verdict(Counter counter) {
        return verdicts.get(counter);
    }

    /** Returns whether that is news. */
    boolean judge(Counter counter, @Nullable Verdict verdict) {
        if (Objects.equals(verdict, verdicts.get(counter))) {
            return false;
        }
        if (verdict != null && verdicts.size() == (verdicts.containsKey(counter) ? 1 : 0)) {
            verdicts = Map.of(counter, verdict);
        } else {
            verdicts = new HashMap<>(verdicts);
            verdicts.compute(counter, (same, old) -> verdict);
        }
        return true;
    }

    static byte[] write(List<Entry> entries) {
        Encoder out = Encoder.versioned().count(entries.size());
        Moment last = Moment.startOf(0);
        for (Entry entry : entries) {
            Moment at = entry.moment;
            out.signed(at.time() - last.time()).signed(at.stamp() - last.stamp());
            out.count(at.partition()).signed(at.offset() - last.offset()).count(at.index());
            last = at;
            Span.write(entry.span, out.count(entry.unquoted));
            out.value(entry.fields).value(entry.derived == null ? Value.NULL : entry.derived);
            out.count(entry.verdicts.size());
            entry.verdicts.forEach((counter, verdict) -> {
                counter.write(out);
                verdict.write(out);
            });
        }
        return out.toBytes();
    }

    static List<Entry> read(byte @Nullable [] stored) {
        if (stored == null) {
            throw new UnreadableState("part of a timeline is missing");
        }
        Decoder in = Decoder.versioned(stored);
        List<Entry> entries = new ArrayList<>();
        Moment at = Moment.startOf(0);
        for (int left = in.size(); left > 0; left--) {
            at = new Moment(
                    at.time() + in.signed(),
                    at.stamp() + in.signed(),
                    in.below(Integer.MAX_VALUE),
                    at.offset() + in.signed(),
                    in.below(Integer.MAX_VALUE));
            Entry entry = new Entry(at, in.below(Integer.MAX_VALUE), Span.read(in), in.fields());
            entry.derived = in.value() instanceof Fields derived ? derived : null;
            for (int verdicts = in.size(); verdicts > 0; verdicts--) {
                entry.judge(Counter.read(in), Verdict.read(in));
            }
            entries.add(entry);
        }
        return entries;
    }
}
