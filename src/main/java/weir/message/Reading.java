package weir.message;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.lookup.Joiner;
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

    /** A hidden field with the fields that it has in the second pass of a repeated hour. */
    private static final String SECOND_PASS = "\0second pass";

    public long time() {
        return moment.time();
    }

    /** The end of its span or, if it has none, its time. */
    public long end() {
        return span == null ? time() : time() + span.length();
    }

    /** False for a filtered record that is passed on only to end what its fields hold. */
    public boolean counts() {
        return !NoReading.isAllOf(fields);
    }

    public boolean isWithdrawal() {
        return span != null && span.withdrawn();
    }

    public Reading with(Fields other) {
        return other == fields ? this : new Reading(key, unquoted, moment, span, other, repeatsAfter, origin);
    }

    public Reading with(Span other) {
        return new Reading(key, unquoted, moment, other, fields, repeatsAfter, origin);
    }

    /** Notes what the lookups add in the second pass of a repeated hour, until both passes have been derived. */
    Reading withAddedInSecondPass(Fields added) {
        return with(fields.with(SECOND_PASS, added));
    }

    /** Its fields in one pass of a repeated hour, before anything is derived. */
    public Fields lookedUp(boolean secondPass) {
        Fields first = fields.without(SECOND_PASS);
        return secondPass && fields.get(SECOND_PASS) instanceof Fields added ? Joiner.withAdded(first, added) : first;
    }

    /** For fields that depend on its time, while it is open which pass of a repeated hour that is in. */
    public Reading with(Fields inFirstPass, Fields inSecondPass) {
        return with(inFirstPass.equals(inSecondPass) ? inFirstPass : inFirstPass.with(SECOND_PASS, inSecondPass));
    }

    /** @param by 0 for the first pass of a repeated hour */
    public Reading shifted(long by) {
        Fields ofPass =
                by > 0 && fields.get(SECOND_PASS) instanceof Fields second ? second : fields.without(SECOND_PASS);
        return new Reading(key, unquoted, moment.at(time() + by), span, ofPass, 0, origin);
    }

    /** For keeping in a window, which must not hold on to the bytes of its message. */
    public Reading withoutMessage() {
        return new Reading(
                key, unquoted, moment, span, fields, repeatsAfter, Message.placeOf(origin.topic(), moment, null));
    }

    /** Appends all but the message's bytes, headers and timestamp to a value of format 3. */
    public void write(Encoder out) {
        new ReadingBatch(out).add(this, 1);
    }

    public static Reading read(Decoder in) {
        return in.isExtended() ? new ReadingBatch.BatchReader(in).next() : ReleasedReadings.single(in);
    }
}
