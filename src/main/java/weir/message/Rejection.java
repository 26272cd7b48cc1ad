package weir.message;

import java.util.Locale;

/** Why a message, a record or a value does not count. The detail is one line, with users' text quoted. */
public record Rejection(Reason reason, String detail) {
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
