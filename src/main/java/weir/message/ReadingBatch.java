package weir.message;

import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.SeriesKey;

/**
 * Whole readings of any series, in format 3. To what {@link ReadingCodec} writes it adds the series, the Kafka key and,
 * where they change, the topic, the number of readings in the message and {@link Reading#repeatsAfter}.
 */
public final class ReadingBatch {
    private static final int OTHER_DETAILS = 2;
    private static final int KEYED_BY_SERIES = 4;
    private static final int KEYED_OTHERWISE = 8;

    private final Encoder out;
    private final ReadingCodec codec = new ReadingCodec();
    private String topic = "";
    private int inMessage = 1;
    private long repeatsAfter;

    /** @param out a value of format 3, to which the readings are appended */
    public ReadingBatch(Encoder out) {
        this.out = out;
    }

    /** @param readings how many its message has */
    public void add(Reading reading, int readings) {
        byte[] kafkaKey = reading.origin().key();
        int keyed = 0;
        if (kafkaKey != null) {
            keyed = reading.key().isOnly(kafkaKey) ? KEYED_BY_SERIES : KEYED_OTHERWISE;
        }
        boolean same = reading.origin().topic().equals(topic)
                && readings == inMessage
                && reading.repeatsAfter() == repeatsAfter;
        int marks = same ? keyed : keyed | OTHER_DETAILS;
        codec.write(out, marks, reading.moment(), reading.unquoted(), reading.span(), reading.fields(), List.of());
        out.bytes(reading.key().bytes());
        if (!same) {
            topic = reading.origin().topic();
            inMessage = readings;
            repeatsAfter = reading.repeatsAfter();
            out.name(topic).count(inMessage).count(repeatsAfter);
        }
        if (kafkaKey != null && keyed == KEYED_OTHERWISE) {
            out.bytes(kafkaKey);
        }
    }

    public int bytes() {
        return out.size();
    }

    public byte[] toBytes() {
        return out.toBytes();
    }

    /** Reads to the end of a value of any format. The taker gets each reading, and how many its message has. */
    public static void read(Decoder in, ObjIntConsumer<Reading> taker) {
        if (!in.isExtended()) {
            ReleasedReadings.batch(in, taker);
            return;
        }
        for (BatchReader reader = new BatchReader(in); in.hasMore(); ) {
            taker.accept(reader.next(), reader.inMessage);
        }
    }

    static final class BatchReader implements ReadingCodec.Factory<Reading> {
        private final Decoder in;
        private final ReadingCodec codec = new ReadingCodec();
        private String topic = "";
        private int inMessage = 1;
        private long repeatsAfter;

        BatchReader(Decoder in) {
            this.in = in;
        }

        Reading next() {
            return codec.read(in, this);
        }

        @Override
        public Reading make(Moment moment, int unquoted, @Nullable Span span, Fields fields) {
            SeriesKey series = in.series();
            if (codec.had(OTHER_DETAILS)) {
                topic = in.name();
                inMessage = in.integer();
                repeatsAfter = in.count();
            }
            byte[] implied = codec.had(KEYED_BY_SERIES) ? series.onlyPart() : null;
            Message origin = Message.placeOf(topic, moment, codec.had(KEYED_OTHERWISE) ? in.bytes() : implied);
            return new Reading(series, unquoted, moment, span, fields, repeatsAfter, origin);
        }
    }
}
