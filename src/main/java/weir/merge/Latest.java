package weir.merge;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.value.Fields;
import weir.value.Moment;
import weir.value.Path;
import weir.value.Value;

/**
 * The latest value of every field, member by member. A place that held both objects and plain values keeps both and
 * shows the newer, so that the order in which readings are added never matters.
 */
public final class Latest {
    private static final Moment NEVER_READ = Moment.startOf(Long.MIN_VALUE);

    private Value value = Value.NULL;
    private Moment moment = NEVER_READ;
    private @Nullable TreeMap<String, Latest> members;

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
        if (other.members != null) {
            other.members.forEach((name, member) -> member(name).addAll(member));
        }
    }

    public Latest copy() {
        Latest copy = new Latest();
        copy.addAll(this);
        return copy;
    }

    private Latest member(String name) {
        if (members == null) {
            members = new TreeMap<>();
        }
        return members.computeIfAbsent(name, absent -> new Latest());
    }

    public boolean wasSeen(Path place) {
        Latest node = this;
        for (int depth = 0; depth < place.depth() && node != null; depth++) {
            node = node.members == null ? null : node.members.get(place.name(depth));
        }
        return node != null;
    }

    /** The values that were read at that time or later, by name. */
    public Fields since(long time) {
        return shown(Moment.startOf(time)) instanceof Fields fields ? fields : Fields.EMPTY;
    }

    private Value shown(Moment after) {
        boolean valid = moment.isAfter(after);
        if (members != null) {
            Fields.Builder newer = new Fields.Builder();
            for (Map.Entry<String, Latest> member : members.entrySet()) {
                Value shown = member.getValue().shown(valid ? moment : after);
                if (!shown.isNull()) {
                    newer.put(member.getKey(), shown);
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
        out.count(members == null ? 0 : members.size());
        if (members != null) {
            members.forEach((name, member) -> member.write(out.name(name)));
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
        for (int left = in.size(); left > 0; left--) {
            member(in.name()).fill(in, depth + 1);
        }
        return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Latest that
                && moment.equals(that.moment)
                && value.equals(that.value)
                && Objects.equals(members, that.members);
    }

    @Override
    public int hashCode() {
        return Objects.hash(moment, value, members);
    }
}
