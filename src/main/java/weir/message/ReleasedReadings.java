package weir.message;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.Value;

/** Reads the encodings of a reading that only the released formats 1 and 2 have. Nothing writes them, and they never change. */
public final class ReleasedReadings {
    // The marks of a reading in a spill block.
    private static final int OTHER_TOPIC = 1;
    private static final int UNUSUAL = 2;
    private static final int KEYED_BY_SERIES = 4;
    private static final int KEYED_OTHERWISE = 8;

    // A field there is a value of its own (0), the series' one key field as text, or its reading's time in millis.
    private static final int KEY = 1;
    private static final int MILLIS = 2;

    private ReleasedReadings() {}

    /** A reading of a routed batch, a span window or a backfill's staging. */
    static Reading single(Decoder in) {
        SeriesKey series = in.series();
        int unquoted = in.integer();
        Moment at = in.moment();
        Fields fields = in.fields();
        long repeatsAfter = in.count();
        Span span = Span.read(in);
        Message origin = Message.placeOf(in.name(), at, in.optional(Decoder::bytes));
        return new Reading(series, unquoted, at, span, fields, repeatsAfter, origin);
    }

    /** A routed batch has format 1, and a spill block format 2. */
    static void batch(Decoder in, ObjIntConsumer<Reading> taker) {
        if (in.isCompact()) {
            spillBlock(in, taker);
            return;
        }
        while (in.hasMore()) {
            taker.accept(single(in), in.integer());
        }
    }

    private static void spillBlock(Decoder in, ObjIntConsumer<Reading> taker) {
        ReadingCodec moments = new ReadingCodec();
        String topic = "";
        while (in.hasMore()) {
            Moment at = moments.readMoment(in);
            SeriesKey series = in.series();
            topic = moments.had(OTHER_TOPIC) ? in.name() : topic;
            boolean unusual = moments.had(UNUSUAL);
            int unquoted = unusual ? in.integer() : 0;
            int inMessage = unusual ? in.integer() : 1;
            long repeatsAfter = unusual ? in.count() : 0;
            Span span = unusual ? Span.read(in) : null;
            byte[] only = series.onlyPart();
            byte[] implied = moments.had(KEYED_BY_SERIES) ? only : null;
            Message origin = Message.placeOf(topic, at, moments.had(KEYED_OTHERWISE) ? in.bytes() : implied);
            Fields fields = spilledFields(in, only, at.time());
            taker.accept(new Reading(series, unquoted, at, span, fields, repeatsAfter, origin), inMessage);
        }
    }

    private static Fields spilledFields(Decoder in, byte @Nullable [] onlyKey, long time) {
        Fields.Builder fields = new Fields.Builder();
        for (int left = in.size(); left > 0; left--) {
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

    /** A timeline's chunk of format 1. The factory reads what the timeline has added to each reading. */
    public static <T> void chunk(Decoder in, ReadingCodec.Factory<T> factory, List<T> into) {
        Moment at = Moment.startOf(0);
        for (int left = in.size(); left > 0; left--) {
            long time = at.time() + in.signed();
            long stamp = at.stamp() + in.signed();
            at = new Moment(time, stamp, in.integer(), at.offset() + in.signed(), in.integer());
            into.add(factory.make(at, in.integer(), Span.read(in), in.fields()));
        }
    }
}
