package weir.store;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a store whose keys start with one byte, so that two engines can share it. */
public record PrefixedStore(Store whole, byte prefix) implements Store {
    @Override
    public byte @Nullable [] get(byte[] key) {
        return whole.get(outer(key));
    }

    @Override
    public void put(byte[] key, byte[] value) {
        whole.put(outer(key), value);
    }

    @Override
    public void delete(byte[] key) {
        whole.delete(outer(key));
    }

    @Override
    public List<Entry> first(byte[] from, byte[] to, int limit) {
        return whole.first(outer(from), outer(to), limit).stream()
                .map(PrefixedStore::inner)
                .toList();
    }

    @Override
    public @Nullable Entry last(byte[] from, byte[] to) {
        Entry last = whole.last(outer(from), outer(to));
        return last == null ? null : inner(last);
    }

    private byte[] outer(byte[] key) {
        byte[] outer = new byte[key.length + 1];
        outer[0] = prefix;
        System.arraycopy(key, 0, outer, 1, key.length);
        return outer;
    }

    private static Entry inner(Entry entry) {
        return new Entry(Arrays.copyOfRange(entry.key(), 1, entry.key().length), entry.value());
    }
}
