package weir.json;

import java.util.List;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/**
 * Finds the values at some places of an ordinary message, and builds no objects around them. It holds those of one message
 * at a time, and is not thread-safe.
 */
public final class JsonPlaces extends JsonScanner {
    private final Selection selection;
    private final int keys;
    private final Value[] values;
    private final int[] starts;
    private final int[] ends;

    /** A bit for each place, and for each object on the way to one. */
    private long found;

    private int unquoted;

    /**
     * @param selection of places that it {@link #canRead}
     * @param keys the first so many places hold text or an integer, which is left in the message's bytes
     */
    public JsonPlaces(Selection selection, int places, int keys) {
        this.selection = selection;
        this.keys = keys;
        values = new Value[places];
        starts = new int[keys];
        ends = new int[keys];
    }

    /** They must be few, lie apart and be reached by names alone. */
    public static boolean canRead(List<Path> places) {
        return places.stream().flatMap(Path::prefixes).distinct().count() < Long.SIZE
                && places.stream().flatMap(place -> place.steps().stream()).allMatch(step -> step.name() != null)
                && places.stream()
                        .allMatch(place -> place.depth() > 0
                                && places.stream().filter(place::overlaps).count() == 1);
    }

    /** Returns false if it gives up, as it also does if a place comes twice, or holds an object or an array. */
    public boolean read(byte[] message, int from, int to) {
        found = 0;
        unquoted = 0;
        return start(message, from, to - from) && next() == '{' && object(selection, 0) && next() == -1;
    }

    private boolean object(Selection parent, int depth) {
        for (Member member = parent.opening(); (member = nextMember(member, parent)) != null; ) {
            if (member == END) {
                return true;
            }
            if (!(member.selection == null ? skip(next(), depth) : selected(member.selection, depth))) {
                return false;
            }
        }
        return false;
    }

    private boolean selected(Selection member, int depth) {
        int place = member.number();
        if ((found & 1L << place) != 0) {
            return false;
        }
        found |= 1L << place;
        int first = next();
        if (place < keys) {
            return key(place, first);
        }
        if (place >= values.length) {
            return first == '{' && depth < MOST_DEPTH && object(member, depth + 1);
        }
        Value value = scalar(first);
        values[place] = value == null ? Value.NULL : value;
        return value != null;
    }

    /** Only the digits of a whole number are always its text, too: 1.50 has the text 1.5, and -0 has 0. */
    private boolean key(int place, int first) {
        boolean quoted = first == '"';
        starts[place] = quoted ? position() : position() - 1;
        boolean usable = quoted ? skipPlainText() : first != '-' && scalar(first) instanceof Num.Whole;
        ends[place] = quoted ? position() - 1 : position();
        unquoted |= quoted ? 0 : 1 << place;
        return usable;
    }

    /** A bit for each place that the message has, even if it holds a null. */
    public long found() {
        return found & (1L << values.length) - 1;
    }

    /** Of a place that is {@link #found}, and no key. */
    public Value value(int place) {
        return values[place];
    }

    /** Where the UTF-8 of a key begins in the message. */
    public int start(int key) {
        return starts[key];
    }

    public int end(int key) {
        return ends[key];
    }

    /** A bit for each key that is a number. */
    public int unquoted() {
        return unquoted;
    }
}
