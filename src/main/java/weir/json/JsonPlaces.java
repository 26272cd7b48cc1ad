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
        int at = start(message, from, to - from);
        return byteAt(at) == '{' && endsAt(object(at, selection, 0));
    }

    @Override
    int member(int at, Member member, Selection within, int depth) {
        int place = within.number();
        if ((found & 1L << place) != 0) {
            return GIVE_UP;
        }
        found |= 1L << place;
        if (place < keys) {
            return key(at, place);
        }
        if (place >= values.length) {
            return byteAt(at) == '{' && depth < MOST_DEPTH ? object(at, within, depth + 1) : GIVE_UP;
        }
        int after = scalar(at);
        values[place] = value;
        return after;
    }

    /** Of numbers it takes only those whose digits are their text: 1.50 has the text 1.5, and -0 has 0. */
    private int key(int at, int place) {
        if (byteAt(at) == '"') {
            int after = plainText(at);
            starts[place] = at + 1;
            ends[place] = after - 1;
            return after;
        }
        unquoted |= 1 << place;
        starts[place] = at;
        ends[place] = scalar(at);
        return byteAt(at) != '-' && value instanceof Num.Whole ? ends[place] : GIVE_UP;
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
