package weir.merge;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/**
 * The latest value of every field, member by member. A place that held both objects and plain values keeps both and
 * shows the newer, so that the order in which readings are added never matters.
 */
public final class Latest {
    private static final Latest[] NO_MEMBERS = {};
    private static final Moment NEVER_READ = Moment.startOf(Long.MIN_VALUE);

    /** A member that no row shows. Its moment is that of the key's last record. */
    private static final String LAST_RECORD = "\0record";

    private Value value = Value.NULL;
    private Moment moment = NEVER_READ;

    /** In order of their names. */
    private Latest[] members = NO_MEMBERS;

    private int size;

    /** Its name among its parent's members. */
    private final String name;

    public Latest() {
        this("");
    }

    private Latest(String name) {
        this.name = name;
    }

    /** Returns whether any part of the value was the newest at its place. */
    public boolean add(Value added, Moment at) {
        if (added instanceof Fields fields) {
            boolean newer = false;
            for (int n = 0; n < fields.size(); n++) {
                if (bringsValue(fields.value(n))) {
                    newer |= member(fields.name(n)).add(fields.value(n), at);
                }
            }
            return newer;
        }
        if (added.isNull() || !at.isAfter(moment)) {
            return false;
        }
        value = added;
        moment = at;
        return true;
    }

    /** Nulls and empty objects change nothing. */
    public static boolean bringsValue(Value value) {
        if (value instanceof Fields fields) {
            for (int at = 0; at < fields.size(); at++) {
                if (bringsValue(fields.value(at))) {
                    return true;
                }
            }
            return false;
        }
        return !value.isNull();
    }

    public void addAll(Latest other) {
        add(other.value, other.moment);
        for (int at = 0; at < other.size; at++) {
            member(other.members[at].name).addAll(other.members[at]);
        }
    }

    public Latest copy() {
        Latest copy = new Latest();
        copy.addAll(this);
        return copy;
    }

    Latest at(Path place) {
        Latest node = this;
        for (int depth = 0; depth < place.depth(); depth++) {
            node = node.member(place.name(depth));
        }
        return node;
    }

    private Latest member(String wanted) {
        int at = search(wanted);
        if (at < 0) {
            at = ~at;
            members = size < members.length ? members : Arrays.copyOf(members, 2 * size + 4);
            System.arraycopy(members, at, members, at + 1, size++ - at);
            members[at] = new Latest(wanted);
        }
        return members[at];
    }

    /** The member's place or, if there is none, the complement of the place that it would take. */
    private int search(String wanted) {
        int low = 0;
        for (int high = size - 1; low <= high; ) {
            int at = low + high >>> 1;
            int order = wanted.compareTo(members[at].name);
            if (order == 0) {
                return at;
            }
            low = order > 0 ? at + 1 : low;
            high = order < 0 ? at - 1 : high;
        }
        return ~low;
    }

    public boolean wasSeen(Path place) {
        return find(place) != null;
    }

    private @Nullable Latest find(Path place) {
        Latest node = this;
        for (int depth = 0; depth < place.depth() && node != null; depth++) {
            int at = node.search(place.name(depth));
            node = at < 0 ? null : node.members[at];
        }
        return node;
    }

    /** Notes that the key has had a record, whatever that brought. */
    void noteRecord(long time) {
        member(LAST_RECORD).add(Value.Bool.TRUE, Moment.startOf(time));
    }

    /** Long ago, if none was noted. */
    long lastRecord() {
        int at = search(LAST_RECORD);
        return at < 0 ? -Times.NEVER : members[at].moment.time();
    }

    /** When the oldest value at or within the place was read; never, if there is none. */
    long oldestAt(Path place) {
        Latest node = find(place);
        return node == null ? Times.NEVER : node.oldest();
    }

    private long oldest() {
        return size == 0 && !value.isNull()
                ? moment.time()
                : Arrays.stream(members, 0, size)
                        .mapToLong(Latest::oldest)
                        .min()
                        .orElse(Times.NEVER);
    }

    /**
     * The values, by name, that were read no earlier than the time which their place asks for.
     *
     * @param depth places below it ask for the same as their parent
     */
    Fields since(ToLongFunction<Path> earliest, int depth) {
        return shown(NEVER_READ, Path.ROOT, earliest, depth) instanceof Fields fields ? fields : Fields.EMPTY;
    }

    /** @param replaced when a plain value last took the place of an object around it */
    private Value shown(Moment replaced, Path place, ToLongFunction<Path> earliest, int depth) {
        boolean stands = moment.isAfter(replaced);
        if (size > 0) {
            Fields.Builder newer = new Fields.Builder(size);
            for (int at = 0; at < size; at++) {
                Latest member = members[at];
                Path inner = place.depth() < depth ? place.then(member.name) : place;
                Value shown = member.shown(stands ? moment : replaced, inner, earliest, depth);
                if (!shown.isNull() && !member.name.equals(LAST_RECORD)) {
                    newer.put(member.name, shown);
                }
            }
            Fields fields = newer.build();
            if (fields.size() > 0) {
                return fields;
            }
        }
        return stands && moment.time() >= earliest.applyAsLong(place) ? value : Value.NULL;
    }

    public void write(Encoder out) {
        out.value(value);
        if (!value.isNull()) {
            out.moment(moment);
        }
        out.count(size);
        for (int at = 0; at < size; at++) {
            members[at].write(out.name(members[at].name));
        }
    }

    public static Latest read(Decoder in) {
        return new Latest().fill(in, 0);
    }

    private Latest fill(Decoder in, int depth) {
        if (depth > Decoder.MAX_DEPTH) {
            throw new UnreadableState("merged values are nested too deeply");
        }
        value = in.value();
        moment = value.isNull() ? NEVER_READ : in.moment();
        in.repeat(() -> member(in.name()).fill(in, depth + 1));
        return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Latest that
                && moment.equals(that.moment)
                && value.equals(that.value)
                && name.equals(that.name)
                && Arrays.equals(members, 0, size, that.members, 0, that.size);
    }

    @Override
    public int hashCode() {
        return Objects.hash(moment, value, name, size);
    }
}
