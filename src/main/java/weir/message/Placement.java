package weir.message;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.time.Interval;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.Value;

/**
 * How a reading came by a key that was looked up.
 *
 * @param subject the values that it was looked up by, such as its meter
 * @param valid the times at which the tables give that subject the same key
 * @param unmatched why the tables give it no key, if they do not
 */
public record Placement(
        SeriesKey subject, Interval valid, @Nullable String unmatched) {
    /** A reading keeps it in this hidden field on its way through the repartition topic. */
    public static final String FIELD = "\0placement";

    public Reading putInto(Reading reading) {
        List<Value> parts = List.of(
                new Value.Items(subject.texts()),
                Num.of(valid.start()),
                Num.of(valid.end()),
                unmatched == null ? Value.NULL : new Value.Text(unmatched));
        return reading.with(reading.fields().with(FIELD, new Value.Items(parts)));
    }

    public static @Nullable Placement in(Reading reading) {
        if (!(reading.fields().get(FIELD) instanceof Value.Items stored)) {
            return null;
        }
        List<Value> parts = stored.items();
        return new Placement(
                SeriesKey.of(((Value.Items) parts.get(0)).items().toArray(Value[]::new)),
                new Interval(((Num.Whole) parts.get(1)).value(), ((Num.Whole) parts.get(2)).value()),
                parts.get(3).isNull() ? null : parts.get(3).text());
    }
}
