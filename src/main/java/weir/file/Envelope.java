package weir.file;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.message.Message;
import weir.message.Rejection;
import weir.message.Rejection.Reason;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** Reads the Kafka record that a line of {@code kcat -J} describes. */
final class Envelope {
    private Envelope() {}

    static FileMessage open(FileMessage line) {
        byte[] bytes = line.bytes();
        if (bytes == null) {
            return line;
        }
        try {
            if (Json.parse(bytes) instanceof Fields envelope && envelope.has("payload")) {
                return opened(line, envelope);
            }
            return refused(line, Reason.MALFORMED, "it has no \"payload\", as the output of kcat -J has (--envelope)");
        } catch (Json.Unreadable e) {
            return refused(line, e.tooLarge() ? Reason.TOO_LARGE : Reason.MALFORMED, e.getMessage());
        }
    }

    /** Keeps the file's own partition and offset, so that its order decides, and not the records' partitions. */
    private static FileMessage opened(FileMessage line, Fields envelope) {
        Message message = new Message(
                envelope.get("topic") instanceof Value.Text topic ? topic.text() : "",
                line.message().partition(),
                line.message().offset(),
                0,
                envelope.get("ts").number() instanceof Num.Whole millis ? millis.value() : -1,
                bytes(envelope.get("key")),
                headers(envelope.get("headers")),
                bytes(envelope.get("payload")),
                null);
        return new FileMessage(line.file(), line.line(), message, null, null);
    }

    /** kcat lists names and values in turn, or in some versions writes an object. */
    private static Fields headers(Value written) {
        Fields.Builder headers = new Fields.Builder();
        if (written instanceof Value.Items array) {
            List<Value> items = array.items();
            for (int at = 0; at + 1 < items.size(); at += 2) {
                headers.put(items.get(at).text(), asText(items.get(at + 1)));
            }
        } else if (written instanceof Fields members) {
            members.forEach((name, value) -> headers.put(name, asText(value)));
        }
        return headers.build();
    }

    private static Value asText(Value value) {
        return value.isNull() ? value : new Value.Text(value.text());
    }

    private static byte @Nullable [] bytes(Value value) {
        return value.isNull() ? null : value.text().getBytes(StandardCharsets.UTF_8);
    }

    private static FileMessage refused(FileMessage line, Reason reason, String detail) {
        Message empty =
                Message.ofLine(line.message().partition(), line.message().offset(), null);
        return new FileMessage(line.file(), line.line(), empty, null, new Rejection(reason, detail));
    }
}
