package weir.json;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.value.ByteWords;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** The parts of a message that are worth building when it is parsed. An index selects in every item of its array. */
public final class Selection {
    public static final Selection ALL = of(List.of(Path.ROOT));

    private static final int RECENT_NAMES = 512;
    private static final int MOST_LEADS = 2 * RECENT_NAMES;
    private static final int LONGEST_LEAD = 200;

    private final Map<String, Selection> members = new HashMap<>();

    /** The paths' own String objects, so that names mostly compare by identity. */
    private final Map<String, String> names = new HashMap<>();

    private @Nullable Selection items;
    private boolean whole;

    /** Tells it from the others under its root. Those that paths end at come first, in the paths' order. */
    private int number = -1;

    /** The names that came last, by a hash of their bytes. Threads may overwrite each other's, which costs only time. */
    private @Nullable Member @Nullable [] recent;

    /** Stands before an object's first member. */
    private Member opening = new Member();

    private int leads;

    private Selection() {}

    public static Selection of(Collection<Path> paths) {
        Selection root = new Selection();
        int numbered = 0;
        for (Path path : paths) {
            Selection node = root;
            for (Path.Step step : path.steps()) {
                node = node.child(step);
            }
            node.whole = true;
            node.number = node.number < 0 ? numbered++ : node.number;
        }
        root.numberRest(numbered);
        // A message that is an array is a batch of messages.
        root.items = root;
        return root;
    }

    /** Returns the next free number. */
    private int numberRest(int first) {
        int next = first;
        number = number < 0 ? next++ : number;
        for (Selection member : members.values()) {
            next = member.numberRest(next);
        }
        return next;
    }

    int number() {
        return number;
    }

    private Selection child(Path.Step step) {
        if (step.name() != null) {
            names.putIfAbsent(step.name(), step.name());
            return members.computeIfAbsent(step.name(), name -> new Selection());
        }
        if (items == null) {
            items = new Selection();
        }
        return items;
    }

    /** What is selected within the member; null if it is not selected. */
    public @Nullable Selection member(String name) {
        return whole ? this : members.get(name);
    }

    /** The name as the paths have it. */
    public String spelling(String name) {
        return names.getOrDefault(name, name);
    }

    Member opening() {
        return opening;
    }

    /** Looks a name up by its bytes, without making text of them. */
    Member member(byte[] bytes, int from, int to) {
        @Nullable Member[] table = recent;
        if (table == null) {
            table = new Member[RECENT_NAMES];
            recent = table;
        }
        long head = ByteWords.head(bytes, from, to);
        long tail = ByteWords.tail(bytes, from, to);
        int slot = (int) ByteWords.mix(ByteWords.mix(0, head), tail) & RECENT_NAMES - 1;
        Member member = table[slot];
        if (member == null || !member.is(bytes, from, to)) {
            slot ^= member == null ? 0 : 1;
            member = table[slot];
        }
        if (member == null || !member.is(bytes, from, to)) {
            String name = new String(bytes, from, to - from, StandardCharsets.UTF_8);
            member = new Member(Arrays.copyOfRange(bytes, from, to), spelling(name), member(name));
            table[slot] = member;
        }
        return member;
    }

    /** Records the bytes between two members' values. If names keep changing, it starts afresh instead of growing. */
    void learn(Member before, byte[] bytes, int from, int to, Member next) {
        if (to - from <= LONGEST_LEAD && before.learn(bytes, from, to, next) && ++leads > MOST_LEADS) {
            leads = 0;
            recent = null;
            opening = new Member();
        }
    }

    /** What is selected within each item of an array; null if they are not selected. */
    public @Nullable Selection items() {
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
            return items == null ? new Value.Items(List.of()) : Value.Items.of(array.items(), items::prune);
        }
        return value;
    }
}
