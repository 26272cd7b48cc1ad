package weir.merge;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.filter.Ordering;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** A record's payload: every field but the key, the time and the envelope. */
public final class OwnFields {
    private final List<String> leftOut;
    private final List<Path> nested;

    public OwnFields(List<Path> key, List<Path> time) {
        List<Path> paths = Stream.concat(key.stream(), time.stream()).toList();
        leftOut = paths.stream()
                .filter(path -> path.depth() == 1)
                .map(path -> path.name(0))
                .toList();
        // An array keeps its items, or the others would lose their places.
        nested = paths.stream()
                .filter(path -> path.depth() > 1 && path.equals(path.inRow()))
                .toList();
    }

    public boolean includes(Path field) {
        return !field.readsEnvelope() && !leftOut.contains(field.name(0)) && !nested.contains(field);
    }

    /** Whether two records bring other values. 2, 2.0 and "2" are the same one, and null is none. */
    public boolean differ(Fields one, Fields other) {
        return !alike(of(one), of(other));
    }

    private static boolean alike(Value one, Value other) {
        if (one instanceof Fields first && other instanceof Fields second) {
            return isIn(first, second)
                    && IntStream.range(0, second.size())
                            .allMatch(at -> first.has(second.name(at))
                                    || second.value(at).isNull());
        }
        return one.equals(other) || Ordering.matches(one, other);
    }

    private static boolean isIn(Fields part, Fields whole) {
        return IntStream.range(0, part.size()).allMatch(at -> alike(part.value(at), whole.get(part.name(at))));
    }

    public Fields of(Fields record) {
        Fields.Builder own = new Fields.Builder();
        for (int at = 0; at < record.size(); at++) {
            if (!leftOut.contains(record.name(at)) && !Path.isEnvelope(record.name(at))) {
                own.put(record.name(at), record.value(at));
            }
        }
        Fields fields = own.build();
        for (Path path : nested) {
            fields = path.remove(fields);
        }
        return fields;
    }
}
