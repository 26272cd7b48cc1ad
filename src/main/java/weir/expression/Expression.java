package weir.expression;

import java.util.List;
import weir.value.Path;
import weir.value.Value;

/** The right side of one {@code derive}. Its text is part of the fingerprint of stored state. Thread-safe. */
public interface Expression {
    /** The fields that it reads. */
    List<Path> inputs();

    /** Those of its inputs that only a number can fill, so that anything else there is a {@code bad_value}. */
    List<Path> numericInputs();

    /**
     * Null if an input is absent or unfit, or if the result is no finite number. Never throws.
     *
     * @param values of its inputs, in their order; it may overwrite them
     */
    Value evaluate(Value[] values);
}
