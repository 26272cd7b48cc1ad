package weir.fold;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.lineage.Provenance;
import weir.value.Path;
import weir.value.Value;

/** The last value of each of some fields, and since when it has held. */
final class HeldValues {
    record Since(Value value, long time) {}

    private final Map<Path, Since> values = new HashMap<>(4);

    @Nullable
    Since get(Path field) {
        return values.get(field);
    }

    /** {@link Provenance#NO_READING} if it has no value. */
    long timeOf(Path field) {
        Since since = values.get(field);
        return since == null ? Provenance.NO_READING : since.time;
    }

    /** Returns what held before. */
    @Nullable
    Since put(Path field, Value value, long time) {
        return values.put(field, new Since(value, time));
    }

    void forEach(BiConsumer<Path, Since> action) {
        values.forEach(action);
    }

    void dropBefore(long time) {
        values.values().removeIf(since -> since.time < time);
    }

    /** Sorted, so that equal states have equal bytes. */
    void write(Encoder out) {
        out.count(values.size());
        List<Path> fields = new ArrayList<>(values.keySet());
        fields.sort(Comparator.comparing(Path::toString));
        for (Path field : fields) {
            Since since = Objects.requireNonNull(values.get(field));
            out.path(field).value(since.value).signed(since.time);
        }
    }

    void read(Decoder in) {
        in.repeat(() -> put(in.path(), in.value(), in.signed()));
    }
}
