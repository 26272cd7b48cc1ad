package weir.fold;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict;
import weir.message.ReadingCodec;
import weir.message.ReleasedReadings;
import weir.message.Span;
import weir.time.Moment;
import weir.value.Fields;

/** Entries in their stored form, in which they take a tenth of the heap and are no work for its collector. */
final class Chunk {
    // The marks that say what follows a reading.
    private static final int MORE_FIELDS = 2;
    private static final int OTHER_FIELDS = 4;
    private static final int VERDICTS = 8;

    /** Among the verdicts, a code that none of them has. */
    private static final int NEXT_READING = 32;

    private static final int USUAL_ENTRY_BYTES = 32;

    private final Encoder out;
    private final ReadingCodec codec = new ReadingCodec();

    Chunk(int expectedEntries) {
        out = Encoder.extended(64 + expectedEntries * USUAL_ENTRY_BYTES);
    }

    static byte[] of(List<Entry> entries) {
        return holding(entries).toBytes();
    }

    static Chunk holding(List<Entry> entries) {
        Chunk chunk = new Chunk(entries.size());
        List<Counter> counters = new ArrayList<>(0);
        for (Entry entry : entries) {
            chunk.add(entry, counters);
        }
        return chunk;
    }

    private void add(Entry entry, List<Counter> counters) {
        Fields derived = entry.derived;
        int verdicts = entry.verdicts() + entry.nextReadings().size();
        int marks = verdicts > 0 ? VERDICTS : 0;
        if (derived != null) {
            marks |= derived.startsWith(entry.fields) ? MORE_FIELDS : OTHER_FIELDS;
        }
        codec.write(out, marks, entry.moment, entry.unquoted, entry.span, entry.fields, List.of());
        if (derived != null) {
            out.members(derived, (marks & MORE_FIELDS) != 0 ? entry.fields.size() : 0);
        }
        if (verdicts > 0) {
            out.count(verdicts);
            entry.forEachVerdict((counter, verdict) -> verdict.write(name(counter, counters)));
            entry.nextReadings()
                    .forEach((counter, next) ->
                            next.write(name(counter, counters).count(NEXT_READING)));
        }
    }

    private Encoder name(Counter counter, List<Counter> counters) {
        int known = counters.indexOf(counter);
        out.count(known + 1L);
        if (known < 0) {
            remember(counter, counters).write(out);
        }
        return out;
    }

    /** Only the first counters get a number: a wildcard can match thousands, and the list is searched for each verdict. */
    private static Counter remember(Counter counter, List<Counter> counters) {
        if (counters.size() < 32) {
            counters.add(counter);
        }
        return counter;
    }

    void add(Moment moment, int unquotedKey, @Nullable Span span, Fields fields, List<String> leftOut) {
        codec.write(out, 0, moment, unquotedKey, span, fields, leftOut);
    }

    int bytes() {
        return out.size();
    }

    byte[] toBytes() {
        return out.toBytes();
    }

    /** Keeps its buffer. */
    void clear() {
        out.restart();
        codec.restart();
    }

    static void read(byte[] stored, List<Entry> into) {
        Decoder in = Decoder.versioned(stored);
        if (in.isCompact()) {
            for (Reader reader = new Reader(in); reader.hasNext(); ) {
                into.add(reader.next());
            }
        } else {
            ReleasedReadings.chunk(
                    in,
                    (moment, unquoted, span, fields) -> completeReleased(new Entry(moment, unquoted, span, fields), in),
                    into);
        }
    }

    /** Decodes a chunk of format 2 or later, one entry at a time. */
    static final class Reader {
        private final Decoder in;
        private final ReadingCodec codec = new ReadingCodec();
        private final List<Counter> counters = new ArrayList<>(0);

        Reader(Decoder in) {
            this.in = in;
        }

        boolean hasNext() {
            return in.hasMore();
        }

        Entry next() {
            Entry entry = codec.read(in, Entry::new);
            if (codec.had(MORE_FIELDS | OTHER_FIELDS)) {
                entry.derived = in.membersAfter(codec.had(MORE_FIELDS) ? entry.fields : Fields.EMPTY);
            }
            for (int left = codec.had(VERDICTS) ? in.size() : 0; left > 0; left--) {
                int known = in.below(counters.size() + 1);
                Counter counter = known > 0 ? counters.get(known - 1) : remember(Counter.read(in), counters);
                int code = in.below(NEXT_READING + 1);
                if (code == NEXT_READING) {
                    entry.setNext(counter, NextReading.read(in));
                } else {
                    entry.judge(counter, Verdict.read(code, in));
                }
            }
            return entry;
        }
    }

    /** Reads the derived values and verdicts that follow a reading in format 1. */
    private static Entry completeReleased(Entry entry, Decoder in) {
        entry.derived = in.value() instanceof Fields derived ? derived : null;
        for (int verdicts = in.size(); verdicts > 0; verdicts--) {
            entry.judge(Counter.read(in), Verdict.read(in));
        }
        return entry;
    }
}
