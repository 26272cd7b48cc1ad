package weir.message;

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
     * Decodes the value of a message, or its key where a pipeline reads fields of that.
     *
     * @param selection the fields that the pipeline reads; the result must have no others
     * @throws Rejected if the bytes will never be readable: the message becomes a dead letter, and a key counts as absent
     * @throws TryLater if they may be readable later: the service restarts the pipeline, which reads the message again
     */
    Value decode(byte[] bytes, Selection selection) throws Rejected;
}
