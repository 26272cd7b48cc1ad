package weir.row;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.Num;
import weir.value.Value;

/** Cuts a row's figures down to what one Kafka message can hold. Small figures stay whole; lists lose their ends. */
public final class RowFitter {
    /** Kafka's default for {@code max.message.bytes}. Runs over files keep to it, to give the service's rows. */
    public static final int DEFAULT_MESSAGE_BYTES = 1_048_588;

    private static final int LONGEST_NUMBER = 24;

    private RowFitter() {}

    public static boolean fits(Fields figures, int room) {
        return bound(figures) <= room || size(figures) <= room;
    }

    public static Fields fit(Fields figures, int room) {
        if (fits(figures, room)) {
            return figures;
        }
        Value cut = cut(figures, room - Row.TRUNCATED.length() - 8);
        return (cut instanceof Fields fields ? fields : Fields.EMPTY).with(Row.TRUNCATED, Value.Bool.TRUE);
    }

    /** The bytes of its JSON. */
    public static int size(Value value) {
        return JsonText.bytes(value).length;
    }

    /** No less than its size, and quick to work out. */
    private static long bound(Value value) {
        long bound = 2;
        if (value instanceof Value.Text text) {
            bound += 6L * text.text().length();
        } else if (value instanceof Fields fields) {
            for (int at = 0; at < fields.size(); at++) {
                bound += 6L * fields.name(at).length() + 4 + bound(fields.value(at));
            }
        } else if (value instanceof Value.Items array) {
            for (Value item : array.items()) {
                bound += 1 + bound(item);
            }
        } else {
            bound = value instanceof Num.Big big ? big.value().bitLength() : LONGEST_NUMBER;
        }
        return bound;
    }

    private static Value cut(Value value, int room) {
        if (size(value) <= room) {
            return value;
        }
        if (value instanceof Value.Items array) {
            int count = 0;
            for (int used = 1; (used += size(array.items().get(count)) + 1) <= room; ) {
                count++;
            }
            return new Value.Items(List.copyOf(array.items().subList(0, count)));
        }
        return value instanceof Fields fields ? share(fields, room) : Value.NULL;
    }

    /** Members are cut in order from the smallest up, and each may have an equal share of what is left. */
    private static Value share(Fields fields, int room) {
        int left = room - 1;
        int[] sizes = new int[fields.size()];
        List<Integer> order = new ArrayList<>();
        for (int at = 0; at < fields.size(); at++) {
            left -= size(new Value.Text(fields.name(at))) + 2;
            sizes[at] = size(fields.value(at));
            order.add(at);
        }
        if (left < size(Value.NULL) * fields.size()) {
            return Value.NULL;
        }
        order.sort(Comparator.comparingInt(at -> sizes[at]));
        Fields.Builder shared = new Fields.Builder().putAll(fields);
        for (int rank = 0; rank < order.size(); rank++) {
            Value kept = cut(fields.value(order.get(rank)), left / (order.size() - rank));
            shared.put(fields.name(order.get(rank)), kept);
            left -= size(kept);
        }
        return shared.build();
    }
}
