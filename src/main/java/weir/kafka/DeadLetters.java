package weir.kafka;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
import weir.merge.OwnFields;
import weir.message.Message;
import weir.message.Reading;
import weir.message.Rejection;
import weir.value.Fields;
import weir.value.Json;

/** Writes what one task rejects to the dead-letter topic. */
final class DeadLetters {
    private static final int LONGEST_DETAIL = 500;
    private static final int ROOM_FOR_HEADERS = 4096;

    private final Outlet outlet;
    private final Wiring wiring;
    private final PipelineMetrics metrics;

    DeadLetters(Outlet outlet, Wiring wiring, PipelineMetrics metrics) {
        this.outlet = outlet;
        this.wiring = wiring;
        this.metrics = metrics;
    }

    /** The message's own bytes stay behind when a reading is routed, so the record as JSON stands in for them. */
    void reject(Reading reading, Rejection rejection, boolean partial) {
        byte[] original = rejection.reason() == Rejection.Reason.TOO_LATE
                ? null
                : reading.origin().value();
        send(
                reading.origin(),
                original != null ? original : Json.bytes(withoutEnvelope(reading.fields())),
                rejection,
                partial);
    }

    void reject(Message message, Rejection rejection, boolean partial) {
        send(message, message.value(), rejection, partial);
    }

    private void send(Message message, byte @Nullable [] value, Rejection rejection, boolean partial) {
        metrics.rejected(rejection, message);
        String detail = rejection.detail();
        RecordHeaders headers = new RecordHeaders();
        put(headers, "reason", rejection.reason().label());
        put(headers, "detail", detail.substring(0, Math.min(detail.length(), LONGEST_DETAIL)));
        put(headers, "pipeline", wiring.names().pipeline());
        put(headers, "topic", message.topic());
        put(headers, "partition", Integer.toString(message.partition()));
        put(headers, "offset", Long.toString(message.offset()));
        if (partial) {
            put(headers, "partial", "true");
        }
        int room = Math.max(0, wiring.deadLetterBytes() - ROOM_FOR_HEADERS);
        byte[] key = cut(message.key(), Math.max(room / 2, room - (value == null ? 0 : value.length)));
        byte[] kept = cut(value, room - (key == null ? 0 : key.length));
        if (key != message.key() || kept != value) {
            put(headers, "truncated", "true");
        }
        outlet.send(new Address(wiring.deadLetters(), message.partition(), key), kept, headers);
    }

    private static byte @Nullable [] cut(byte @Nullable [] bytes, int room) {
        return bytes == null || bytes.length <= room ? bytes : Arrays.copyOf(bytes, room);
    }

    private static void put(RecordHeaders headers, String name, String value) {
        headers.add("weir." + name, value.getBytes(StandardCharsets.UTF_8));
    }

    private static Fields withoutEnvelope(Fields record) {
        return new OwnFields(List.of(), List.of()).of(record);
    }
}
