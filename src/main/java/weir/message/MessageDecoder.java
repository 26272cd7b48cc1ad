package weir.message;

import org.jspecify.annotations.Nullable;
import weir.json.Selection;
import weir.value.Value;

/** The port by which the bytes of a message become a value. It is called from several threads at once. */
public interface MessageDecoder {
    /** Something that the decoder needs, such as a schema registry, is out of reach. The message says what, for an operator. */
    final class TryLater extends RuntimeException {
        public TryLater(String reason) {
            super(reason, null, false, false);
        }
    }

    /**
     * @param bytes the message's value
     * @param selection the fields that the pipeline reads; the result must have no others
     * @throws Rejected if the bytes will never be readable: the message becomes a dead letter
     * @throws TryLater if they may be readable later: the pipeline waits, and reads the message again
     */
    Value decode(Message message, byte[] bytes, Selection selection) throws Rejected;

    /** What the message's key holds, if that is framed for a registry; else null. It throws as {@link #decode} does. */
    default @Nullable Value framedKey(Message message) throws Rejected {
        return null;
    }

    /**
     * Whether it needs {@link Message#headers()}.
     *
     * @param forKeys whether it is also asked for keys
     */
    default boolean readsHeaders(boolean forKeys) {
        return false;
    }
}
