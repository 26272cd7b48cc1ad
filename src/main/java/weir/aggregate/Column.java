package weir.aggregate;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import weir.codec.Digest;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** One aggregate, ready to run: which fields of a record it takes, and the label of its stored form. */
public record Column(Aggregate aggregate, Path input, int label, List<String> passedOver, boolean onlyNumbers) {
    static Column of(Aggregate aggregate, List<Path> key, List<Path> time) {
        Call call = aggregate.call();
        int label = (int) new Digest().add(call.toString()).value();
        boolean onlyNumbers = call.function().need() != Function.Need.ANYTHING;
        List<Path> paths = new ArrayList<>(key);
        if (onlyNumbers || call.function() == Function.DURATION) {
            paths.addAll(time);
        }
        List<String> passedOver = paths.stream()
                .filter(path -> path.parent().equals(call.input()))
                .map(path -> path.name(path.depth() - 1))
                .toList();
        return new Column(aggregate, call.input(), label, passedOver, onlyNumbers);
    }

    public Call call() {
        return aggregate.call();
    }

    /** Whether a wildcard applies to this member of its object. */
    public boolean takes(String name, Value value) {
        return !value.isNull() && takes(name) && (!onlyNumbers || value.number() != null);
    }

    private boolean takes(String name) {
        return !passedOver.contains(name) && !Path.isEnvelope(name);
    }

    boolean reads(Counter counter) {
        return reads(counter.field()) && Counter.wrapOf(call()).equals(counter.wrap());
    }

    public boolean reads(Path field) {
        return call().wildcard()
                ? field.depth() == input.depth() + 1 && field.startsWith(input) && takes(field.name(input.depth()))
                : input.equals(field);
    }

    /** Every field that it takes from the record. */
    void collect(Fields record, Map<Path, Value> found) {
        Value value = input.in(record);
        if (!call().wildcard() && !value.isNull()) {
            found.put(input, value);
        } else if (value instanceof Fields members) {
            for (int at = 0; at < members.size(); at++) {
                if (takes(members.name(at), members.value(at))) {
                    found.put(input.then(members.name(at)), members.value(at));
                }
            }
        }
    }
}
