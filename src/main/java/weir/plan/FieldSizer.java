package weir.plan;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.aggregate.Call;
import weir.aggregate.Column;
import weir.aggregate.Function;
import weir.codec.Digest;
import weir.fold.AggregationPlan;
import weir.merge.Merger;
import weir.merge.OwnFields;
import weir.row.RowFitter;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/**
 * Finds what in a record can make a row grow: fields that the config does not name, and large values. Most records of
 * most pipelines have neither, and then cost no {@code Footprint}.
 */
public final class FieldSizer {
    private static final int SMALL_WEIGHT = 256;
    private static final int USUAL_NUMBER = 12;

    private final Path[] merged;
    private final OwnFields ownFields;
    private final List<Column> wildcards;

    /** The named fields whose values rows show, with how many times they do. */
    private final Path[] shown;

    private final int[] uses;

    public FieldSizer(AggregationPlan plan) {
        Merger merger = plan.merger();
        merged = merger == null ? new Path[0] : merger.inputs().toArray(Path[]::new);
        ownFields = plan.ownFields();
        List<Column> columns = plan.aggregates().columns();
        wildcards = columns.stream().filter(column -> column.call().wildcard()).toList();
        List<Path> numbers = plan.aggregates().needing(Function.Need.NUMBER);
        List<Path> kept = columns.stream()
                .map(Column::call)
                .filter(call -> !call.wildcard() && call.function().keepsValues() && !numbers.contains(call.input()))
                .map(Call::input)
                .toList();
        shown = kept.stream().distinct().toArray(Path[]::new);
        uses = Arrays.stream(shown)
                .mapToInt(path -> Collections.frequency(kept, path))
                .toArray();
    }

    /**
     * Bytes by the digest of each such field's place.
     *
     * @param allMerged also measures small merged values, which free the room of large ones that they replace
     */
    public Map<Long, Integer> measure(Fields record, boolean allMerged) {
        if (wildcards.isEmpty()
                && areSmall(shown, record)
                && (merged.length == 0 || (!allMerged && areSmall(merged, record)))) {
            return Map.of();
        }
        Map<Long, Integer> sizes = new HashMap<>();
        for (Path field : merged) {
            Value value = field.depth() == 0 ? ownFields.of(record) : field.in(record);
            if (allMerged || value instanceof Fields || value.weight() > SMALL_WEIGHT) {
                addLeaves(place(field), 0, value, sizes);
            }
        }
        for (int at = 0; at < shown.length; at++) {
            Value value = shown[at].in(record);
            if (value.weight() > SMALL_WEIGHT) {
                sizes.merge(place(shown[at]), uses[at] * size(value), Integer::sum);
            }
        }
        for (Column column : wildcards) {
            addMembers(column, column.call().input().in(record), sizes);
        }
        return sizes;
    }

    private static boolean areSmall(Path[] fields, Fields record) {
        for (Path field : fields) {
            Value value = field.in(record);
            if (value instanceof Fields || value.weight() > SMALL_WEIGHT) {
                return false;
            }
        }
        return true;
    }

    private static void addMembers(Column column, Value object, Map<Long, Integer> sizes) {
        if (object instanceof Fields members) {
            long parent = place(column.call().input());
            for (int at = 0; at < members.size(); at++) {
                String name = members.name(at);
                if (column.takes(name, members.value(at))) {
                    int size = column.call().function().keepsValues() ? size(members.value(at)) : USUAL_NUMBER;
                    sizes.merge(place(parent, name), name.length() + 8 + size, Integer::sum);
                }
            }
        }
    }

    private static void addLeaves(long place, int nameBytes, Value value, Map<Long, Integer> sizes) {
        if (value instanceof Fields members) {
            for (int at = 0; at < members.size(); at++) {
                String name = members.name(at);
                addLeaves(place(place, name), (at == 0 ? nameBytes : 0) + name.length() + 4, members.value(at), sizes);
            }
        } else if (!value.isNull()) {
            sizes.merge(place, nameBytes + size(value), Integer::sum);
        }
    }

    private static int size(Value value) {
        if (value instanceof Value.Text text && text.weight() <= SMALL_WEIGHT) {
            return text.text().length() + 2;
        }
        return value instanceof Num || value instanceof Value.Bool ? USUAL_NUMBER : RowFitter.size(value);
    }

    private static long place(Path path) {
        long place = 0;
        for (int depth = 0; depth < path.depth(); depth++) {
            place = place(place, path.name(depth));
        }
        return place;
    }

    private static long place(long parent, String name) {
        return new Digest().add(parent).add(name).value();
    }
}
