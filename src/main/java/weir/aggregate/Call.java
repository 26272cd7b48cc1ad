package weir.aggregate;

import org.jspecify.annotations.Nullable;
import weir.value.JsonText;
import weir.value.Path;
import weir.value.Value;

/**
 * A function with its arguments, such as {@code percentile(payload.t, 95)}.
 *
 * @param input {@link Path#ROOT} in {@code count()}; with a wildcard, the object whose members it stands for
 * @param argument a rank, a unit of time in microseconds, a value to time or a wrap; else null
 */
public record Call(
        Function function,
        Path input,
        boolean wildcard,
        @Nullable Path weight,
        Value argument) {
    /** @throws UserError if the text is no call of a known function with fitting arguments */
    public static Call parse(String text) {
        return CallParser.parse(text);
    }

    public Call withArgument(Value other) {
        return new Call(function, input, wildcard, weight, other);
    }

    /** What a wildcard does for the field of that name. */
    Call forField(String name) {
        return new Call(function, input.then(name), false, weight, argument);
    }

    /** The canonical spelling. The labels of stored accumulators are digests of it. */
    @Override
    public String toString() {
        String first = wildcard ? (input.depth() == 0 ? "*" : input + ".*") : input.toString();
        String second = weight != null ? ", " + weight : argument.isNull() ? "" : ", " + JsonText.of(argument);
        return function.label() + "(" + first + second + ")";
    }
}
