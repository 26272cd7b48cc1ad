package weir.message;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.message.Rejection.Reason;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.SeriesKey;

/** Makes a reading of one record, unless it is filtered or rejected. Thread-safe. */
final class RecordReader {
    private final InputSettings input;
    private final RecordFilter filter;
    private final @Nullable Path spentName;
    private final @Nullable LookupReader lookups;
    private final UnseenFields unseen;
    private final KeyReader keys;
    private final NumericText numericText;

    /** Null in a roll-up, whose rows bring their times. */
    private final @Nullable TimeReader times;

    /** @param spentName the field that names a pivot's value, if records keep it only for their key and the filter */
    RecordReader(
            InputSettings input,
            RecordFilter filter,
            @Nullable Path spentName,
            @Nullable LookupReader lookups,
            UnseenFields unseen) {
        this.input = input;
        this.filter = filter;
        this.spentName = spentName;
        this.lookups = lookups;
        this.unseen = unseen;
        keys = new KeyReader(input.key());
        numericText = new NumericText(input.decimalMark(), input.keyAndTimePaths(), input.nullValues());
        times = input.time() == null
                ? null
                : new TimeReader(input.time(), input.formatType().isBinary());
    }

    /**
     * The key and the time come from the record as it was before {@code null_values}, so that a device may be called -200.
     *
     * @param index which of its message's records this is
     */
    void read(Message message, int index, Fields record, Validity validity, long now, Parsed parsed) {
        if (lookups != null) {
            readLookedUp(lookups, message, index, record, validity, now, parsed);
            return;
        }
        Fields fields =
                accepted(numericText.asNumbers(record), validity, validity.needsTime() ? timeOf(record, now) : 0);
        if (fields == null) {
            return;
        }
        try {
            KeyReader.Key key = keys.read(record);
            TimeReader.When when = times().read(record, now, true);
            Moment moment = message.moment(when.time(), index);
            parsed.add(new Reading(
                    key.series(), key.unquoted(), moment, when.span(), fields, when.repeatsAfter(), message));
            parsed.countFallbackTime(when.byFallback());
        } catch (Rejected e) {
            reject(fields, index, e, parsed);
        }
    }

    private TimeReader times() {
        return Objects.requireNonNull(times, "a roll-up reads rows, not messages");
    }

    /** Never, if it has none. */
    private long timeOf(Fields record, long now) {
        try {
            return times().read(record, now, true).time();
        } catch (Rejected e) {
            return Times.NEVER;
        }
    }

    /** Here the time comes first. A record without one is looked up as of now, only to tell whether it is filtered or rejected. */
    private void readLookedUp(
            LookupReader reader,
            Message message,
            int index,
            Fields record,
            Validity validity,
            long now,
            Parsed parsed) {
        Fields own = numericText.asNumbers(record);
        TimeReader.When when;
        try {
            when = times().read(record, now, true);
        } catch (Rejected e) {
            reject(accepted(reader, reader.lookUp(record, now), own, validity, Times.NEVER), index, e, parsed);
            return;
        }
        LookupReader.LookedUp found = reader.lookUp(record, when.time());
        Fields fields = accepted(reader, found, own, validity, when.time());
        if (when.repeatsAfter() != 0) {
            LookupReader.LookedUp later = reader.lookUp(record, when.time() + when.repeatsAfter());
            if (counts(fields) != counts(accepted(reader, later, own, validity, when.time()))) {
                parsed.reject(new Rejection(Reason.BAD_TIME, LookupReader.ambiguous("whether it is filtered")));
                return;
            }
        }
        try {
            if (fields != null) {
                Moment moment = message.moment(when.time(), index);
                reader.add(
                        found,
                        new Reading(SeriesKey.EMPTY, 0, moment, when.span(), fields, when.repeatsAfter(), message),
                        parsed);
                parsed.countFallbackTime(when.byFallback());
            }
        } catch (Rejected e) {
            reject(fields, index, e, parsed);
        }
    }

