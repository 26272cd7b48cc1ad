package weir.table;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * A column of a table, and where its cells go in a record.
 *
 * @param typed whether its cells may be numbers and booleans
 */
record TableColumn(int index, Path path, boolean typed) {
    /** A column such as {@code a[9]} makes every row allocate the items before it. */
    private static final int MAX_INDEX = 10_000;

    /**
     * A column that the reader names takes the reader's spelling. One without a name is left out, and a
     * name that repeats gets its column's number.
     *
     * @throws UserError if two columns answer to one such name
     */
    static List<TableColumn> of(Header header, Columns wanted, String file) {
        List<String> names = header.names();
        List<List<String>> loose = names.stream().map(Header::spellings).toList();
        List<Path> named = wanted.named().stream()
                .filter(path -> path.depth() > 0 && canBeColumn(path))
                .distinct()
                .toList();
        List<String> spellings = named.stream().map(Header::nameOf).toList();
        List<List<Path>> served = new ArrayList<>();
        names.forEach(name -> served.add(new ArrayList<>()));
        for (Path path : named) {
            String name = Header.nameOf(path);
            String looseName = Header.loosely(name);
            boolean exact = names.contains(name);
            int[] found = IntStream.range(0, names.size())
                    .filter(at -> exact
                            ? names.get(at).equals(name)
                            : loose.get(at).contains(looseName) && !spellings.contains(names.get(at)))
                    .toArray();
            if (found.length > 1) {
                throw new UserError(file + ":" + header.line() + ": columns " + (found[0] + 1) + " and "
                        + (found[1] + 1) + " are both called " + Wording.quote(name) + "; rename one of them");
            }
            if (found.length == 1) {
                served.get(found[0]).add(path);
            }
        }
        Set<Path> taken = new HashSet<>();
        served.forEach(taken::addAll);
        List<Path> parents = named.stream()
                .filter(path -> !taken.contains(path) && !hasIndex(path))
                .toList();
        List<TableColumn> columns = new ArrayList<>();
        for (int at = 0; at < names.size(); at++) {
            for (Path path : served.get(at)) {
                columns.add(new TableColumn(at, path, !wanted.text().contains(path)));
            }
            if (served.get(at).isEmpty() && !Separator.isFiller(names.get(at))) {
                Path path = placeOf(names.get(at), parents);
                while (!taken.add(path)) {
                    path = path.parent().then(path.lastName() + "_" + (at + 1));
                }
                boolean typed = (wanted.readsOthers() || path.depth() > 1)
                        && !wanted.text().contains(path);
                columns.add(new TableColumn(at, path, typed));
            }
        }
        return columns;
    }

    private static boolean canBeColumn(Path path) {
        return path.steps().get(0).name() != null
                && path.steps().stream().allMatch(step -> step.index() >= 0 && step.index() <= MAX_INDEX);
    }

    static boolean hasIndex(Path path) {
        return path.steps().stream().anyMatch(step -> step.name() == null);
    }

    /** The row with this column's value, in arrays that are made as long as it takes. */
    Fields put(Fields row, Value value) {
        return (Fields) put(row, 0, value);
    }

    private Value put(Value parent, int depth, Value value) {
        if (depth == path.depth()) {
            return value;
        }
        Path.Step step = path.steps().get(depth);
        if (step.name() != null) {
            Fields members = parent instanceof Fields fields ? fields : Fields.EMPTY;
            return members.with(step.name(), put(members.get(step.name()), depth + 1, value));
        }
        List<Value> items = new ArrayList<>(parent instanceof Value.Items array ? array.items() : List.of());
        while (items.size() <= step.index()) {
            items.add(Value.NULL);
        }
        items.set(step.index(), put(items.get(step.index()), depth + 1, value));
        return new Value.Items(items);
    }

    /** The column {@code a.b} lies within the object {@code a} if the reader asks for that object as a whole. */
    private static Path placeOf(String name, List<Path> parents) {
        for (Path parent : parents) {
            String prefix = Header.nameOf(parent) + ".";
            if (name.length() > prefix.length() && name.regionMatches(true, 0, prefix, 0, prefix.length())) {
                return parent.then(name.substring(prefix.length()));
            }
        }
        return Path.of(name);
    }
}
