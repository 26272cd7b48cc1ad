package weir.format;

import weir.json.Json;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.value.Value;

/** Holds one binary message to the limits that a JSON message has. A few bytes can stand for any number of values. */
public final class MessageLimits {
    private long values;
    private int depth;

    public static void checkSize(int bytes) throws Rejected {
        if (bytes > Json.MAX_BYTES) {
            throw new Rejected(Reason.TOO_LARGE, "the message has " + bytes + " bytes, and the limit is 16 MiB");
        }
    }

    /** Call it before that many values are read. */
    public void count(long more) throws Rejected {
        if (more > Json.MAX_VALUES - values) {
            throw new Rejected(Reason.TOO_LARGE, "the message has more than " + Json.MAX_VALUES + " values");
        }
        values += more;
    }

    public void enter(int levels) throws Rejected {
        depth += levels;
        if (depth > Value.MAX_DEPTH) {
            throw tooDeep();
        }
    }

    public void leave(int levels) {
        depth -= levels;
    }

    public static Rejected tooDeep() {
        return new Rejected(Reason.TOO_LARGE, "the message is nested more than " + Value.MAX_DEPTH + " levels deep");
    }
}
