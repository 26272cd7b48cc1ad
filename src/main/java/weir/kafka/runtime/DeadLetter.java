package weir.kafka.runtime;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import weir.format.LogicalValues;
import weir.row.TimeStyle;
import weir.table.Utf8;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** A record of the dead-letter topic, as the API shows it. */
record DeadLetter(ConsumerRecord<byte[], byte[]> record) {
    /** Empty if it lacks that one. */
    String header(String name) {
        Header header = record.headers().lastHeader("weir." + name);
        return header == null ? "" : text(header.value(), RecentDeadLetters.SHOWN_BYTES);
    }

    /** What a search looks through, in lower case. */
    String searchable() {
        String key = text(record.key(), Integer.MAX_VALUE);
        return String.join("\n", key, text(record.value(), Integer.MAX_VALUE), header("detail"), header("record"))
                .toLowerCase(Locale.ROOT);
    }

    /** @param most how many bytes of its key, and of its message */
    Fields show(int most) {
        Fields.Builder letter = new Fields.Builder()
                .put("id", new Value.Text(record.partition() + "-" + record.offset()))
                .put("time", TimeStyle.ISO.show(record.timestamp() * Times.MILLISECOND));
        for (String name : List.of("reason", "detail", "pipeline", "topic", "partition", "offset")) {
            letter.put(name, new Value.Text(header(name)));
        }
        for (String name : List.of("record_number", "record")) {
            letter.put(name, header(name).isEmpty() ? Value.NULL : new Value.Text(header(name)));
        }
        int size = Math.max(0, record.serializedValueSize());
        return letter.put("key", start(record.key(), most))
                .put("message", start(record.value(), most))
                .put("key_hex", hexIfBinary(record.key(), most))
                .put("message_hex", hexIfBinary(record.value(), most))
                .put("bytes", Num.of(size))
                .put("partial", Value.Bool.of(header("partial").equals("true")))
                .put(
                        "truncated",
                        Value.Bool.of(size > most || header("truncated").equals("true")))
                .build();
    }

    private static Value hexIfBinary(byte @Nullable [] bytes, int most) {
        byte[] shown = bytes == null ? new byte[0] : Arrays.copyOf(bytes, Math.min(bytes.length, most));
        return Utf8.isBinary(shown) ? LogicalValues.ofBytes(shown, 0, shown.length) : Value.NULL;
    }

    private static Value start(byte @Nullable [] bytes, int most) {
        return bytes == null ? Value.NULL : new Value.Text(text(bytes, most));
    }

    private static String text(byte @Nullable [] bytes, int most) {
        return bytes == null ? "" : new String(bytes, 0, Math.min(bytes.length, most), StandardCharsets.UTF_8);
    }
}
