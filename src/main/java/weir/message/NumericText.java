package weir.message;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.value.DecimalMark;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/**
 * Turns the text that only {@code decimal_mark} can read, such as "9,5", into numbers.
 *
 * @param keyAndTime these places stay as they are
 * @param nullValues so do these, or they would no longer match
 */
record NumericText(@Nullable DecimalMark mark, List<Path> keyAndTime, List<Value> nullValues) {
    Fields asNumbers(Fields record) {
        if (mark == null) {
            return record;
        }
        Fields fields = (Fields) read(record, mark);
        for (Path place : keyAndTime) {
            Value written = place.in(record);
            fields = written.equals(place.in(fields)) ? fields : place.put(fields, written);
        }
        return fields;
    }

    private Value read(Value value, DecimalMark given) {
        if (value instanceof Fields fields) {
            Value[] members = new Value[fields.size()];
            for (int at = 0; at < members.length; at++) {
                members[at] = read(fields.value(at), given);
            }
            return fields.withValues(members);
        }
        if (value instanceof Value.Items array) {
            return Value.Items.of(array.items(), item -> read(item, given));
        }
        Num number = value instanceof Value.Text && !nullValues.contains(value) ? given.parse(value.text()) : null;
        return number == null || number.equals(value.number()) ? value : number;
    }
}
