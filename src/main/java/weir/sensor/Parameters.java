package weir.sensor;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.reference.ColumnNames;
import weir.reference.ReferenceRow;
import weir.value.Fields;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * A catalog row's {@code parameters}.
 *
 * @param method null where the row's divider and multiplier apply
 * @param titles by value, without trailing zeros
 */
record Parameters(
        @Nullable Decoding method,
        @Nullable Num min,
        @Nullable Num max,
        Map<BigDecimal, Value> titles) {
    static final List<String> NAMES = List.of("calc_method", "bit_index", "min", "max", "value_titles");
    static final Parameters NONE = new Parameters(null, null, null, Map.of());

    /** @throws UserError if one of them cannot be used */
    static Parameters of(ReferenceRow cells) {
        Num min = cells.number("min");
        Num max = cells.number("max");
        if (min != null && max != null && min.compareTo(max) > 0) {
            throw new UserError("min is " + min.text() + " and max is " + max.text() + ", so no reading would count");
        }
        return new Parameters(method(cells), min, max, titles(cells.json("value_titles")));
    }

    private static @Nullable Decoding method(ReferenceRow cells) {
        String name = cells.text("calc_method");
        return switch (name == null ? "" : ColumnNames.plain(name)) {
            case "identity" -> Decoding.IDENTITY;
            case "bit_index" -> bit(cells.number("bit_index"));
            default -> null;
        };
    }

    private static Decoding bit(@Nullable Num given) {
        if (given != null
                && Decimals.plain(given.toDouble()) instanceof Num.Whole index
                && index.value() >= 0
                && index.value() < Long.SIZE) {
            return new Decoding.Bit((int) index.value());
        }
        throw new UserError("calc_method bit_index needs a bit_index from 0 to 63"
                + (given == null ? "" : ", and it is " + given.text()));
    }

    private static Map<BigDecimal, Value> titles(Value given) {
        Map<BigDecimal, Value> titles = new HashMap<>();
        if (given instanceof Fields byValue && !(byValue.has("value") && byValue.has("title"))) {
            byValue.forEach((value, title) -> addTitle(new Value.Text(value), title, titles));
        } else if (!given.isNull()) {
            for (Value item : given instanceof Value.Items list ? list.items() : List.of(given)) {
                if (!(item instanceof Fields pair)
                        || ReferenceRow.member(pair, "value").isNull()) {
                    throw new UserError(
                            "value_titles must be [{\"value\": 0, \"title\": \"Off\"}] or {\"0\": \"Off\"}, "
                                    + "and has " + Wording.quote(item));
                }
                addTitle(ReferenceRow.member(pair, "value"), ReferenceRow.member(pair, "title"), titles);
            }
        }
        return Map.copyOf(titles);
    }

    /** A title for a text state is passed over, since such a state is never a reading. */
    private static void addTitle(Value value, Value title, Map<BigDecimal, Value> titles) {
        if (title instanceof Fields || title instanceof Value.Items) {
            throw new UserError(
                    "the title of " + Wording.quote(value) + " must be text, and is " + Wording.quote(title));
        }
        Num number = switch (ColumnNames.plain(value.text())) {
            case "true" -> Num.of(1);
            case "false" -> Num.ZERO;
            default -> value.number();
        };
        if (number == null || title.isNull()) {
            return;
        }
        Value text = new Value.Text(title.text());
        Value other = titles.put(titleKey(number), text);
        if (other != null && !other.equals(text)) {
            throw new UserError("value_titles gives the value " + number.text() + " two titles, " + Wording.quote(other)
                    + " and " + Wording.quote(text) + "; keep one");
        }
    }

    private static BigDecimal titleKey(Num value) {
        return Decimals.written(value).stripTrailingZeros();
    }

    boolean admits(Num raw) {
        return (min == null || raw.compareTo(min) >= 0) && (max == null || raw.compareTo(max) <= 0);
    }

    Value titleOf(@Nullable Num value) {
        return value == null || titles.isEmpty() ? Value.NULL : titles.getOrDefault(titleKey(value), Value.NULL);
    }
}
