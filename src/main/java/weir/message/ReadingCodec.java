package weir.message;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;

/**
 * Writes, or reads, one run of readings: each one's moment, unquoted key fields, span and fields. A moment is stored as its
 * difference from the one before, after a byte of marks. The caller may set the marks 2, 4 and 8 to say what it appends.
 */
public final class ReadingCodec {
    private static final int FINE_TIME = 1;
    private static final int OTHER_PARTITION = 2;
    private static final int INDEXED = 4;
    private static final int MOMENT_BITS = 3;
    private static final int ALL_MARKS = 128;

    /** The mark of a reading that has a span, or other unquoted key fields than the one before. */
    private static final int UNUSUAL = 1;

    public interface Factory<T> {
        T make(Moment moment, int unquoted, @Nullable Span span, Fields fields);
    }

    private long time;
    private long stamp;
    private int partition;
    private long offset;
    private int unquoted;
    private int lastMarks;

    /** @param leftOut names of fields that need not be stored */
    public void write(
            Encoder out,
            int marks,
            Moment moment,
            int unquotedKey,
            @Nullable Span span,
            Fields fields,
            List<String> leftOut) {
        boolean unusual = unquotedKey != unquoted || span != null;
        writeMoment(out, moment, unusual ? marks | UNUSUAL : marks);
        if (unusual) {
            unquoted = unquotedKey;
            Span.write(span, out.count(unquoted));
        }
        out.membersBut(fields, leftOut);
    }

    public <T> T read(Decoder in, Factory<T> factory) {
        Moment moment = readMoment(in);
        unquoted = had(UNUSUAL) ? in.integer() : unquoted;
        return factory.make(moment, unquoted, had(UNUSUAL) ? Span.read(in) : null, in.membersAfter(Fields.EMPTY));
    }

    /** Whether the reading that was read last has any of these marks. */
    public boolean had(int marks) {
        return (lastMarks >> MOMENT_BITS & marks) != 0;
    }

    private void writeMoment(Encoder out, Moment next, int marks) {
        long step = next.time() - time;
        boolean fine = step % Times.MILLISECOND != 0;
        boolean moved = next.partition() != partition;
        out.count(marks << MOMENT_BITS
                | (fine ? FINE_TIME : 0)
                | (moved ? OTHER_PARTITION : 0)
                | (next.index() != 0 ? INDEXED : 0));
        out.signed(fine ? step : step / Times.MILLISECOND)
                .signed(next.stamp() - stamp)
                .signed(next.offset() - offset);
        if (moved) {
            out.count(next.partition());
        }
        if (next.index() != 0) {
            out.count(next.index());
        }
        time = next.time();
        stamp = next.stamp();
        partition = next.partition();
        offset = next.offset();
    }

    Moment readMoment(Decoder in) {
        lastMarks = in.below(ALL_MARKS);
        time += in.signed() * ((lastMarks & FINE_TIME) != 0 ? 1 : Times.MILLISECOND);
        stamp += in.signed();
        offset += in.signed();
        partition = (lastMarks & OTHER_PARTITION) != 0 ? in.integer() : partition;
        return new Moment(time, stamp, partition, offset, (lastMarks & INDEXED) != 0 ? in.integer() : 0);
    }

    /** Begins a new run. */
    public void restart() {
        time = 0;
        stamp = 0;
        partition = 0;
        offset = 0;
        unquoted = 0;
    }
}
