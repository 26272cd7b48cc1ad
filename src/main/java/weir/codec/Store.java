package weir.codec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Bytes under keys that sort as unsigned bytes. Ranges hold their start and not their end. */
public interface Store {
    record Entry(byte[] key, byte[] value) {}

    byte @Nullable [] get(byte[] key);

    void put(byte[] key, byte[] value);

    void delete(byte[] key);

    /** The first entries of the range, in order. */
    List<Entry> first(byte[] from, byte[] to, int limit);

    @Nullable
    Entry last(byte[] from, byte[] to);
}
