package weir.kafka.repartition;

import weir.codec.Decoder;
import weir.codec.Encoder;

/** The kinds of message in the topics that weir owns. Stored by position: add only at the end. */
public enum Routed {
    /** A {@link weir.message.ReadingBatch}. */
    READINGS,
    /** A {@link Watermark}. */
    MARK,
    /** A sender's partition, an index, whether it is the last, and that part of a message too large for one record. */
    FRAGMENT,
    /** A row for a roll-up. */
    ROW,
    /** A step of a backfill. */
    BACKFILL,
    /** The latest that is known about some lost input. */
    LOSS,
    /** One reading of a message of several series has changed nothing in its merge. */
    SUPERSEDED,
    /** The keys under which a backfill has put the records of one subject. */
    PINS;

    public Encoder start() {
        // The other kinds keep format 1, so that instances of earlier releases can read them.
        return (this == READINGS || this == ROW || this == PINS ? Encoder.extended(256) : Encoder.versioned())
                .count(ordinal());
    }

    public static Routed read(Decoder in) {
        return in.oneOf(values());
    }
}
