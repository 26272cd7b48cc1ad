package weir.message;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.message.InputSettings.KeyField;
import weir.message.Rejection.Reason;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.Value;
import weir.value.Wording;

/** Finds a record's series. */
record KeyReader(List<KeyField> fields) {
    record Key(SeriesKey series, int unquoted) {
        /** The reading in this series. */
        Reading of(Reading keyless) {
            return new Reading(
                    series,
                    unquoted | keyless.unquoted(),
                    keyless.moment(),
                    keyless.span(),
                    keyless.fields(),
                    keyless.repeatsAfter(),
                    keyless.origin());
        }
    }

    Key read(Fields record) throws Rejected {
        return read(record, true);
    }

    /** @param needsFirst whether the first field must have a value, as it must for the key of any series */
    Key read(Fields record, boolean needsFirst) throws Rejected {
        Value[] values = new Value[fields.size()];
        int unquoted = 0;
        for (int at = 0; at < values.length; at++) {
            values[at] = valueOf(fields.get(at), record, needsFirst && at == 0);
            unquoted |= values[at] instanceof Value.Text ? 0 : 1 << at;
        }
        SeriesKey series = SeriesKey.of(values);
        if (series.bytes().length > SeriesKey.MAX_BYTES) {
            throw new Rejected(Reason.TOO_LARGE, "the key is longer than " + SeriesKey.MAX_BYTES + " bytes");
        }
        return new Key(series, unquoted);
    }

    private static Value valueOf(KeyField field, Fields record, boolean required) throws Rejected {
        Value found = field.path().in(record);
        boolean nested = found instanceof Fields || found instanceof Value.Items;
        if (nested || (found instanceof Num && found.number() == null)) {
            throw new Rejected(Reason.NO_KEY, field.path() + " must be text or a number to be a key");
        }
        Value value = picked(field, found);
        boolean absent = value.isNull()
                || (value instanceof Value.Text text && text.text().isEmpty());
        if (required && absent) {
            String detail = field.pattern() == null || found.isNull()
                    ? "the record has no " + field.path()
                    : "the pattern of " + field.name() + " does not match " + Wording.quote(found);
            throw new Rejected(Reason.NO_KEY, detail);
        }
        return value;
    }

    /** The part of the value at its path that is the key field. */
    static Value picked(KeyField field, Value found) {
        return picked(field.pattern(), found);
    }

    /** The pattern's first group, or else its whole match. Null if it does not match. */
    static Value picked(@Nullable Pattern pattern, Value found) {
        if (pattern == null || found.isNull()) {
            return found;
        }
        Matcher matcher = pattern.matcher(found.text());
        String group = matcher.find() ? matcher.group(Math.min(1, matcher.groupCount())) : null;
        return group == null ? Value.NULL : new Value.Text(group);
    }
}
