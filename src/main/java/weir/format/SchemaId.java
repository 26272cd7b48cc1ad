package weir.format;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How a message names its schema: by a number or, where there is one, by a GUID. */
public record SchemaId(int number, @Nullable UUID guid) {
    public static SchemaId of(int number) {
        return new SchemaId(number, null);
    }

    @Override
    public String toString() {
        return guid == null ? Integer.toString(number) : guid.toString();
    }
}
