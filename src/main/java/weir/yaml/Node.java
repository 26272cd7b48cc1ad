package weir.yaml;

import java.util.List;

/** A piece of YAML and the line on which it starts. Aliases and merge keys are already resolved. */
public sealed interface Node {
    int line();

    /** Whether nothing is written, as after {@code merge:} with nothing below it. */
    default boolean isBlank() {
        return this instanceof Scalar scalar && scalar.plain() && scalar.text().isEmpty();
    }

    /** @param plain whether it had no quotes, and so may be a number, a boolean or null */
    record Scalar(int line, String text, boolean plain) implements Node {
        public boolean isNull() {
            return plain && (text.equals("~") || text.equalsIgnoreCase("null"));
        }
    }

    record Sequence(int line, List<Node> items) implements Node {}

    record Mapping(int line, List<MappingEntry> entries) implements Node {}

    /** Stands for something whose problem is already reported. */
    record Invalid(int line) implements Node {}

    /** @param bare whether it had no colon, as the {@code b} of {@code {a: 1, b}} */
    record MappingEntry(Scalar name, Node value, boolean bare) {}
}
