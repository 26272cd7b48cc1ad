package weir.format;

import java.util.List;
import weir.message.InputFormat;
import weir.message.Rejected;

/** A writer's schema, ready to read with. Thread-safe. */
public interface ParsedSchema {
    InputFormat format();

    /**
     * @param indexes which of a Protobuf schema's messages is meant: its place in the file, then in each enclosing message
     * @throws Rejected if there is no such message
     */
    MessageType type(int[] indexes) throws Rejected;

    /** The fields of each kind of message that it describes. */
    List<FieldTree> fields();
}
