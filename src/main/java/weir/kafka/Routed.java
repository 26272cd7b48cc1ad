package weir.kafka;

import weir.codec.Decoder;
import weir.codec.Encoder;

/** The kinds of message in the topics that weir owns. Stored by position: add only at the end. */
enum Routed {
    /** Readings, each followed by how many its message had, to the end. */
    READINGS,
    /** A sender's partition and a wall time: it has passed on all that reached its input before then. */
    MARK,
    /** A sender's partition, an index, whether it is the last, and that part of a message too large for one record. */
    FRAGMENT,
    /** A row for a roll-up. */
    ROW,
    /** A step of a backfill. */
    BACKFILL;

    private static final Routed[] KINDS = values();

    Encoder start() {
        return Encoder.versioned().count(ordinal());
    }

    static Routed read(Decoder in) {
        return KINDS[in.below(KINDS.length)];
    }

    static byte[] mark(int sender, long time) {
        return MARK.start().count(sender).signed(time).toBytes();
    }
}
