package weir.format;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import weir.value.Path;

/**
 * What a schema allows at one place of a message. The branches are made on demand, since a type may hold itself. Each is a
 * list, since a union allows several things.
 *
 * @param members by name
 * @param others what a member of any other name may be, as in a map
 */
public record FieldTree(
        Map<String, Supplier<List<FieldTree>>> members,
        Supplier<List<FieldTree>> others,
        Supplier<List<FieldTree>> items) {
    /** Unions within unions multiply. */
    private static final int MOST_CHOICES = 1000;

    public static final FieldTree SCALAR = new FieldTree(Map.of(), List::of, List::of);
    public static final FieldTree ANYTHING = new FieldTree(Map.of(), FieldTree::anything, FieldTree::anything);

    private static List<FieldTree> anything() {
        return List.of(ANYTHING);
    }

    public static FieldTree ofRecord(Map<String, Supplier<List<FieldTree>>> members) {
        return new FieldTree(members, List::of, List::of);
    }

    public static FieldTree ofMap(Supplier<List<FieldTree>> values) {
        return new FieldTree(Map.of(), values, List::of);
    }

    public static FieldTree ofArray(Supplier<List<FieldTree>> items) {
        return new FieldTree(Map.of(), List::of, items);
    }

    /** What may stand at the path in any of the trees; empty if none has that place. */
    public static List<FieldTree> at(List<FieldTree> trees, Path path) {
        List<FieldTree> found = trees;
        for (Path.Step step : path.steps()) {
            found = found.stream()
                    .flatMap(tree -> tree.branch(step).get().stream())
                    .limit(MOST_CHOICES)
                    .toList();
        }
        return found;
    }

    /** What any of its members may be. */
    public Stream<FieldTree> anyMember() {
        return Stream.concat(members.values().stream(), Stream.of(others)).flatMap(member -> member.get().stream());
    }

    private Supplier<List<FieldTree>> branch(Path.Step step) {
        return step.name() == null ? items : members.getOrDefault(step.name(), others);
    }
}
