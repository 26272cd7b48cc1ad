package weir.fold;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Moments;
import weir.counter.Verdict;
import weir.message.Span;
import weir.time.Moment;
import weir.value.Fields;

/** Entries in their stored form, in which they take a tenth of the heap and are no work for its collector. */
final class Chunk {
    // What an entry has besides its moment and its fields.
    private static final int UNUSUAL = 1;
    private static final int MORE_FIELDS = 2;
    private static final int OTHER_FIELDS = 4;
    private static final int VERDICTS = 8;

    private static final int USUAL_ENTRY_BYTES = 32;

    private final Encoder out;
    private final Moments moments = new Moments();
    private int unquoted;

    Chunk(int expectedEntries) {
        out = Encoder.compact(64 + expectedEntries * USUAL_ENTRY_BYTES);
    }

    static byte[] of(List<Entry> entries) {
        Chunk chunk = new Chunk(entries.size());
        List<Counter> counters = new ArrayList<>(0);
        for (Entry entry : entries) {
            chunk.add(entry, counters);
        }
        return chunk.toBytes();
    }

    private void add(Entry entry, List<Counter> counters) {
        Fields derived = entry.derived;
        int fields = derived == null ? 0 : derived.goesOnFrom(entry.fields) ? MORE_FIELDS : OTHER_FIELDS;
        int verdicts = entry.verdicts();
        start(entry.moment, entry.unquoted, entry.span, fields | (verdicts > 0 ? VERDICTS : 0));
        out.members(entry.fields, 0);
        if (derived != null) {
            out.members(derived, fields == MORE_FIELDS ? entry.fields.size() : 0);
        }
        if (verdicts > 0) {
            out.count(verdicts);
            entry.forEachVerdict((counter, verdict) -> {
                int known = counters.indexOf(counter);
                out.count(known + 1L);
                if (known < 0) {
                    counter.write(out);
                    remember(counter, counters);
                }
                verdict.write(out);
            });
        }
    }

    /** A wildcard can find thousands, which are not worth a search. */
    private static Counter remember(Counter counter, List<Counter> counters) {
        if (counters.size() < 32) {
            counters.add(counter);
        }
        return counter;
    }

    void add(Moment moment, int unquotedKey, @Nullable Span span, Fields fields, List<String> leftOut) {
        start(moment, unquotedKey, span, 0);
        out.membersBut(fields, leftOut);
    }

    private void start(Moment moment, int unquotedKey, @Nullable Span span, int marks) {
        boolean unusual = unquotedKey != unquoted || span != null;
        moments.write(out, moment, unusual ? marks | UNUSUAL : marks);
        if (unusual) {
            unquoted = unquotedKey;
            Span.write(span, out.count(unquoted));
        }
    }

    int bytes() {
        return out.size();
    }

    byte[] toBytes() {
        return out.toBytes();
    }

    /** Keeps its room. */
    void clear() {
        out.restart();
        moments.restart();
        unquoted = 0;
    }

    static void read(byte[] stored, List<Entry> into) {
        Decoder in = Decoder.versioned(stored);
        if (in.isCompact()) {
            readCompact(in, into);
        } else {
            readPlain(in, into);
        }
    }

    private static void readCompact(Decoder in, List<Entry> into) {
        Moments moments = new Moments();
        List<Counter> counters = new ArrayList<>(0);
        int unquoted = 0;
        while (in.hasMore()) {
            Moment moment = moments.read(in);
            unquoted = moments.had(UNUSUAL) ? in.below(Integer.MAX_VALUE) : unquoted;
            Span span = moments.had(UNUSUAL) ? Span.read(in) : null;
            Entry entry = new Entry(moment, unquoted, span, in.membersAfter(Fields.EMPTY));
            if (moments.had(MORE_FIELDS | OTHER_FIELDS)) {
                entry.derived = in.membersAfter(moments.had(MORE_FIELDS) ? entry.fields : Fields.EMPTY);
            }
            for (int left = moments.had(VERDICTS) ? in.size() : 0; left > 0; left--) {
                int known = in.below(counters.size() + 1);
                entry.judge(
                        known > 0 ? counters.get(known - 1) : remember(Counter.read(in), counters), Verdict.read(in));
            }
            into.add(entry);
        }
    }

    private static void readPlain(Decoder in, List<Entry> into) {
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
            into.add(entry);
        }
    }
}
