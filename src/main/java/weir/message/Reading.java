package weir.message;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.SeriesKey;

/**
 * An accepted record, on its way to its series.
 *
 * @param unquoted a bit for each key field that came as a number or a boolean, so that rows show it the same way
 * @param fields those that the pipeline reads, in their places
 * @param repeatsAfter for a local time that clocks showed twice, how much later the second pass is; else 0
 */
public record Reading(
        SeriesKey key,
        int unquoted,
        Moment moment,
        @Nullable Span span,
        Fields fields,
        long repeatsAfter,
        Message origin) {

    public long time() {
        return moment.time();
    }

    public boolean isWithdrawal() {
        return span != null && span.withdrawn();
    }

    public Reading with(Fields other) {
        return other == fields ? this : new Reading(key, unquoted, moment, span, other, repeatsAfter, origin);
    }

    public Reading shifted(long by) {
        return new Reading(key, unquoted, moment.at(time() + by), span, fields, 0, origin);
    }

    /** For keeping: without the bytes that it came from. */
    public Reading withoutMessage() {
        Message place = new Message(
                origin.topic(), origin.partition(), origin.offset(), origin.stamp(), -1, null, Fields.EMPTY, null);
        return new Reading(key, unquoted, moment, span, fields, repeatsAfter, place);
    }

    /** All but the message's bytes, headers and timestamp. */
    public void write(Encoder out) {
        out.bytes(key.bytes()).count(unquoted).moment(moment).value(fields).count(repeatsAfter);
        Span.write(span, out);
        byte[] kafkaKey = origin.key();
        out.name(origin.topic()).flag(kafkaKey != null);
        if (kafkaKey != null) {
            out.bytes(kafkaKey);
        }
    }

    public static Reading read(Decoder in) {
        SeriesKey key = in.series();
        int unquoted = in.below(Integer.MAX_VALUE);
        Moment at = in.moment();
        Fields fields = in.fields();
        long repeatsAfter = in.count();
        Span span = Span.read(in);
        Message origin = new Message(
                in.name(),
                at.partition(),
                at.offset(),
                at.stamp(),
                -1,
                in.flag() ? in.bytes() : null,
                Fields.EMPTY,
                null);
        return new Reading(key, unquoted, at, span, fields, repeatsAfter, origin);
    }
}
