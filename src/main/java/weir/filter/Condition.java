package weir.filter;

import com.google.re2j.Pattern;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** One {@code {field, op, value}} of a filter. */
public final class Condition {
    public enum Op {
        EQ,
        NE,
        LT,
        LE,
        GT,
        GE,
        IN,
        NOT_IN,
        LIKE,
        MATCHES,
        EXISTS,
        MISSING;

        public String setting() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Path field;
    private final String text;
    private final boolean namesTime;
    private final Predicate<Value> test;

    /** @throws UserError if the value does not suit the op */
    public Condition(Path field, Op op, Value value) {
        boolean takesValue = op != Op.EXISTS && op != Op.MISSING;
        if (takesValue == value.isNull()) {
            throw new UserError(op.setting()
                    + (takesValue ? " needs a value; use exists or missing to test for null" : " takes no value"));
        }
        this.field = field;
        text = field + " " + op.setting() + " " + JsonText.of(value);
        namesTime = itemsOf(value).stream().anyMatch(Condition::isTime);
        test = switch (op) {
            case EQ -> equalTo(value);
            case NE -> equalTo(value).negate();
            case LT -> ordered(value, order -> order < 0);
            case LE -> ordered(value, order -> order <= 0);
            case GT -> ordered(value, order -> order > 0);
            case GE -> ordered(value, order -> order >= 0);
            case IN -> among(value);
            case NOT_IN -> among(value).negate();
            case LIKE -> finds(Patterns.like(value.text()));
            case MATCHES -> finds(Patterns.regular(value.text()));
            case EXISTS -> found -> !found.isNull();
            case MISSING -> Value::isNull;
        };
    }

    public Path field() {
        return field;
    }

    /** Whether it compares with a date-time written as text. */
    public boolean namesTime() {
        return namesTime;
    }

    public boolean holdsFor(Fields record) {
        return test.test(field.in(record));
    }

    /** All that it was made from. */
    @Override
    public String toString() {
        return text;
    }

    /** Unlike values have no order: "ERR" is neither above 90 nor below it. */
    private static Predicate<Value> ordered(Value bound, IntPredicate wanted) {
        Ordering.ValueKind kind = Ordering.kind(bound);
        if (kind == Ordering.ValueKind.UNORDERED) {
            throw new UserError(Wording.quote(bound) + " has no order; compare with a number, a time or text");
        }
        if (kind == Ordering.ValueKind.TEXT) {
            return found ->
                    found instanceof Value.Text && wanted.test(Ordering.byCodePoint(found.text(), bound.text()));
        }
        return found -> Ordering.kind(found) == kind && wanted.test(Ordering.compare(found, bound));
    }

    private static Predicate<Value> equalTo(Value value) {
        return isTime(value) ? ordered(value, order -> order == 0) : found -> Ordering.matches(found, value);
    }

    private static boolean isTime(Value value) {
        return Ordering.kind(value) == Ordering.ValueKind.INSTANT;
    }

    private static List<Value> itemsOf(Value value) {
        return value instanceof Value.Items array ? array.items() : List.of(value);
    }

    private static Predicate<Value> among(Value value) {
        List<Predicate<Value>> choices =
                itemsOf(value).stream().map(Condition::equalTo).toList();
        return found -> {
            for (Predicate<Value> choice : choices) {
                if (choice.test(found)) {
                    return true;
                }
            }
            return false;
        };
    }

    private static Predicate<Value> finds(Pattern pattern) {
        return found -> !found.isNull() && pattern.matcher(found.text()).find();
    }
}
