package weir.kafka.task;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import weir.kafka.TopicLayout;
import weir.kafka.input.Discontinuity;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.repartition.Destination;
import weir.kafka.repartition.Forwarder;
import weir.kafka.workarounds.ClientInternals;
import weir.merge.OwnFields;
import weir.message.Message;
import weir.message.Reading;
import weir.message.Rejection;
import weir.message.SchemaHeaders;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.Value;

/** Writes what one task rejects to the dead-letter topic. */
final class DeadLetters {
    private static final int LONGEST_DETAIL = 500;
    private static final int LONGEST_SCHEMA_ID = 200;
    private static final int LONGEST_RECORD = 600;
    private static final int ROOM_FOR_HEADERS = 4096;
    private static final OwnFields WITHOUT_ENVELOPE = new OwnFields(List.of(), List.of());

    private final Forwarder forwarder;
    private final TopicLayout layout;
    private final PipelineMetrics metrics;
    private @Nullable RefusedMessage refused;

    DeadLetters(Forwarder forwarder, TopicLayout layout, PipelineMetrics metrics) {
        this.forwarder = forwarder;
        this.layout = layout;
        this.metrics = metrics;
    }

    /**
     * Notes a reading that the engine has refused. Those of one message share a dead letter for each reason, which is
     * written when another message's reading comes, or by {@link #flush}.
     *
     * @param readings how many its message has, in all partitions
     */
    void refuse(Reading reading, Rejection rejection, int readings) {
        Message origin = reading.origin();
        if (refused != null
                && (refused.origin.offset() != origin.offset()
                        || refused.origin.partition() != origin.partition()
                        || !refused.origin.topic().equals(origin.topic()))) {
            flush();
        }
        if (refused == null) {
            refused = new RefusedMessage(origin, readings);
        }
        refused.others--;
        refused.byReason
                .computeIfAbsent(rejection.reason(), reason -> new RefusedRecords(rejection))
                .add(reading, layout.deadLetterBytes());
    }

    /** A message's own bytes stay behind when a reading is routed, so the records as JSON stand in for them. */
    void flush() {
        RefusedMessage message = refused;
        if (message != null) {
            refused = null;
            message.byReason.forEach((reason, records) -> {
                byte[] original = reason == Rejection.Reason.TOO_LATE ? null : message.origin.value();
                boolean amongOthers = original != null && message.others > 0;
                Rejection first = amongOthers ? records.first.of(0, records.records.get(0)) : records.first;
                send(message.origin, original != null ? original : records.json(), first, message.others > 0);
            });
        }
    }

    void reject(Message message, Rejection rejection, boolean partial) {
        send(message, message.value(), rejection, partial);
    }

    /** One letter for all of it, without a key and with nothing in it. */
    void lost(Discontinuity gap) {
        TopicPartition log = gap.partition();
        Message place = new Message(log.topic(), log.partition(), gap.from(), 0, -1, null, Fields.EMPTY, null, null);
        send(place, new byte[0], new Rejection(Rejection.Reason.LOST, gap.detail()), false);
    }

    private void send(Message message, byte @Nullable [] value, Rejection rejection, boolean partial) {
        metrics.rejected(rejection, message);
        String detail = rejection.detail();
        Headers headers = ClientInternals.newHeaders();
        put(headers, "reason", rejection.reason().label());
        put(headers, "detail", detail.substring(0, Math.min(detail.length(), LONGEST_DETAIL)));
        put(headers, "pipeline", layout.names().pipeline());
        put(headers, "topic", message.topic());
        put(headers, "partition", Integer.toString(message.partition()));
        put(headers, "offset", Long.toString(message.offset()));
        if (partial) {
            put(headers, "partial", "true");
        }
        if (rejection.record() != null) {
            describe(rejection.record(), headers);
        }
        copySchemaHeader(message, SchemaHeaders.KEY, headers);
        if (value == message.value()) {
            copySchemaHeader(message, SchemaHeaders.VALUE, headers);
        }
        int room = Math.max(0, layout.deadLetterBytes() - ROOM_FOR_HEADERS);
        byte[] key = cut(message.key(), Math.max(room / 2, room - (value == null ? 0 : value.length)));
        byte[] kept = cut(value, room - (key == null ? 0 : key.length));
        if (key != message.key() || kept != value) {
            put(headers, "truncated", "true");
        }
        forwarder.send(new Destination(layout.deadLetters(), message.partition(), key), kept, headers);
    }

    private static void describe(Rejection.FailedRecord record, Headers headers) {
        if (record.number() > 0) {
            put(headers, "record_number", Integer.toString(record.number()));
        }
        Value content = record.content() instanceof Fields fields ? WITHOUT_ENVELOPE.of(fields) : record.content();
        headers.add("weir.record", cut(JsonText.bytes(content), LONGEST_RECORD));
    }

    /** Without it, the bytes that it frames could not be read, nor sent again. */
    private static void copySchemaHeader(Message message, String name, Headers headers) {
        byte[] id = SchemaHeaders.toBytes(name, message.headers().get(name));
        if (id != null) {
            headers.add(name, cut(id, LONGEST_SCHEMA_ID));
        }
    }

    private static byte @Nullable [] cut(byte @Nullable [] bytes, int room) {
        return bytes == null || bytes.length <= room ? bytes : Arrays.copyOf(bytes, room);
    }

    private static void put(Headers headers, String name, String value) {
        headers.add("weir." + name, value.getBytes(StandardCharsets.UTF_8));
    }

    private static final class RefusedMessage {
        private final Message origin;
        private final Map<Rejection.Reason, RefusedRecords> byReason = new EnumMap<>(Rejection.Reason.class);
        private int others;

        RefusedMessage(Message origin, int readings) {
            this.origin = origin;
            others = readings;
        }
    }

    /** One record as a JSON object, and several as an array, which is a batch that can be sent again. */
    private static final class RefusedRecords {

        private final Rejection first;
        private final List<Value> records = new ArrayList<>();
        private long bytes;

        RefusedRecords(Rejection first) {
            this.first = first;
        }

        /** Stops collecting once the records fill a dead letter, since the rest would be cut off. */
        void add(Reading reading, int room) {
            if (bytes <= room) {
                Fields record = WITHOUT_ENVELOPE.of(reading.fields());
                records.add(record);
                bytes += JsonText.bytes(record).length;
            }
        }

        byte[] json() {
            return JsonText.bytes(records.size() == 1 ? records.get(0) : new Value.Items(records));
        }
    }
}
