package weir.aggregate;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** A field that is judged as a counter, with the value at which it wraps, or null. */
public record Counter(Path field, Value wrap) {
    /** In place of a wrap: the field may go either way, and every reading of it is true. */
    private static final Value SIGNED = Value.Bool.TRUE;

    /** The one that the call reads at that field. */
    public static Counter of(Call call, Path field) {
        return new Counter(field, wrapOf(call));
    }

    public static Value wrapOf(Call call) {
        return call.function() == Function.CHANGE ? SIGNED : call.argument();
    }

    public boolean isSigned() {
        return wrap == SIGNED;
    }

    /** Sorted, so that equal states have equal bytes. */
    public static List<Counter> inOrder(Collection<Counter> counters) {
        List<Counter> sorted = new ArrayList<>(counters);
        sorted.sort(Comparator.comparing(Counter::toString));
        return sorted;
    }

    public Call increase() {
        return isSigned()
                ? new Call(Function.CHANGE, field, false, null, Value.NULL)
                : new Call(Function.INCREASE, field, false, null, wrap);
    }

    public @Nullable Num valueIn(Fields record) {
        return field.in(record).number();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Counter that && field.equals(that.field) && wrap.equals(that.wrap));
    }

    /** Two counters of one field are rare. */
    @Override
    public int hashCode() {
        return field.hashCode();
    }

    public void write(Encoder out) {
        out.path(field).value(wrap);
    }

    public static Counter read(Decoder in) {
        return new Counter(in.path(), in.value());
    }
}
