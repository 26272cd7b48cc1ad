package weir.message;

import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.lookup.Lookups;
import weir.value.Fields;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.Value;

/**
 * The part of a pipeline's key that comes from lookups.
 *
 * @param fields a bit for each such field of the key
 * @param subject the places in a message that those lookups match on
 * @param combines whether the key leaves out part of the subject, and so may be that of several meters
 * @param pinned whether a record can be sent again, as a revision or a duplicate, and must then keep its key
 * @param marksMoves whether windows must learn when a subject gets another key, to judge their cover
 */
public record LookedUpKey(int fields, List<Path> subject, boolean combines, boolean pinned, boolean marksMoves) {
    /** Where the key {@link #combines}, a record without a span names its subject in this hidden field, for {@code duplicates}. */
    public static final String SUBJECT = "\0subject";

    /** Those fields of one series, and which of them came without quotes. */
    public record KeyPart(SeriesKey values, int unquoted) {}

    /** Null if no field of the key is looked up. */
    public static @Nullable LookedUpKey of(InputSettings input, @Nullable Lookups lookups, boolean judgesCover) {
        List<Path> key = input.keyPaths();
        if (lookups == null || key.stream().noneMatch(lookups::adds)) {
            return null;
        }
        int fields = IntStream.range(0, key.size())
                .filter(at -> lookups.adds(key.get(at)))
                .map(at -> 1 << at)
                .sum();
        List<Path> subject = lookups.behind(key).inputs();
        boolean combines = subject.stream()
                .anyMatch(place -> lookups.adds(place) || !input.wholeKeyPaths().contains(place));
        boolean pinned = input.hasSpans() || input.duplicates() != InputSettings.Duplicates.KEEP;
        return new LookedUpKey(fields, subject, combines, pinned, combines && input.hasSpans() && judgesCover);
    }

    public List<Path> pathsIn(InputSettings input) {
        return IntStream.range(0, input.key().size())
                .filter(this::has)
                .mapToObj(input.keyPaths()::get)
                .toList();
    }

    /** As the tables match it, so that 7 and "7" are one subject. */
    SeriesKey subjectOf(Fields record) {
        return SeriesKey.of(subject.stream()
                .map(place -> place.in(record))
                .map(value ->
                        value.isNull() ? value : new Value.Text(value.text().strip()))
                .toArray(Value[]::new));
    }

    public KeyPart in(Reading reading) {
        List<Value> all = reading.key().texts();
        Value[] own = IntStream.range(0, all.size())
                .filter(this::has)
                .mapToObj(all::get)
                .toArray(Value[]::new);
        return new KeyPart(SeriesKey.of(own), reading.unquoted() & fields);
    }

    /** The reading in the series that has that part in place of its own. */
    public Reading moved(Reading reading, KeyPart part) {
        int unquoted = (reading.unquoted() & ~fields) | part.unquoted;
        return new Reading(
                moved(reading.key(), part),
                unquoted,
                reading.moment(),
                reading.span(),
                reading.fields(),
                reading.repeatsAfter(),
                reading.origin());
    }

    /** The series that has that part in place of this one's. */
    public SeriesKey moved(SeriesKey series, KeyPart part) {
        Value[] all = series.texts().toArray(Value[]::new);
        Iterator<Value> values = part.values.texts().iterator();
        IntStream.range(0, all.length).filter(this::has).forEach(at -> all[at] = values.next());
        return SeriesKey.of(all);
    }

    boolean has(int field) {
        return (fields >> field & 1) != 0;
    }
}
