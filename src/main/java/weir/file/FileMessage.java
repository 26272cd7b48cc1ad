package weir.file;

import org.jspecify.annotations.Nullable;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Rejection;
import weir.plan.Intake;
import weir.table.Utf8;
import weir.value.JsonText;
import weir.value.Value;

/**
 * One message of a file.
 *
 * @param message its offset counts the file's messages, since several may share a line
 * @param content the message if it is already parsed, as the row of a table is
 * @param fault why it cannot be read; for {@code bad_value}, why a cell was left out of the content
 */
public record FileMessage(
        String file,
        long line,
        Message message,
        @Nullable Value content,
        @Nullable Rejection fault) {

    /** Whether it has a fault and no content. */
    public boolean isUnreadable() {
        return fault != null && content == null;
    }

    /** As JSON. Null for a tombstone, and if it is unreadable. */
    public byte @Nullable [] bytes() {
        return content == null ? message.value() : JsonText.bytes(content);
    }

    Parsed read(Intake intake, long now) {
        if (content == null) {
            return fault == null ? withEncodingAdvice(intake.read(message, now)) : Parsed.rejected(fault);
        }
        Parsed parsed = intake.read(message, content, now);
        if (fault != null && !parsed.readings().isEmpty()) {
            parsed.reject(fault);
        }
        return parsed;
    }

    /** The JSON parser also serves topics, so it does not know that a file can have another encoding. */
    private Parsed withEncodingAdvice(Parsed parsed) {
        byte[] bytes = message.value();
        boolean malformed = parsed.outcome() == Parsed.Outcome.REJECTED
                && parsed.rejections().get(0).reason() == Rejection.Reason.MALFORMED;
        return malformed && bytes != null && Utf8.decode(bytes) == null
                ? Parsed.rejected(new Rejection(Rejection.Reason.MALFORMED, "the message " + Utf8.ADVICE))
                : parsed;
    }
}
