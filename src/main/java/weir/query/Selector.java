package weir.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import weir.message.InputSettings;
import weir.store.Store;
import weir.value.Fields;
import weir.value.SeriesKey;
import weir.value.Value;

/**
 * Chooses series by the text of their key fields. Where the leading fields are given, it seeks and does not scan.
 *
 * @param wanted by the index of a key field, the texts that it may have
 * @param prefix what the first key field starts with
 * @param search texts in lower case, each of which some key field must contain; only {@link #isFound} applies them
 */
public record Selector(Schema schema, Map<Integer, Set<String>> wanted, String prefix, List<String> search) {
    private static final int MOST_SEEKS = 20_000;
    private static final int SERIES_AT_ONCE = 64;

    /** Series in order of their bytes, each with a stored value. */
    public interface Index {
        List<Store.KeyValue> first(byte[] from, byte[] to, int limit);
    }

    public Selector(Schema schema, Map<Integer, Set<String>> wanted, String prefix) {
        this(schema, wanted, prefix, List.of());
    }

    /** The series of the pipeline below whose rows may go into these. */
    public Selector below(Schema lower) {
        Map<Integer, Set<String>> inherited = new HashMap<>();
        List<InputSettings.KeyField> key = schema.pipeline().input().key();
        wanted.forEach((field, texts) -> {
            if (field < key.size()
                    && key.get(field).pattern() == null
                    && key.get(field).path().depth() == 1) {
                inherited.put(lower.keyNames().indexOf(key.get(field).path().name(0)), texts);
            }
        });
        inherited.remove(-1);
        return new Selector(lower, inherited, "");
    }

    /** Null unless every key field is given. */
    public @Nullable SortedSet<SeriesKey> exactly() {
        return seekable() == schema.keyNames().size() ? starts() : null;
    }

    /** How many leading fields are given, in few enough combinations. */
    private int seekable() {
        long seeks = 1;
        int fields = 0;
        for (Set<String> texts = wanted.get(0);
                texts != null && seeks * texts.size() <= MOST_SEEKS;
                texts = wanted.get(++fields)) {
            seeks *= texts.size();
        }
        return fields;
    }

    private SortedSet<SeriesKey> starts() {
        SortedSet<SeriesKey> starts = new TreeSet<>(Set.of(SeriesKey.of()));
        for (int field = 0; field < seekable(); field++) {
            SortedSet<SeriesKey> longer = new TreeSet<>();
            for (String text : wanted.getOrDefault(field, Set.of())) {
                Value part = new Value.Text(schema.keyPart(field, text));
                starts.forEach(start -> longer.add(start.with(part)));
            }
            starts = longer;
        }
        if (seekable() > 0 || prefix.isEmpty()) {
            return starts;
        }
        byte[] closed = SeriesKey.of(new Value.Text(prefix)).bytes();
        return new TreeSet<>(Set.of(new SeriesKey(Arrays.copyOf(closed, closed.length - 1))));
    }

    void walk(Index index, BiPredicate<SeriesKey, byte[]> visitor) {
        walk(index, new byte[0], visitor);
    }

    /** Visits the chosen series in order, starting at {@code least}, until the visitor returns false. */
    void walk(Index index, byte[] least, BiPredicate<SeriesKey, byte[]> visitor) {
        for (SeriesKey start : starts()) {
            byte[] from = Arrays.compareUnsigned(start.bytes(), least) < 0 ? least : start.bytes();
            byte[] to = Arrays.copyOf(start.bytes(), start.bytes().length + 1);
            to[to.length - 1] = (byte) 0xFF;
            if (Arrays.compareUnsigned(from, to) >= 0) {
                continue;
            }
            List<Store.KeyValue> page;
            do {
                page = index.first(from, to, SERIES_AT_ONCE);
                for (Store.KeyValue entry : page) {
                    SeriesKey series = new SeriesKey(entry.key());
                    if (chooses(series) && !visitor.test(series, entry.value())) {
                        return;
                    }
                    from = Store.justAfter(entry.key());
                }
            } while (page.size() == SERIES_AT_ONCE);
        }
    }

    /** Apart from {@link #walk}, so that whoever searches can count the series that it passes over. */
    boolean isFound(SeriesKey series) {
        if (search.isEmpty()) {
            return true;
        }
        List<String> fields = new ArrayList<>();
        schema.keyOf(series)
                .forEach((name, value) ->
                        fields.add(value.isNull() ? "" : value.text().toLowerCase(Locale.ROOT)));
        return search.stream().allMatch(text -> fields.stream().anyMatch(field -> field.contains(text)));
    }

    private boolean chooses(SeriesKey series) {
        if (wanted.isEmpty()) {
            return true;
        }
        Fields key = schema.keyOf(series);
        for (Map.Entry<Integer, Set<String>> field : wanted.entrySet()) {
            Value value = key.value(field.getKey());
            if (value.isNull() || !field.getValue().contains(value.text())) {
                return false;
            }
        }
        return key.value(0).text().startsWith(prefix);
    }
}
