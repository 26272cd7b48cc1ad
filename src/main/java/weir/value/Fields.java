package weir.value;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A JSON object. It keeps the order of its members, which plays no part in equality. */
public final class Fields extends Value {
    public static final Fields EMPTY = new Builder().build();

    /** Up to this many members, a search is faster than a hash table. */
    private static final int SEARCHED = 16;

    private final String[] names;
    private final Value[] values;
    private final int size;
    private final @Nullable Map<String, Integer> index;

    private Fields(Builder built) {
        names = built.names;
        values = built.values;
        size = built.size;
        index = built.index;
    }

    private Fields(Fields like, Value[] values) {
        names = like.names;
        this.values = values;
        size = like.size;
        index = like.index;
    }

    /** Whether the other has these names, in this order. */
    public boolean hasNamesOf(Fields other) {
        return Arrays.equals(names, 0, size, other.names, 0, other.size);
    }

    /** Whether it starts with all of the other's members, compared by identity. */
    @SuppressWarnings("ReferenceEquality")
    public boolean startsWith(Fields other) {
        boolean same = size >= other.size;
        for (int at = 0; same && at < other.size; at++) {
            same = names[at] == other.names[at] && values[at] == other.values[at];
        }
        return same;
    }

    /** The same names with other values, which must not change afterwards. */
    public Fields withValues(Value[] others) {
        return new Fields(this, others);
    }

    public int size() {
        return size;
    }

    public String name(int at) {
        return names[at];
    }

    public Value value(int at) {
        return values[at];
    }

    public Value get(String name) {
        int at = placeOf(name);
        return at < 0 ? NULL : values[at];
    }

    /** In their order. */
    public void forEach(BiConsumer<String, Value> action) {
        for (int at = 0; at < size; at++) {
            action.accept(names[at], values[at]);
        }
    }

    /** -1 if it has no such member. */
    public int placeOf(String name) {
        return find(names, size, index, name);
    }

    /** Whether the member is there, even as a null. */
    public boolean has(String name) {
        return placeOf(name) >= 0;
    }

    @Override
    public long weight() {
        long weight = 96;
        for (int at = 0; at < size; at++) {
            weight += 16 + names[at].length() + values[at].weight();
        }
        return weight;
    }

    public Fields with(String name, Value value) {
        if (size >= SEARCHED) {
            return new Builder(size + 1).putAll(this).put(name, value).build();
        }
        int at = placeOf(name);
        Builder more = new Builder(size + 1);
        for (int old = 0; old < size; old++) {
            more.names[old] = names[old];
            more.values[old] = values[old];
        }
        more.size = at < 0 ? size + 1 : size;
        more.names[at < 0 ? size : at] = name;
        more.values[at < 0 ? size : at] = value;
        return more.build();
    }

    public Fields without(String name) {
        if (!has(name)) {
            return this;
        }
        Builder rest = new Builder(size - 1);
        for (int at = 0; at < size; at++) {
            if (!names[at].equals(name)) {
                rest.put(names[at], values[at]);
            }
        }
        return rest.build();
    }

    private static int find(String[] names, int size, @Nullable Map<String, Integer> index, String name) {
        if (index != null) {
            return index.getOrDefault(name, -1);
        }
        int hash = name.hashCode();
        for (int at = 0; at < size; at++) {
            if (names[at].hashCode() == hash && names[at].equals(name)) {
                return at;
            }
        }
        return -1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Fields that) || size != that.size) {
            return false;
        }
        for (int at = 0; at < size; at++) {
            if (!that.has(names[at]) || !values[at].equals(that.get(names[at]))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (int at = 0; at < size; at++) {
            hash += names[at].hashCode() ^ values[at].hashCode();
        }
        return hash;
    }

    /** Builds one object and cannot be reused. A repeated name keeps its place and takes the later value. */
    public static final class Builder {
        private String[] names;
        private Value[] values;
        private int size;
        private @Nullable Map<String, Integer> index;

        public Builder() {
            this(4);
        }

        /** @param expected about how many members it will get */
        public Builder(int expected) {
            names = new String[expected];
            values = new Value[expected];
        }

        public Builder put(String name, Value value) {
            int at = placeOf(name);
            if (at < 0) {
                at = append(name);
            }
            values[at] = value;
            return this;
        }

        public Builder putIfAbsent(String name, Value value) {
            if (placeOf(name) < 0) {
                int at = append(name);
                values[at] = value;
            }
            return this;
        }

        public Builder putAll(Fields fields) {
            for (int at = 0; at < fields.size; at++) {
                put(fields.names[at], fields.values[at]);
            }
            return this;
        }

        public Value get(String name) {
            int at = placeOf(name);
            return at < 0 ? NULL : values[at];
        }

        private int placeOf(String name) {
            return find(names, size, index, name);
        }

        private int append(String name) {
            if (size == names.length) {
                names = Arrays.copyOf(names, 4 * size + 4);
                values = Arrays.copyOf(values, 4 * size + 4);
            }
            if (size == SEARCHED) {
                index = new HashMap<>();
                for (int at = 0; at < size; at++) {
                    index.put(names[at], at);
                }
            }
            if (index != null) {
                index.put(name, size);
            }
            names[size] = name;
            return size++;
        }

        public Fields build() {
            return new Fields(this);
        }
    }
}
