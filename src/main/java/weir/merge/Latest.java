package weir.merge;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.time.Moment;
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
        Latest node = this;
        for (int depth = 0; depth < place.depth() && node != null; depth++) {
            int at = node.search(place.name(depth));
            node = at < 0 ? null : node.members[at];
        }
        return node != null;
    }

    /** The values that were read at that time or later, by name. */
    public Fields since(long time) {
        return shown(Moment.startOf(time)) instanceof Fields fields ? fields : Fields.EMPTY;
    }

    private Value shown(Moment after) {
        boolean valid = moment.isAfter(after);
        if (size > 0) {
            Fields.Builder newer = new Fields.Builder(size);
            for (int at = 0; at < size; at++) {
                Value shown = members[at].shown(valid ? moment : after);
                if (!shown.isNull()) {
                    newer.put(members[at].name, shown);
                }
            }
            Fields fields = newer.build();
            if (fields.size() > 0) {
                return fields;
            }
        }
        return valid ? value : Value.NULL;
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
