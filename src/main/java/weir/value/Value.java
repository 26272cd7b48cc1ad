package weir.value;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON value. An absent field and a null one are both {@link #NULL}.
 *
 * <p>It is a class, and its kinds are no records, because Java 17 remembers only the last interface that it has tested a
 * class for. Threads that test for two in turn fight over that memory.
 */
public abstract sealed class Value permits Value.Null, Value.Bool, Value.Text, Value.Items, Num, Fields {
    /** The deepest nesting of a message, and of a path. */
    public static final int MAX_DEPTH = 100;

    public static final Value NULL = new Null();

    Value() {}

    public final boolean isNull() {
        return this == NULL;
    }

    /** The finite number that this stands for in arithmetic: itself, numeric text, or a boolean as 1 or 0. */
    public @Nullable Num number() {
        return null;
    }

    /** Text without its quotes, and anything else as JSON. */
    public String text() {
        return JsonText.of(this);
    }

    /** About how many bytes of heap it takes. */
    public long weight() {
        return 24;
    }

    @Override
    public final String toString() {
        return JsonText.of(this);
    }

    static final class Null extends Value {
        private Null() {}
    }

    public static final class Bool extends Value {
        public static final Bool FALSE = new Bool();
        public static final Bool TRUE = new Bool();

        private Bool() {}

        public static Bool of(boolean value) {
            return value ? TRUE : FALSE;
        }

        @Override
        public Num number() {
            return Num.of(this == TRUE ? 1 : 0);
        }

        @Override
        public String text() {
            return String.valueOf(this == TRUE);
        }
    }

    public static final class Text extends Value {
        private final String text;

        public Text(String text) {
            this.text = text;
        }

        @Override
        public String text() {
            return text;
        }

        @Override
        public @Nullable Num number() {
            return Num.parse(text);
        }

        @Override
        public long weight() {
            return 56L + text.length();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Text that && text.equals(that.text);
        }

        @Override
        public int hashCode() {
            return text.hashCode();
        }
    }

    public static final class Items extends Value {
        private final List<Value> items;

        public Items(List<Value> items) {
            this.items = items;
        }

        public static <T> Items of(List<T> things, Function<T, Value> toValue) {
            return new Items(things.stream().map(toValue).toList());
        }

        public List<Value> items() {
            return items;
        }

        @Override
        public long weight() {
            long weight = 64;
            for (Value item : items) {
                weight += 4 + item.weight();
            }
            return weight;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Items that && items.equals(that.items);
        }

        @Override
        public int hashCode() {
            return items.hashCode();
        }
    }
}
