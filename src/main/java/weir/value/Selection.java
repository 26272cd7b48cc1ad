package weir.value;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The parts of a message that are worth building when it is parsed. An index selects in every item of its array. */
public final class Selection {
    public static final Selection ALL = of(List.of(Path.ROOT));

    private static final int RECENT_NAMES = 512;

    private final Map<String, Selection> members = new HashMap<>();

    /** As the config's paths have them. */
    private final Map<String, String> names = new HashMap<>();

    private @Nullable Selection items;
    private boolean whole;

    /** The names that came last, by a hash of their bytes. Threads may overwrite each other's, which costs only time. */
    private @Nullable Member @Nullable [] recent;

    /** Stands before an object's first member. */
    private final Member opening = new Member(new byte[0], 0, 0, "", null);

    /** A name that was met. Threads may overwrite each other's guess at the next, which costs only time. */
    static final class Member {
        private static final int MISSES_TO_LEARN = 512;

        final String name;

        /** Null if it is not selected. */
        final @Nullable Selection selection;

        final int length;
        private final long head;
        private final long tail;
        private final byte[] utf8;
        private @Nullable Member next;

        private Member(byte[] bytes, int from, int to, String name, @Nullable Selection selection) {
            this.name = name;
            this.selection = selection;
            length = to - from;
            head = Words.head(bytes, from, to);
            tail = Words.tail(bytes, from, to);
            utf8 = Arrays.copyOfRange(bytes, from, to);
        }

        private boolean isAt(byte[] bytes, int from) {
            int to = from + length;
            return head == Words.head(bytes, from, to)
                    && tail == Words.tail(bytes, from, to)
                    && (length <= 2 * Long.BYTES || Arrays.equals(utf8, 0, length, bytes, from, to));
        }

        /** The name that usually follows this one, if it stands there with its closing quote. */
        @Nullable
        Member usualNext(byte[] bytes, int from, int end) {
            Member usual = next;
            return usual != null
                            && usual.length < end - from
                            && bytes[from + usual.length] == '"'
                            && usual.isAt(bytes, from)
                    ? usual
                    : null;
        }

        /** It seldom changes its guess, since cores that write to one place slow each other down. */
        void wasFollowedBy(Member other) {
            if (next == null || ThreadLocalRandom.current().nextInt(MISSES_TO_LEARN) == 0) {
                next = other;
            }
        }
    }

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
            names.putIfAbsent(step.name(), step.name());
            return members.computeIfAbsent(step.name(), name -> new Selection());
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
        long head = Words.head(bytes, from, to);
        long tail = Words.tail(bytes, from, to);
        int slot = (int) Words.mix(Words.mix(0, head), tail) & RECENT_NAMES - 1;
        Member member = table[slot];
        if (member == null || member.length != to - from || !member.isAt(bytes, from)) {
            slot ^= member == null ? 0 : 1;
            member = table[slot];
        }
        if (member == null || member.length != to - from || !member.isAt(bytes, from)) {
            String name = new String(bytes, from, to - from, StandardCharsets.UTF_8);
            member = new Member(bytes, from, to, names.getOrDefault(name, name), member(name));
            Member replaced = table[slot];
            if (replaced != null) {
                // Or a chain of guesses could keep any number of names alive.
                replaced.next = null;
            }
            table[slot] = member;
        }
        return member;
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
