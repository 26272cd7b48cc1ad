package weir.lookup;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.reference.LiveTable;
import weir.value.Path;

/** A pipeline's lookups, in their order. */
public record Lookups(List<Lookup> all) {
    /** The fields that they add. */
    public List<String> names() {
        return all.stream()
                .flatMap(lookup -> lookup.add().stream())
                .map(Lookup.Added::name)
                .distinct()
                .toList();
    }

    public boolean adds(Path place) {
        return all.stream().anyMatch(lookup -> lookup.adds(place));
    }

    /** The places in a message that they match on. */
    public List<Path> inputs() {
        return IntStream.range(0, all.size())
                .boxed()
                .flatMap(at -> first(at).ownOf(all.get(at).inputs()))
                .distinct()
                .toList();
    }

    private Stream<Path> ownOf(List<Path> places) {
        return places.stream().filter(place -> !adds(place));
    }

    Lookups first(int count) {
        return new Lookups(all.subList(0, count));
    }

    /** Those on which the places depend, directly or through later lookups. */
    public Lookups behind(List<Path> places) {
        List<Path> needed = new ArrayList<>(places);
        List<Lookup> found = new ArrayList<>();
        for (int at = all.size() - 1; at >= 0; at--) {
            if (needed.removeIf(all.get(at)::adds)) {
                found.add(0, all.get(at));
                needed.addAll(all.get(at).inputs());
            }
        }
        return new Lookups(found);
    }

    /** Their tables, yet to be loaded. A column that goes into the key, or into a later match, is read as text. */
    public List<LiveTable<LookupTable>> newTables(List<Path> key) {
        List<Path> text = Stream.concat(key.stream(), all.stream().flatMap(lookup -> lookup.inputs().stream()))
                .toList();
        return all.stream()
                .map(lookup -> new LiveTable<>(lookup.table(), () -> new LookupTable(lookup, text)))
                .toList();
    }
}
