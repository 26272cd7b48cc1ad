package weir.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in a record, such as {@code payload."flow.rate"} or {@code values[-1]}. Parts of the Kafka record ({@code
 * $key}, {@code $header.site}) are members of the record under names that start with a NUL, which no path can spell.
 */
public final class Path {
    public static final Path ROOT = new Path(List.of());
    public static final String KEY = "\0key";
    public static final String KEY_FIELDS = "\0key.";
    public static final String HEADERS = "\0header";
    public static final String TOPIC = "\0topic";
    public static final String TIMESTAMP = "\0timestamp";

    /** The name of the member that {@code each} took a record from. It is hidden as the parts of the Kafka record are. */
    public static final String MEMBER = "\0member";

    /** A member's name or, without one, an index that counts from the end when negative. */
    public record Step(@Nullable String name, int index) {
        public static Step member(String name) {
            return new Step(name, 0);
        }

        public static Step item(int index) {
            return new Step(null, index);
        }

        Value in(Value parent) {
            if (name != null) {
                return parent instanceof Fields fields ? fields.get(name) : Value.NULL;
            }
            int at = placeIn(parent);
            return at < 0 ? Value.NULL : ((Value.Items) parent).items().get(at);
        }

        int placeIn(Value parent) {
            int size = parent instanceof Value.Items array ? array.items().size() : 0;
            int at = index < 0 ? size + index : index;
            return at < size ? at : -1;
        }
    }

    private final Step[] steps;

    /** The name, if that is all there is to the path, as it mostly is. */
    private final @Nullable String onlyName;

    private final int hash;

    /** Cached lazily. A race only computes it twice. */
    private @Nullable String spelling;

    public Path(List<Step> steps) {
        this.steps = steps.toArray(Step[]::new);
        onlyName = this.steps.length == 1 ? this.steps[0].name() : null;
        hash = Arrays.hashCode(this.steps);
    }

    /** @throws UserError if the text is no path */
    public static Path parse(String text) {
        return new PathParser(text).path();
    }

    /** The member of that exact name, whatever characters it has. */
    public static Path of(String name) {
        return ROOT.then(Step.member(name));
    }

    public static boolean isEnvelope(String name) {
        return name.startsWith("\0");
    }

    public List<Step> steps() {
        return List.of(steps);
    }

    public Step step(int depth) {
        return steps[depth];
    }

    public int depth() {
        return steps.length;
    }

    /** The name at that depth; empty for an index. */
    public String name(int depth) {
        return Objects.requireNonNullElse(steps[depth].name(), "");
    }

    public Path parent() {
        return new Path(steps().subList(0, steps.length - 1));
    }

    /** This path and each one above it, without the root: {@code a.b.c}, {@code a.b} and {@code a}. */
    public Stream<Path> prefixes() {
        return Stream.iterate(this, path -> path.depth() > 0, Path::parent);
    }

    public Path then(String name) {
        return then(Step.member(name));
    }

    public Path then(Step step) {
        return then(new Path(List.of(step)));
    }

    public Path then(Path rest) {
        List<Step> longer = new ArrayList<>(steps());
        longer.addAll(rest.steps());
        return new Path(longer);
    }

    public boolean startsWith(Path prefix) {
        int depth = prefix.steps.length;
        return depth <= steps.length && Arrays.equals(steps, 0, depth, prefix.steps, 0, depth);
    }

    /** Whether one of the two lies within the other. */
    public boolean overlaps(Path other) {
        return startsWith(other) || other.startsWith(this);
    }

    /** Whether this is a part of the Kafka record, and so the same for all records of a message. */
    public boolean readsKafkaRecord() {
        return readsEnvelope() && !name(0).equals(MEMBER);
    }

    /** Whether this reads what came with a record, and no field of it. */
    public boolean readsEnvelope() {
        return steps.length > 0 && isEnvelope(name(0));
    }

    /** The last member's name: {@code id} for {@code device.id} and {@code id[0]}, {@code key} for {@code $key}. */
    public String lastName() {
        for (int at = steps.length - 1; at >= 0; at--) {
            String name = steps[at].name();
            if (name != null) {
                return isEnvelope(name) ? name.substring(1).replace(".", "") : name;
            }
        }
        return "";
    }

    /** Where a row shows this field: in the same place, with an index as part of a name ({@code "values[0]"}). */
    public Path inRow() {
        List<Step> names = new ArrayList<>();
        for (Step step : steps) {
            if (step.name() != null) {
                names.add(step);
            } else {
                String array =
                        names.isEmpty() ? "" : names.remove(names.size() - 1).name();
                names.add(Step.member(array + "[" + step.index() + "]"));
            }
        }
        return readsEnvelope() ? of(lastName()) : new Path(names);
    }

    public Value in(Value root) {
        if (onlyName != null) {
            return root instanceof Fields fields ? fields.get(onlyName) : Value.NULL;
        }
        Value value = root;
        for (Step step : steps) {
            value = step.in(value);
        }
        return value;
    }

    /** Whether the place is there, even if it holds a null. */
    public boolean isIn(Value root) {
        return !in(root).isNull() || (parent().in(root) instanceof Fields siblings && siblings.has(name(depth() - 1)));
    }

    /** Sets the value, making objects on the way. An index that the array lacks changes nothing. */
    public Fields put(Fields root, Value value) {
        return onlyName != null ? root.with(onlyName, value) : (Fields) put(root, 0, value);
    }

    private Value put(Value parent, int depth, Value value) {
        if (depth == steps.length) {
            return value;
        }
        Step step = steps[depth];
        Value child = put(step.in(parent), depth + 1, value);
        if (step.name() != null) {
            return (parent instanceof Fields fields ? fields : Fields.EMPTY).with(step.name(), child);
        }
        int at = step.placeIn(parent);
        if (at < 0) {
            return parent;
        }
        List<Value> items = new ArrayList<>(((Value.Items) parent).items());
        items.set(at, child);
        return new Value.Items(items);
    }

    /** Removes the member, and the objects that this leaves empty. An item of an array becomes null. */
    public Fields remove(Fields root) {
        String name = steps[steps.length - 1].name();
        if (name == null) {
            return in(root).isNull() ? root : put(root, Value.NULL);
        }
        if (steps.length == 1) {
            return root.without(name);
        }
        Path parent = parent();
        if (!(parent.in(root) instanceof Fields siblings) || !siblings.has(name)) {
            return root;
        }
        return siblings.size() == 1 ? parent.remove(root) : parent.put(root, siblings.without(name));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Path that && hash == that.hash && Arrays.equals(steps, that.steps));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** The canonical spelling, which {@link #parse} reads back. Stored fingerprints depend on it. */
    @Override
    public String toString() {
        String known = spelling;
        if (known == null) {
            known = spell();
            spelling = known;
        }
        return known;
    }

    private String spell() {
        StringBuilder text = new StringBuilder();
        for (Step step : steps) {
            String name = step.name();
            if (name == null) {
                text.append('[').append(step.index()).append(']');
            } else if (text.isEmpty() && isEnvelope(name)) {
                text.append('$').append(name.substring(1).replace(".", ""));
            } else {
                text.append(text.isEmpty() ? "" : ".").append(isPlain(name) ? name : JsonText.of(new Value.Text(name)));
            }
        }
        return text.toString();
    }

    private static boolean isPlain(String name) {
        return !name.isEmpty()
                && name.chars().allMatch(next -> Character.isLetterOrDigit(next) || next == '_' || next == '-');
    }
}
