package weir.codec;

import weir.time.Moment;
import weir.time.Times;

/**
 * Writes or reads a row of moments, each as its difference from the one before. A byte of marks comes first, of which
 * the caller has four bits for saying what follows.
 */
public final class Moments {
    private static final int FINE_TIME = 1;
    private static final int OTHER_PARTITION = 2;
    private static final int INDEXED = 4;
    private static final int OWN_BITS = 3;
    private static final int ALL_MARKS = 128;

    private long time;
    private long stamp;
    private int partition;
    private long offset;
    private int marks;

    public void write(Encoder out, Moment next, int callersMarks) {
        long step = next.time() - time;
        boolean fine = step % Times.MILLISECOND != 0;
        boolean moved = next.partition() != partition;
        out.count(callersMarks << OWN_BITS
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

    public Moment read(Decoder in) {
        marks = in.below(ALL_MARKS);
        time += in.signed() * ((marks & FINE_TIME) != 0 ? 1 : Times.MILLISECOND);
        stamp += in.signed();
        offset += in.signed();
        partition = (marks & OTHER_PARTITION) != 0 ? in.below(Integer.MAX_VALUE) : partition;
        return new Moment(time, stamp, partition, offset, (marks & INDEXED) != 0 ? in.below(Integer.MAX_VALUE) : 0);
    }

    /** Whether the caller gave the last moment that mark. */
    public boolean had(int callersMark) {
        return (marks >> OWN_BITS & callersMark) != 0;
    }

    public void restart() {
        time = 0;
        stamp = 0;
        partition = 0;
        offset = 0;
    }
}
