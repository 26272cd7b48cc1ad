package weir.merge;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.expression.Derived;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Path;

/** A pipeline's {@code hold}, ready to run: for how long each field's value stays valid. */
public final class Holds {
    /**
     * @param length {@link Times#NEVER} if there is no limit
     * @param onChange whether that runs from the key's last record, and not from the field's last reading
     */
    public record Hold(long length, boolean onChange) {
        /** How long after its reading a value may still be valid. */
        public long reach() {
            return onChange ? Times.NEVER : length;
        }

        /** Stored digests depend on it. */
        @Override
        public String toString() {
            return length + (onChange ? " on change" : "");
        }
    }

    private final Hold usual;
    private final Map<Path, Hold> named;
    private final int depth;
    private final long longestOnChange;

    private Holds(Hold usual, Map<Path, Hold> named) {
        this.usual = usual;
        this.named = named;
        depth = named.keySet().stream().mapToInt(Path::depth).max().orElse(0);
        longestOnChange = named.values().stream()
                .filter(Hold::onChange)
                .mapToLong(Hold::length)
                .max()
                .orElse(0);
    }

    /** The same for every field. */
    public static Holds of(long length) {
        return new Holds(new Hold(length, false), Map.of());
    }

    /** A derived field with no hold of its own gets its inputs' shortest, and is sent on change if they all are. */
    public static Holds of(@Nullable CalendarDuration usual, @Nullable FieldHolds fields, List<Derived> derive) {
        Holds holds = of(usual == null ? Times.NEVER : usual.longest());
        if (fields == null) {
            return holds;
        }
        for (Path field : fields.named().stream()
                .sorted(Comparator.comparingInt(Path::depth))
                .toList()) {
            holds = holds.with(field, configured(field, fields, holds.at(field)));
        }
        for (Derived entry : derive) {
            Hold inherited = entry.expression().inputs().stream()
                    .map(holds::at)
                    .reduce((one, other) ->
                            new Hold(Math.min(one.length, other.length), one.onChange && other.onChange))
                    .orElse(holds.usual);
            holds = holds.with(entry.output(), configured(entry.output(), fields, inherited));
        }
        return holds;
    }

    private static Hold configured(Path field, FieldHolds fields, Hold otherwise) {
        return new Hold(
                field.prefixes()
                        .map(fields.fields()::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .map(CalendarDuration::longest)
                        .orElse(otherwise.length),
                otherwise.onChange || fields.onChange().stream().anyMatch(field::startsWith));
    }

    private Holds with(Path field, Hold hold) {
        if (hold.equals(at(field))) {
            return this;
        }
        Map<Path, Hold> more = new HashMap<>(named);
        more.put(field, hold);
        return new Holds(usual, more);
    }

    /** The same by the places that those fields have in a row. */
    Holds inRows(List<Path> merged) {
        Holds holds = this;
        for (Path field : merged) {
            holds = holds.with(field.inRow(), at(field));
        }
        return holds;
    }

    public Hold at(Path field) {
        for (Path place = field; depth > 0 && place.depth() > 0; place = place.parent()) {
            Hold hold = named.get(place);
            if (hold != null) {
                return hold;
            }
        }
        return usual;
    }

    /** The fields whose hold differs from that of the place around them. */
    public Map<Path, Hold> named() {
        return named;
    }

    /** Places below this depth have the hold of their parent. */
    int depth() {
        return depth;
    }

    private Stream<Hold> within(Path place) {
        return Stream.concat(
                Stream.of(at(place)),
                named.entrySet().stream()
                        .filter(one -> one.getKey().startsWith(place))
                        .map(Map.Entry::getValue));
    }

    /** The longest {@link Hold#reach} of the place and of all within it. */
    public long reach(Path place) {
        return within(place).mapToLong(Hold::reach).max().orElseThrow();
    }

    /** The longest hold that has a limit; 0 if none has. */
    public long longest() {
        return within(Path.ROOT)
                .mapToLong(Hold::length)
                .filter(length -> length != Times.NEVER)
                .max()
                .orElse(0);
    }

    /** For how long a key counts as reporting after a record: the usual hold, or a longer one of those fields. 0 if none has a limit. */
    public long ofKey(List<Path> fields) {
        return Stream.concat(Stream.of(usual), fields.stream().map(this::at))
                .mapToLong(Hold::length)
                .filter(length -> length != Times.NEVER)
                .max()
                .orElseGet(this::longest);
    }

    /** For how long any record keeps values valid that are sent on change; 0 if none is. */
    public long longestOnChange() {
        return longestOnChange;
    }

    public boolean anyOnChange() {
        return longestOnChange > 0;
    }

    /** Differs between two configs that hold one of the places, or anything within it, otherwise. */
    public String describe(Collection<Path> places) {
        return places.stream()
                .flatMap(place -> Stream.concat(
                        Stream.of(at(place).toString()),
                        named.keySet().stream()
                                .filter(field -> field.startsWith(place))
                                .map(field -> field + " " + at(field))
                                .sorted()))
                .distinct()
                .collect(Collectors.joining(", "));
    }
}
