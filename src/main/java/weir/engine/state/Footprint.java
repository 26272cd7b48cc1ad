package weir.engine.state;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.Rejection;
import weir.message.Rejection.Reason;

/** How many fields a key has brought and how large they make its row, to refuse the reading that would be too much. */
public final class Footprint {
    static final int MAX_FIELDS = 10_000;

    /** Bytes by the digest of each field's place. */
    private final Map<Long, Integer> sizes = new HashMap<>();

    private long total;

    /** Takes the fields on, or says why not. */
    public @Nullable Rejection admit(Map<Long, Integer> fields, int room) {
        int count = sizes.size();
        long bytes = total;
        for (Map.Entry<Long, Integer> field : fields.entrySet()) {
            Integer before = sizes.get(field.getKey());
            count += before == null ? 1 : 0;
            bytes += field.getValue() - (before == null ? 0 : before);
        }
        if (count > MAX_FIELDS) {
            return new Rejection(Reason.TOO_LARGE, "it would take its key past " + MAX_FIELDS + " fields");
        }
        if (bytes > room) {
            return tooLarge(room);
        }
        sizes.putAll(fields);
        total = bytes;
        return null;
    }

    public static Rejection tooLarge(int room) {
        return new Rejection(
                Reason.TOO_LARGE, "it would take its row past the " + room + " bytes that a message has for it");
    }

    public static void write(@Nullable Footprint footprint, Encoder out) {
        out.count(footprint == null ? 0 : footprint.sizes.size());
        if (footprint != null) {
            footprint.sizes.forEach((field, size) -> out.fixed(field).count(size));
        }
    }

    public static @Nullable Footprint read(Decoder in) {
        int count = in.size();
        if (count == 0) {
            return null;
        }
        Footprint footprint = new Footprint();
        for (int left = count; left > 0; left--) {
            long field = in.fixed();
            int size = in.integer();
            footprint.sizes.put(field, size);
            footprint.total += size;
        }
        return footprint;
    }
}
