package weir.lineage;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.codec.UnreadableState;
import weir.lineage.Definition.Aspect;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

/**
 * Tells a roll-up what the figures of a row mean: an object with a digest for each figure's path. A null that stands for
 * "not known" has another digest than a null that stands for "no reading", so a sum above does not pass over it. A
 * reading keeps it in a hidden field, and so takes it through the repartition topic and into the timeline.
 */
public final class RowLineage {
    private static final String FIELD = "\0lineage";

    private final List<Path> read;

    /** Caches the last narrowing, since nearly every row has the lineage of the one before. A race costs only time. */
    private Map.Entry<Fields, Fields> last = Map.entry(Fields.EMPTY, Fields.EMPTY);

    /** @param read the places that the roll-up reads */
    public RowLineage(List<Path> read) {
        this.read = read;
    }

    /** @param ofRow null for a row of format 1, and for one that is withdrawn */
    public Fields addTo(Fields record, @Nullable Fields ofRow) {
        if (ofRow == null) {
            return record;
        }
        Map.Entry<Fields, Fields> known = last;
        if (!known.getKey().equals(ofRow)) {
            known = Map.entry(ofRow, narrowed(ofRow));
            last = known;
        }
        return record.with(FIELD, known.getValue());
    }

    /** Without the figures that the roll-up does not read. */
    Fields narrowed(Fields ofRow) {
        Fields.Builder narrowed = new Fields.Builder();
        for (int at = 0; at < ofRow.size(); at++) {
            if (read.stream().anyMatch(pathOf(ofRow.name(at))::overlaps)) {
                narrowed.put(ofRow.name(at), ofRow.value(at));
            }
        }
        return narrowed.build();
    }

    public static @Nullable Fields in(Fields record) {
        return record.get(FIELD) instanceof Fields lineage ? lineage : null;
    }

    /** Adds the digest to the figure's own. */
    static Fields with(Fields lineage, Path figure, int digest) {
        String name = figure.toString();
        return lineage.with(name, Num.of(digestOf(lineage.get(name)) + digest));
    }

    /** For a row in which the figure is null because it is not known. */
    public static Fields withUnknown(Fields lineage, Path figure) {
        return with(lineage, figure, 1);
    }

    static List<Definition> definitions(Fields lineage) {
        return IntStream.range(0, lineage.size())
                .mapToObj(at -> new Definition(Aspect.ROW_BELOW, pathOf(lineage.name(at)), digestOf(lineage.value(at))))
                .toList();
    }

    private static int digestOf(Value stored) {
        return stored instanceof Num.Whole digest ? (int) digest.value() : 0;
    }

    private static Path pathOf(String name) {
        try {
            return name.isEmpty() ? Path.ROOT : Path.parse(name);
        } catch (UserError e) {
            throw new UnreadableState("a row's lineage names no figure: " + e.getMessage());
        }
    }
}