    /** @param record the fields of the row that the pipeline reads; null if the row is withdrawn */
    Parsed readRow(Message message, Moment moment, Span span, Fields row, @Nullable Fields record, Validity validity) {
        LookupReader.LookedUp found = lookups == null ? null : lookups.lookUp(row, moment.time());
        Fields fields = null;
        if (record != null) {
            fields = lookups == null || found == null
                    ? accepted(record, validity, moment.time())
                    : accepted(lookups, found, record, validity, moment.time());
        }
        Parsed parsed = new Parsed();
        if (fields == null && !input.hasSpans()) {
            return parsed;
        }
        try {
            Span kept = fields != null ? span : span.withdrawal();
            Fields read = Objects.requireNonNullElse(fields, Fields.EMPTY);
            add(
                    row,
                    found,
                    new Reading(SeriesKey.EMPTY, 0, moment, input.hasSpans() ? kept : null, read, 0, message),
                    parsed);
        } catch (Rejected e) {
            reject(fields, 0, e, parsed);
        }
        return parsed;
    }

    /** @param record the key and the time of the one that is withdrawn */
    void withdraw(Message tombstone, Fields record, long now, Parsed parsed) throws Rejected {
        TimeReader.When when = times().read(record, now, false);
        Span span = when.span() == null ? null : when.span().withdrawal();
        // A Kafka key has every field as text, which says nothing of how the records had it.
        int unquoted = Integer.MAX_VALUE >> 1;
        Reading keyless = new Reading(
                SeriesKey.EMPTY,
                unquoted,
                tombstone.moment(when.time(), 0),
                span,
                Fields.EMPTY,
                when.repeatsAfter(),
                tombstone);
        add(record, lookups == null ? null : lookups.lookUp(record, when.time()), keyless, parsed);
    }

    /** @param found null in a pipeline without lookups */
    private void add(Fields record, LookupReader.@Nullable LookedUp found, Reading keyless, Parsed parsed)
            throws Rejected {
        if (lookups != null && found != null) {
            lookups.add(found, keyless, parsed);
        } else {
            parsed.add(keys.read(record).of(keyless));
        }
    }

    /** Null if the record is filtered, and ends no hold either. */
    private @Nullable Fields accepted(Fields record, Validity validity, long time) {
        return accepted(record, validity.blanked(record), validity, time);
    }

    /** What a table adds is no reading, so {@code null_values} leave it alone. */
    private @Nullable Fields accepted(
            LookupReader reader, LookupReader.LookedUp found, Fields own, Validity validity, long time) {
        Fields joined = reader.addTo(own, found);
        unseen.observe(joined);
        if (validity.nullValues().isEmpty()) {
            return accepted(joined, joined, validity, time);
        }
        Fields checked = accepted(joined, reader.addTo(validity.blanked(own), found), validity, time);
        if (checked == null || input.nullValues().isEmpty() || NoReading.isAllOf(checked)) {
            return checked;
        }
        Fields added = reader.added(found);
        return NoReading.in(checked).without(field -> added.has(field.name(0))).putInto(checked);
    }

    private @Nullable Fields accepted(Fields record, Fields blanked, Validity validity, long time) {
        return filter.passes(blanked) ? validity.checked(withoutName(record), withoutName(blanked), time) : null;
    }

    private Fields withoutName(Fields record) {
        return spentName == null ? record : spentName.remove(record);
    }

    /** What counts as filtered is never rejected for its key or time. */
    private static void reject(@Nullable Fields accepted, int index, Rejected why, Parsed parsed) {
        if (accepted != null && counts(accepted)) {
            parsed.reject(why.rejection(), index, accepted);
        }
    }

    private static boolean counts(@Nullable Fields accepted) {
        return accepted != null && !NoReading.isAllOf(accepted);
    }
}
