package weir.value;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a message that are worth building when it is parsed. An index selects in every item of its array. */
public final class Selection {
    public static final Selection ALL = of(List.of(Path.ROOT));

    private final Map<String, Selection> members = new HashMap<>();
    private @Nullable Selection items;
    private boolean whole;

    private Selection() {}

    public static Selection of(Collection<Path> paths) {
        Selection root = new Selection();
        for (Path path : paths) {
            Selection node = root;
            for (Path.Step step : path.steps()) {
                node = node.child(step);
            }
            node.whole = true;
        }
        // A message that is an array is a batch of messages.
        root.items = root;
        return root;
    }

    private Selection child(Path.Step step) {
        if (step.name() != null) {
            // Interned like the parser's names, so that they are equal at a glance.
            return members.computeIfAbsent(step.name().intern(), name -> new Selection());
        }
        if (items == null) {
            items = new Selection();
        }
        return items;
    }

    @Nullable
    Selection member(String name) {
        return whole ? this : members.get(name);
    }

    @Nullable
    Selection items() {
        return whole ? this : items;
    }

    /** What parsing the value's JSON with this selection would give. */
    public Value prune(Value value) {
        if (whole) {
            return value;
        }
        if (value instanceof Fields fields) {
            Fields.Builder kept = new Fields.Builder();
            for (int at = 0; at < fields.size(); at++) {
                Selection member = members.get(fields.name(at));
                if (member != null) {
                    kept.put(fields.name(at), member.prune(fields.value(at)));
                }
            }
            return kept.build();
        }
        if (value instanceof Value.Items array) {
            Selection each = items;
            return new Value.Items(
                    each == null
                            ? List.of()
                            : array.items().stream().map(each::prune).toList());
        }
        return value;
    }
}
