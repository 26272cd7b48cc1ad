package weir.format;

import weir.json.Selection;
import weir.message.Rejected;
import weir.value.Value;

/** How the messages of one type are laid out. Thread-safe. */
public interface MessageType {
    /**
     * Reads from that place to the end of the bytes.
     *
     * @param selection the same object for every message, since a plan is compiled and kept for each
     */
    Value read(byte[] bytes, int from, Selection selection) throws Rejected;
}
