package weir.json;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.value.Fields;
import weir.value.Value;

/** Builds what is selected of an ordinary message. */
final class QuickJson extends JsonScanner {
    /** Those of the innermost object that is being read. */
    private Fields.Builder members = new Fields.Builder();

    private QuickJson() {}

    /** Null if it gives up. */
    static @Nullable Value parse(byte[] bytes, int offset, int length, Selection selection) {
        QuickJson json = new QuickJson();
        int at = json.start(bytes, offset, length);
        if (json.byteAt(at) == '{') {
            return json.endsAt(json.object(at, selection, 0)) ? json.members.build() : null;
        }
        return json.byteAt(at) == '[' && json.endsAt(json.array(at, selection, 0)) ? json.value : null;
    }

    @Override
    int member(int at, Member member, Selection selection, int depth) {
        int after = value(at, selection, depth);
        members.put(member.name, value);
        return after;
    }

    private int value(int at, Selection selection, int depth) {
        int first = byteAt(at);
        if (first != '{' && first != '[') {
            return scalar(at);
        }
        if (depth >= MOST_DEPTH) {
            return GIVE_UP;
        }
        return first == '{' ? innerObject(at, selection, depth + 1) : array(at, selection, depth + 1);
    }

    private int innerObject(int at, Selection selection, int depth) {
        Fields.Builder outer = members;
        members = new Fields.Builder();
        int after = object(at, selection, depth);
        value = members.build();
        members = outer;
        return after;
    }

    private int array(int from, Selection selection, int depth) {
        Selection each = selection.items();
        if (each == null) {
            value = new Value.Items(List.of());
            return skip(from, depth - 1);
        }
        List<Value> items = new ArrayList<>();
        int at = afterSpace(from + 1);
        for (boolean more = byteAt(at) != ']'; more && at != GIVE_UP; ) {
            at = afterSpace(value(at, each, depth));
            items.add(value);
            more = byteAt(at) != ']';
            at = more ? afterComma(at) : at;
        }
        value = new Value.Items(items);
        return at == GIVE_UP ? at : at + 1;
    }
}
