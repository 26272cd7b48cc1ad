package weir.message;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.filter.Ordering;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/**
 * Tells readings from what only looks like one, as {@code null_values} and {@code invalid_when} say.
 *
 * @param needsTime whether {@code invalid} looks at the record's time
 * @param held the places in a record whose values are held over time, and so must learn when there is no reading
 */
public record Validity(List<Value> nullValues, Check invalid, boolean needsTime, List<Path> held) {
    /** A condition on a record. */
    public interface Check {
        boolean holdsFor(Fields record, long time);
    }

    /** Stands in for a cell that its file's reader has rejected, so that the field which it becomes has no reading. */
    static final Value BAD_CELL = new Value.Text("\0bad cell");

    Validity withBadCells() {
        return new Validity(
                Stream.concat(nullValues.stream(), Stream.of(BAD_CELL)).toList(), invalid, needsTime, held);
    }

    /** The record with nulls for its {@code null_values}. */
    Fields blanked(Fields record) {
        return nullValues.isEmpty() ? record : (Fields) blank(record);
    }

    /**
     * What later stages get of a record. Null if that is nothing.
     *
     * @param blanked what {@link #blanked} has made of it
     */
    @Nullable
    Fields checked(Fields record, Fields blanked, long time) {
        if (invalid.holdsFor(record, time)) {
            NoReading all = NoReading.find(record, held, value -> true);
            return all.isEmpty() ? null : all.alone();
        }
        return held.isEmpty() || nullValues.isEmpty()
                ? blanked
                : NoReading.find(record, held, this::isNullValue).putInto(blanked);
    }

    private Value blank(Value value) {
        if (value instanceof Fields fields) {
            Fields.Builder members = new Fields.Builder();
            for (int at = 0; at < fields.size(); at++) {
                members.put(fields.name(at), blank(fields.value(at)));
            }
            return members.build();
        }
        if (value instanceof Value.Items array) {
            return Value.Items.of(array.items(), this::blank);
        }
        return isNullValue(value) ? Value.NULL : value;
    }

    boolean isNullValue(Value value) {
        for (int at = 0; at < nullValues.size(); at++) {
            Value sentinel = nullValues.get(at);
            // A boolean is a number in arithmetic, but a sentinel of 0 does not mean "false".
            if ((value instanceof Value.Bool) == (sentinel instanceof Value.Bool)
                    && Ordering.matches(value, sentinel)) {
                return true;
            }
        }
        return false;
    }
}
