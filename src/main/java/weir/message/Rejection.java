package weir.message;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import weir.value.Value;

/**
 * Why a message, a record or a value does not count.
 *
 * @param detail one line, with users' text quoted
 * @param record null unless it concerns one record of a batch
 */
public record Rejection(
        Reason reason, String detail, @Nullable FailedRecord record) {
    /**
     * @param number among the records of its message, from 1; 0 if that is not known
     * @param content as much of it as the pipeline reads
     */
    public record FailedRecord(int number, Value content) {}

    public Rejection(Reason reason, String detail) {
        this(reason, detail, null);
    }

    public Rejection of(int number, Value content) {
        return new Rejection(reason, detail, new FailedRecord(number, content));
    }

    public enum Reason {
        MALFORMED,
        TOO_LARGE,
        NO_KEY,
        NO_TIME,
        BAD_TIME,
        FUTURE,
        TOO_LATE,
        BAD_VALUE,
        /** Not of one message: input left its topic before it was read. */
        LOST;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
