package weir.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import weir.format.FieldTree;
import weir.format.decode.Decoders;
import weir.lookup.Lookups;
import weir.message.InputSettings;
import weir.message.Shape;
import weir.value.Path;
import weir.value.Wording;

/** Finds the places that a pipeline names and a schema of its messages does not have. */
public final class MissingFields {
    private static final Path ITEM = Path.ROOT.then(Path.Step.item(0));

    /** @param suggestion the end of a sentence about it, or empty */
    public record Missing(Path path, String suggestion) {}

    private final InputSettings input;
    private final List<Path> named;

    public MissingFields(PipelineSettings settings, List<PipelineSettings> all) {
        input = settings.input();
        Shape shape = input.shape();
        Lookups lookups = Objects.requireNonNullElse(settings.lookups(), new Lookups(List.of()));
        // Later stages may call a key field by its name in the rows.
        Stream<Path> later = Stream.of(
                        settings.tested(), AggregationPlans.of(settings, all).values(), lookups.inputs())
                .flatMap(List::stream)
                .filter(path -> path.depth() > 0 && !input.keyNames().contains(path.name(0)));
        // Under pivot the messages' data names the other fields.
        Stream<Path> checked = shape.pivot() == null ? later : later.filter(Path::readsEnvelope);
        Shape.Unpivot unpivot = shape.unpivot();
        named = Stream.of(input.keyPaths().stream(), input.timePaths().stream(), shape.paths().stream(), checked)
                .flatMap(paths -> paths)
                .filter(path -> path.depth() > 0 && !lookups.adds(path))
                .filter(path -> unpivot == null
                        || !List.of(unpivot.name(), unpivot.value()).contains(path.name(0)))
                .distinct()
                .toList();
    }

    public List<Missing> inValues(List<FieldTree> schema) {
        List<FieldTree> messages = asRecords(schema);
        List<FieldTree> records = new ArrayList<>(messages);
        Path each = input.shape().each();
        if (each != null) {
            if (FieldTree.at(messages, each).isEmpty()) {
                return missing(Stream.of(each), messages);
            }
            records.addAll(asRecords(FieldTree.at(messages, each)));
        }
        Path members = input.shape().members();
        if (members != null) {
            List<FieldTree> objects = FieldTree.at(messages, members);
            // The key and the time may stand among the members. A map might hold any name, so that shows nothing.
            objects.stream().filter(object -> !object.members().isEmpty()).forEach(records::add);
            records.addAll(
                    asRecords(objects.stream().flatMap(FieldTree::anyMember).toList()));
        }
        return missing(named.stream().filter(path -> !path.readsEnvelope()), records);
    }

    public boolean readsKeyFields() {
        return named.stream().anyMatch(path -> path.name(0).equals(Path.KEY_FIELDS));
    }

    public List<Missing> inKeys(List<FieldTree> schema) {
        FieldTree envelope = FieldTree.ofRecord(Map.of(Path.KEY_FIELDS, () -> schema));
        return missing(named.stream().filter(path -> path.name(0).equals(Path.KEY_FIELDS)), List.of(envelope));
    }

    /** Each of them, and each of its items. What is no object is the field {@code value}. */
    private static List<FieldTree> asRecords(List<FieldTree> trees) {
        return Stream.concat(trees.stream(), FieldTree.at(trees, ITEM).stream())
                .flatMap(tree -> tree.members().isEmpty()
                        ? Stream.of(tree, FieldTree.ofRecord(Map.of(Decoders.VALUE, () -> List.of(tree))))
                        : Stream.of(tree))
                .toList();
    }

    private static List<Missing> missing(Stream<Path> paths, List<FieldTree> records) {
        return paths.filter(path -> FieldTree.at(records, path).isEmpty())
                .map(path -> new Missing(path, suggestion(path, records)))
                .toList();
    }

    /** For the first step that leads nowhere. */
    private static String suggestion(Path path, List<FieldTree> records) {
        Path wrong = path;
        while (wrong.depth() > 1 && FieldTree.at(records, wrong.parent()).isEmpty()) {
            wrong = wrong.parent();
        }
        List<String> names = FieldTree.at(records, wrong.parent()).stream()
                .flatMap(tree -> tree.members().keySet().stream())
                .toList();
        return Wording.suggestion(wrong.name(wrong.depth() - 1), names);
    }
}
