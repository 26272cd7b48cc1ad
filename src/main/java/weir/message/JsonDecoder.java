package weir.message;

import weir.json.Json;
import weir.json.Selection;
import weir.message.Rejection.Reason;
import weir.value.Value;

/** Messages in JSON. */
public final class JsonDecoder implements MessageDecoder {
    @Override
    public Value decode(byte[] bytes, Selection selection) throws Rejected {
        try {
            return Json.parse(bytes, 0, bytes.length, selection);
        } catch (Json.Unreadable e) {
            throw new Rejected(e.tooLarge() ? Reason.TOO_LARGE : Reason.MALFORMED, e.getMessage());
        }
    }
}
