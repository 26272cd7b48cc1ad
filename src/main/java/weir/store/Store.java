package weir.store;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;

/** Bytes under keys that sort as unsigned bytes. Ranges hold their start and not their end. */
public interface Store {
    record KeyValue(byte[] key, byte[] value) {}

    /** The least key that is greater. */
    static byte[] justAfter(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    byte @Nullable [] get(byte[] key);

    /** The value, ready to be read after its format's number. */
    default @Nullable Decoder open(byte[] key) {
        byte[] value = get(key);
        return value == null ? null : Decoder.versioned(value);
    }

    void put(byte[] key, byte[] value);

    void delete(byte[] key);

    default void deleteAll(byte[] from, byte[] to) {
        forEach(from, to, entry -> delete(entry.key()));
    }

    /** The first entries of the range, in order. */
    List<KeyValue> first(byte[] from, byte[] to, int limit);

    @Nullable
    KeyValue last(byte[] from, byte[] to);

    /** In order, a page at a time. The action may write. */
    default void forEach(byte[] from, byte[] to, Consumer<KeyValue> action) {
        int page = 500;
        for (byte[] next = from; ; ) {
            List<KeyValue> entries = first(next, to, page);
            entries.forEach(action);
            if (entries.size() < page) {
                return;
            }
            next = justAfter(entries.get(page - 1).key());
        }
    }
}
