package weir.schema;

import org.jspecify.annotations.Nullable;
import weir.value.ColumnType;
import weir.value.Path;

/**
 * One column of a pipeline's rows.
 *
 * @param path its place in a row after {@code output}
 * @param nameInKey its name in the Kafka key in JSON, which {@code rename} does not change; null if it is not there
 * @param inValue false for a part of the Kafka key that {@code output.fields} leaves out
 * @param required whether it is never null
 */
record TypedColumn(Path path, Typing typing, @Nullable String nameInKey, boolean inValue, boolean required) {
    /** Stands for an absent key field in a primary key, which takes no null. Empty text is a key of its own. */
    static final String NO_KEY = "(none)";

    ColumnType type() {
        return typing.type();
    }

    boolean inKey() {
        return nameInKey != null;
    }
}
