package weir.value;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An immutable JSON value. An absent field and a null one are both {@link #NULL}. */
public sealed interface Value permits Value.Null, Value.Bool, Value.Text, Value.Items, Num, Fields {
    /** The deepest nesting of a message, and of a path. */
    int MAX_DEPTH = 100;

    Value NULL = Null.INSTANCE;

    default boolean isNull() {
        return this == NULL;
    }

    /** The finite number that this stands for in arithmetic: itself, numeric text, or a boolean as 1 or 0. */
    default @Nullable Num number() {
        return null;
    }

    /** Text without its quotes, and anything else as JSON. */
    default String text() {
        return JsonText.of(this);
    }

    /** About how many bytes of heap it takes. */
    default long weight() {
        return 24;
    }

    enum Null implements Value {
        INSTANCE
    }

    enum Bool implements Value {
        FALSE,
        TRUE;

        public static Bool of(boolean value) {
            return value ? TRUE : FALSE;
        }

        @Override
        public Num number() {
            return Num.of(this == TRUE ? 1 : 0);
        }
    }

    record Text(String text) implements Value {
        @Override
        public @Nullable Num number() {
            return Num.parse(text);
        }

        @Override
        public long weight() {
            return 56L + text.length();
        }
    }

    record Items(List<Value> items) implements Value {
        public static <T> Items of(List<T> things, Function<T, Value> toValue) {
            return new Items(things.stream().map(toValue).toList());
        }

        @Override
        public long weight() {
            long weight = 64;
            for (Value item : items) {
                weight += 4 + item.weight();
            }
            return weight;
        }
    }
}
