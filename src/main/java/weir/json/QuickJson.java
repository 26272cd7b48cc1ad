package weir.json;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.value.Fields;
import weir.value.Value;

/** Builds what is selected of an ordinary message. */
final class QuickJson extends JsonScanner {
    private QuickJson() {}

    /** Null if it gives up. */
    static @Nullable Value parse(byte[] bytes, int offset, int length, Selection selection) {
        QuickJson json = new QuickJson();
        int first = json.start(bytes, offset, length) ? json.next() : -1;
        Value value = first == '{' ? json.object(selection, 0) : first == '[' ? json.array(selection, 0) : null;
        return json.next() == -1 ? value : null;
    }

    private @Nullable Value value(int first, Selection selection, int depth) {
        if (first != '{' && first != '[') {
            return scalar(first);
        }
        return depth >= MOST_DEPTH ? null : first == '{' ? object(selection, depth + 1) : array(selection, depth + 1);
    }

    private @Nullable Value object(Selection selection, int depth) {
        Fields.Builder fields = new Fields.Builder();
        for (Member member = selection.opening(); (member = nextMember(member, selection)) != null; ) {
            if (member == END) {
                return fields.build();
            }
            if (member.selection != null) {
                Value value = value(next(), member.selection, depth);
                if (value == null) {
                    return null;
                }
                fields.put(member.name, value);
            } else if (!skip(next(), depth)) {
                return null;
            }
        }
        return null;
    }

    private @Nullable Value array(Selection selection, int depth) {
        Selection each = selection.items();
        if (each == null) {
            return skip('[', depth - 1) ? new Value.Items(List.of()) : null;
        }
        List<Value> items = new ArrayList<>();
        int next = next();
        for (boolean more = next != ']'; more; next = more ? next() : next) {
            Value item = value(next, each, depth);
            if (item == null) {
                return null;
            }
            items.add(item);
            next = next();
            more = next == ',';
        }
        return next == ']' ? new Value.Items(items) : null;
    }
}
