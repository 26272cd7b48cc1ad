package weir.format.decode;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import weir.format.MessageLimits;
import weir.json.Json;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.table.Numbers;
import weir.table.Utf8;
import weir.value.DecimalMark;
import weir.value.Num;
import weir.value.Value;

/**
 * Reads a message that is one bare value, such as {@code 21.5} or {@code ON}.
 *
 * @param mark null unless the config names one
 */
record BareText(@Nullable DecimalMark mark) {

    Value read(byte[] bytes) throws Rejected {
        MessageLimits.checkSize(bytes.length);
        String padded = Utf8.decode(bytes);
        if (padded == null) {
            throw new Rejected(Reason.MALFORMED, "the message is not UTF-8 text");
        }
        // Unlike strip, trim also takes the NUL that ends a string in C.
        String text = (padded.startsWith("\uFEFF") ? padded.substring(1) : padded).trim();
        if (text.isEmpty()) {
            throw new Rejected(Reason.MALFORMED, "the message is empty");
        }
        Num number = mark == null ? Num.parse(text) : mark.parse(text);
        if (number != null) {
            return Numbers.isCode(text) ? new Value.Text(text) : number;
        }
        return switch (text) {
            case "true", "True", "TRUE" -> Value.Bool.TRUE;
            case "false", "False", "FALSE" -> Value.Bool.FALSE;
            case "null" -> Value.NULL;
            default -> "\"[{".indexOf(text.charAt(0)) < 0 ? new Value.Text(text) : jsonOrText(text);
        };
    }

    private static Value jsonOrText(String text) {
        try {
            return Json.parse(text.getBytes(StandardCharsets.UTF_8));
        } catch (Json.Unreadable e) {
            return new Value.Text(text);
        }
    }
}
