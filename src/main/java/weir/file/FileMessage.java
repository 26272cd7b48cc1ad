package weir.file;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.message.InputFormat;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Rejection;
import weir.plan.Intake;
import weir.table.Utf8;
import weir.value.JsonText;
import weir.value.Path;
import weir.value.Value;

/**
 * One message of a file.
 *
 * @param message its offset counts the file's messages, since several may share a line
 * @param content the message if it is already parsed, as the row of a table is
 * @param fault why it cannot be read; for {@code bad_value}, why a cell was left out of the content
 * @param leftOut the places of such cells
 */
public record FileMessage(
        String file,
        long line,
        Message message,
        @Nullable Value content,
        @Nullable Rejection fault,
        List<Path> leftOut) implements Scanned {
    public FileMessage(String file, long line, Message message, @Nullable Value content, @Nullable Rejection fault) {
        this(file, line, message, content, fault, List.of());
    }

    /** Whether it has a fault and no content. */
    public boolean isUnreadable() {
        return fault != null && content == null;
    }

    /** As JSON, if it is parsed. Null for a tombstone, and if it is unreadable. */
    public byte @Nullable [] bytes() {
        return content == null ? message.value() : JsonText.bytes(content);
    }

    /** For JSON that a pipeline with a binary format is given, whose decoder would not take it. */
    FileMessage parsedAsJson() {
        byte[] bytes = message.value();
        try {
            return bytes == null ? this : new FileMessage(file, line, message, Json.parse(bytes), null);
        } catch (Json.Unreadable e) {
            String detail =
                    Utf8.decode(Objects.requireNonNull(bytes)) == null ? "the message " + Utf8.ADVICE : e.getMessage();
            return refused(e.tooLarge() ? Rejection.Reason.TOO_LARGE : Rejection.Reason.MALFORMED, detail);
        }
    }

    FileMessage refused(Rejection.Reason reason, String detail) {
        Message empty = Message.ofLine(message.partition(), message.offset(), null);
        return new FileMessage(file, line, empty, null, new Rejection(reason, detail));
    }

    Parsed read(Intake intake, InputFormat format, long now) {
        if (content == null) {
            Parsed parsed = fault == null ? intake.read(message, now) : Parsed.rejected(fault);
            return format.isBinary() ? parsed : withEncodingAdvice(parsed);
        }
        Parsed parsed = intake.read(message, content, leftOut, now);
        if (fault != null && parsed.counted() > 0) {
            parsed.reject(fault);
        }
        return parsed;
    }

    /** The JSON parser also serves topics, so it does not know that a file can have another encoding. */
    private Parsed withEncodingAdvice(Parsed parsed) {
        byte[] bytes = message.value();
        boolean malformed = parsed.outcome() == Parsed.Outcome.REJECTED
                && parsed.rejections().get(0).reason() == Rejection.Reason.MALFORMED;
        return malformed && bytes != null && Utf8.decode(bytes) == null && bytes[0] != 0
                ? Parsed.rejected(new Rejection(Rejection.Reason.MALFORMED, "the message " + Utf8.ADVICE))
                : parsed;
    }
}
