package weir.kafka.store;

import org.apache.kafka.common.utils.Bytes;
import weir.codec.Encoder;
import weir.value.SeriesKey;

/** Where a task keeps its own things in the store that it shares with its engine, which uses other first letters. */
public final class TaskKeys {
    public static final byte[] BUCKETS = {'D'};
    public static final byte[] READING_TIMES = {'t'};
    public static final byte[] POSITIONS = {'K'};
    static final byte[] HEARTBEAT = {'L'};
    public static final byte[] IDLE_PROMISES = {'w'};
    public static final byte[] OUTBOX_FINGERPRINT = {'N'};
    public static final byte[] OUTBOX = {'O'};
    static final byte[] PART_COUNTS = {'Y'};
    static final byte[] AFTER_PART_COUNTS = {'Z'};

    /** Alone, the range of the last backfill that began; with a letter and a subject after it, that subject's pins. */
    public static final byte[] PINS = {'k'};

    public static final byte[] AFTER_PINS = {'l'};

    private TaskKeys() {}

    public static byte[] pinsOf(SeriesKey subject) {
        return new Encoder().raw(PINS).count('s').raw(subject.bytes()).toBytes();
    }

    public static byte[] fragment(int sender, int index) {
        return new Encoder().count('F').count(sender).count(index).toBytes();
    }

    public static byte[] block(int bucket, long number) {
        return new Encoder().count('Q').count(bucket).sortable(number).toBytes();
    }

    static Bytes part(byte[] key, int index) {
        return Bytes.wrap(new Encoder().count('X').bytes(key).count(index).toBytes());
    }

    static Bytes partCount(byte[] key) {
        return Bytes.wrap(new Encoder().raw(PART_COUNTS).raw(key).toBytes());
    }
}
