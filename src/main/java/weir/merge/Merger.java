package weir.merge;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import weir.time.CalendarDuration;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.TreeBuilder;
import weir.value.Value;

/** Applies a pipeline's {@code merge}: what a record brings, and what a row shows. */
public final class Merger {
    private final MergeSettings settings;
    private final List<Path> places;
    private final OwnFields ownFields;
    private final Holds holds;
    private final Holds holdsInRows;

    public Merger(MergeSettings settings, OwnFields ownFields, Holds holds) {
        this.settings = settings;
        this.ownFields = ownFields;
        this.holds = holds;
        holdsInRows = holds.inRows(settings.fields());
        places = settings.fields().stream().map(Path::inRow).toList();
    }

    /** The places in a record that this reads. */
    public List<Path> inputs() {
        List<Path> inputs = new ArrayList<>(settings.trigger());
        inputs.addAll(fields());
        return inputs;
    }

    /** {@link Path#ROOT} stands for all. */
    public List<Path> fields() {
        return places.isEmpty() ? List.of(Path.ROOT) : settings.fields();
    }

    /** The fields that {@code merge} lists or, if it lists none, those of the row. */
    public List<Path> fieldsIn(Fields shown) {
        return places.isEmpty()
                ? IntStream.range(0, shown.size())
                        .mapToObj(at -> Path.of(shown.name(at)))
                        .toList()
                : settings.fields();
    }

    public List<Path> trigger() {
        return settings.trigger();
    }

    public boolean merges(Path field) {
        for (Path merged : settings.fields()) {
            if (field.startsWith(merged)) {
                return true;
            }
        }
        return places.isEmpty() && ownFields.includes(field);
    }

    /** The record's merged fields, in their places in a row. */
    public Fields brought(Fields record) {
        if (places.isEmpty()) {
            return ownFields.of(record);
        }
        TreeBuilder brought = new TreeBuilder();
        for (int at = 0; at < places.size(); at++) {
            Value value = settings.fields().get(at).in(record);
            if (!value.isNull()) {
                brought.put(places.get(at), value);
            }
        }
        return brought.build();
    }

    /** Adds what the record brings, without building that first. */
    public void add(Fields record, Moment moment, Latest latest) {
        noteRecord(moment.time(), latest);
        if (places.isEmpty()) {
            latest.add(ownFields.of(record), moment);
        }
        // Of two fields with one place in the row, the later one wins.
        for (int at = places.size() - 1; at >= 0; at--) {
            Value value = settings.fields().get(at).in(record);
            if (Latest.bringsValue(value)) {
                latest.at(places.get(at)).add(value, moment);
            }
        }
    }

    /** Any record keeps the values valid that are sent on change. */
    public void noteRecord(long time, Latest latest) {
        if (holds.anyOnChange()) {
            latest.noteRecord(time);
        }
    }

    /** When the oldest value was read that is sent on change; never, if there is none. */
    public long oldestOnChange(Latest latest) {
        return holdsInRows.named().entrySet().stream()
                .filter(one -> one.getValue().onChange())
                .mapToLong(one -> latest.oldestAt(one.getKey()))
                .min()
                .orElse(Times.NEVER);
    }

    public boolean triggers(Fields record) {
        for (int at = 0; at < settings.trigger().size(); at++) {
            if (Latest.bringsValue(settings.trigger().get(at).in(record))) {
                return true;
            }
        }
        return settings.trigger().isEmpty();
    }

    /** Whether a record this far from the key's newest one is close enough to emit. */
    public boolean isWithin(long distance) {
        CalendarDuration within = settings.within();
        return within == null || Math.abs(distance) < within.longest();
    }

    /**
     * The merged fields at that time. A value that has expired is null and not its default, which would make a dead
     * sensor look alive.
     */
    public Fields shown(Latest latest, long time) {
        Fields valid = valid(latest, -Times.NEVER, time);
        if (places.isEmpty() && settings.defaults().isEmpty()) {
            return valid;
        }
        TreeBuilder row = new TreeBuilder().putAll(places.isEmpty() ? valid : Fields.EMPTY);
        for (Path place : places) {
            row.put(place, place.in(valid));
        }
        for (Map.Entry<Path, Value> fallback : settings.defaults().entrySet()) {
            Path place = fallback.getKey().inRow();
            if (!latest.wasSeen(place)) {
                row.put(place, fallback.getValue());
            }
        }
        return row.build();
    }

    /** The value at that place and time, as far as it was read after the other time. */
    public Value readAfter(Latest latest, Path place, long after, long time) {
        return place.in(valid(latest, after, time));
    }

    private Fields valid(Latest latest, long after, long time) {
        long silence = holds.anyOnChange() ? time - latest.lastRecord() : Times.NEVER;
        ToLongFunction<Path> earliest = place -> {
            Holds.Hold hold = holdsInRows.at(place);
            boolean keptValid = hold.onChange() && silence < hold.length();
            return 1 + (keptValid ? after : Math.max(after, time - hold.length()));
        };
        return latest.since(earliest, holdsInRows.depth());
    }

    /**
     * Whether {@code complete} lets these merged fields be a row.
     *
     * @param excused the fields that may lack a value
     */
    public boolean isComplete(Fields shown, Predicate<Path> excused) {
        return !settings.complete()
                || IntStream.range(0, places.size())
                        .noneMatch(at -> places.get(at).in(shown).isNull()
                                && !excused.test(settings.fields().get(at)));
    }

    public Holds holds() {
        return holds;
    }

    public Value defaultOf(Path field) {
        return settings.defaults().getOrDefault(field, Value.NULL);
    }
}
