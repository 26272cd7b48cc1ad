package weir.kafka.task;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Moments;
import weir.message.Message;
import weir.message.Reading;
import weir.message.Span;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.Value;

/** Readings of any series in the order in which they came, in about a third of the bytes that their messages had. */
final class SpillBlock {
    // What a reading has besides its moment, its series and its fields.
    private static final int OTHER_TOPIC = 1;
    private static final int UNUSUAL = 2;
    private static final int KEYED_BY_SERIES = 4;
    private static final int KEYED_OTHERWISE = 8;

    // A field is a value of its own, the series' one key field as text, or the reading's time in milliseconds.
    private static final int OWN = 0;
    private static final int KEY = 1;
    private static final int MILLIS = 2;

    interface Taker {
        /** @param inMessage how many readings its message has */
        void accept(Reading reading, int inMessage, byte[] parsedWith);
    }

    private final Encoder out = Encoder.compact(1024);
    private final Moments moments = new Moments();
    private final byte[] parsedWith;
    private String topic = "";

    /** @param parsedWith the labels of the config that parsed all of its readings */
    SpillBlock(byte[] parsedWith) {
        this.parsedWith = parsedWith;
    }

    /** Whether it takes readings that were parsed for those. */
    boolean takes(byte[] labels) {
        return Arrays.equals(labels, parsedWith);
    }

    void add(Reading reading, int inMessage) {
        if (isEmpty()) {
            out.bytes(parsedWith);
        }
        Message origin = reading.origin();
        byte[] kafkaKey = origin.key();
        boolean otherTopic = !origin.topic().equals(topic);
        boolean unusual =
                reading.unquoted() != 0 || inMessage != 1 || reading.repeatsAfter() != 0 || reading.span() != null;
        int keyed = kafkaKey == null ? 0 : reading.key().isOnly(kafkaKey) ? KEYED_BY_SERIES : KEYED_OTHERWISE;
        moments.write(out, reading.moment(), (otherTopic ? OTHER_TOPIC : 0) | (unusual ? UNUSUAL : 0) | keyed);
        out.bytes(reading.key().bytes());
        if (otherTopic) {
            topic = origin.topic();
            out.name(topic);
        }
        if (unusual) {
            Span.write(
                    reading.span(),
                    out.count(reading.unquoted()).count(inMessage).count(reading.repeatsAfter()));
        }
        if (kafkaKey != null && keyed == KEYED_OTHERWISE) {
            out.bytes(kafkaKey);
        }
        writeFields(reading);
    }

    private void writeFields(Reading reading) {
        Fields fields = reading.fields();
        out.count(fields.size());
        for (int at = 0; at < fields.size(); at++) {
            Value value = fields.value(at);
            out.name(fields.name(at));
            if (value instanceof Value.Text text && reading.key().isOnly(text.text())) {
                out.count(KEY);
            } else if (value instanceof Num.Whole whole && whole.value() == reading.time() / Times.MILLISECOND) {
                out.count(MILLIS);
            } else {
                out.count(OWN).value(value);
            }
        }
    }

    int bytes() {
        return out.size();
    }

    boolean isEmpty() {
        return out.size() == 1;
    }

    /** Empties it. */
    byte[] take() {
        byte[] taken = out.toBytes();
        out.restart();
        moments.restart();
        topic = "";
        return taken;
    }

    /** Returns how many readings it had. */
    static int open(byte[] stored, Taker taker) {
        Decoder in = Decoder.versioned(stored);
        byte[] parsedWith = in.bytes();
        Moments moments = new Moments();
        String topic = "";
        int readings = 0;
        for (; in.hasMore(); readings++) {
            Moment at = moments.read(in);
            SeriesKey series = in.series();
            topic = moments.had(OTHER_TOPIC) ? in.name() : topic;
            boolean unusual = moments.had(UNUSUAL);
            int unquoted = unusual ? in.below(Integer.MAX_VALUE) : 0;
            int inMessage = unusual ? in.below(Integer.MAX_VALUE) : 1;
            long repeatsAfter = unusual ? in.count() : 0;
            Span span = unusual ? Span.read(in) : null;
            byte[] only = series.onlyPart();
            byte[] kafkaKey = moments.had(KEYED_OTHERWISE) ? in.bytes() : moments.had(KEYED_BY_SERIES) ? only : null;
            Message origin =
                    new Message(topic, at.partition(), at.offset(), at.stamp(), -1, kafkaKey, Fields.EMPTY, null);
            Fields fields = readFields(in, only, at.time());
            taker.accept(new Reading(series, unquoted, at, span, fields, repeatsAfter, origin), inMessage, parsedWith);
        }
        return readings;
    }

    private static Fields readFields(Decoder in, byte @Nullable [] onlyKey, long time) {
        int size = in.size();
        Fields.Builder fields = new Fields.Builder(size);
        for (int left = size; left > 0; left--) {
            String name = in.name();
            int kind = in.below(MILLIS + 1);
            if (kind == KEY && onlyKey != null) {
                fields.put(name, new Value.Text(new String(onlyKey, StandardCharsets.UTF_8)));
            } else {
                fields.put(name, kind == MILLIS ? Num.of(time / Times.MILLISECOND) : in.value());
            }
        }
        return fields.build();
    }
}
