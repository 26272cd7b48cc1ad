package weir.codec;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names that one stored value has used so far, each with its number from 1. */
final class Names {
    /** Up to this many, a search is faster than a hash table. */
    private static final int SEARCHED = 8;

    private final String[] first = new String[SEARCHED];
    private @Nullable Map<String, Integer> later;
    private int size;

    void clear() {
        size = 0;
        later = null;
    }

    /** 0 for a new one, which has the next number from then on. */
    int numberOf(String name) {
        int searched = Math.min(size, SEARCHED);
        for (int at = 0; at < searched; at++) {
            if (first[at].hashCode() == name.hashCode() && first[at].equals(name)) {
                return at + 1;
            }
        }
        if (size < SEARCHED) {
            first[size++] = name;
            return 0;
        }
        later = later == null ? new HashMap<>() : later;
        Integer known = later.putIfAbsent(name, size + 1);
        size += known == null ? 1 : 0;
        return known == null ? 0 : known;
    }
}
