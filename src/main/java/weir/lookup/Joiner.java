package weir.lookup;

import java.util.List;
import java.util.stream.Collectors;
import weir.reference.LiveTable;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;
import weir.value.Wording;

/** Looks a record up in each of a pipeline's tables, as they are now. Thread-safe. */
public final class Joiner {
    /**
     * @param record with the fields that were found, and without those of the same names that were not
     * @param keyValid the times at which the tables give such a record the same key
     */
    public record Joined(Fields record, Interval keyValid) {}

    private final Lookups lookups;
    private final List<LiveTable<LookupTable>> tables;
    private final List<String> names;
    private final boolean[] givesKey;

    public Joiner(Lookups lookups, List<LiveTable<LookupTable>> tables, List<Path> key) {
        this.lookups = lookups;
        this.tables = tables;
        names = lookups.names();
        List<Lookup> behindKey = lookups.behind(key).all();
        givesKey = new boolean[tables.size()];
        for (int at = 0; at < givesKey.length; at++) {
            givesKey[at] = behindKey.contains(lookups.all().get(at));
        }
    }

    public Joined join(Fields record, long time) {
        return join(record, time, tables.size());
    }

    private Joined join(Fields record, long time, int count) {
        Fields joined = record;
        Interval valid = Interval.ALL;
        for (int at = 0; at < count; at++) {
            LookupTable.Found found = tables.get(at).content().find(joined, time);
            joined = withAdded(joined, found.added());
            valid = givesKey[at] ? valid.intersection(found.valid()) : valid;
        }
        return new Joined(joined, valid);
    }

    private static Fields with(Fields record, String name, Value value) {
        return value.isNull() ? record.without(name) : record.with(name, value);
    }

    /** The fields that were looked up, with nulls for those that were not found. */
    public Fields added(Joined joined) {
        Fields.Builder added = new Fields.Builder(names.size());
        names.forEach(name -> added.put(name, joined.record.get(name)));
        return added.build();
    }

    /** @param added what {@link #added} gave */
    public static Fields withAdded(Fields record, Fields added) {
        Fields joined = record;
        for (int at = 0; at < added.size(); at++) {
            joined = with(joined, added.name(at), added.value(at));
        }
        return joined;
    }

    /** Why the record lacks a field that a lookup adds. It names the first table on the way that has failed. */
    public String whyAbsent(Path field, Fields record, long time) {
        return whyAbsent(field, record, time, tables.size() - 1);
    }

    private String whyAbsent(Path field, Fields record, long time, int last) {
        Lookup lookup = lookups.all().get(last);
        if (!lookup.adds(field)) {
            return whyAbsent(field, record, time, last - 1);
        }
        Fields before = join(record, time, last).record;
        for (Path input : lookup.inputs()) {
            if (input.in(before).isNull()) {
                return lookups.first(last).adds(input)
                        ? whyAbsent(input, record, time, last - 1)
                        : "the record has no " + input + " to look up in "
                                + lookup.table().name();
            }
        }
        boolean hasRow = tables.get(last).content().find(before, time).hasRow();
        String values = lookup.match().stream()
                .map(matched ->
                        matched.column() + " " + Wording.quote(matched.field().in(before)))
                .collect(Collectors.joining(" and "));
        return lookup.table().name() + " has no " + (hasRow ? field : "row")
                + (values.isEmpty() ? "" : " for " + values) + (lookup.since() == null ? "" : " at " + Times.iso(time));
    }
}
