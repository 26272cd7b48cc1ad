package weir.file;

import weir.format.decode.KcatRecord;
import weir.json.Json;
import weir.message.InputFormat;
import weir.message.Message;
import weir.message.Rejection.Reason;

/** Turns a line of {@code kcat -J} into the Kafka record that it describes. */
final class Envelope {
    private Envelope() {}

    /** Keeps the file's own partition and offset, so that its order decides, and not the records' partitions. */
    static FileMessage open(FileMessage line, InputFormat format) {
        byte[] bytes = line.bytes();
        if (bytes == null) {
            return line;
        }
        try {
            KcatRecord record = KcatRecord.parse(bytes);
            if (record == null) {
                return line.refused(
                        Reason.MALFORMED, "it has no \"payload\", as the output of kcat -J has (--envelope)");
            }
            Message message =
                    record.message(line.message().partition(), line.message().offset(), format.isBinary());
            FileMessage opened = new FileMessage(line.file(), line.line(), message, null, null);
            return format.isBinary() && record.isDecoded() ? opened.parsedAsJson() : opened;
        } catch (Json.Unreadable e) {
            return line.refused(e.tooLarge() ? Reason.TOO_LARGE : Reason.MALFORMED, e.getMessage());
        }
    }
}
