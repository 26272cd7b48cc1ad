package weir.format.decode;

import weir.format.ParsedSchema;
import weir.format.SchemaId;
import weir.message.Message;
import weir.message.Rejected;

/** The port by which a decoder gets the schema that a message names. It is called from several threads at once. */
public interface SchemaSource {
    /**
     * @param message the one whose key or value names the id
     * @throws Rejected if there is no such schema, or it cannot be used
     * @throws MessageDecoder.TryLater if that is not known yet
     */
    ParsedSchema get(SchemaId id, Message message) throws Rejected;
}
