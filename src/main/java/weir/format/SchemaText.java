package weir.format;

import java.util.Map;
import weir.message.InputFormat;

/**
 * A schema as a registry has it.
 *
 * @param references the text of each schema that it needs, by the name that refers to it, and each after those that it needs
 */
public record SchemaText(InputFormat format, String text, Map<String, String> references) {
    /** The most that a schema may have, with all of its references. */
    public static final int MAX_BYTES = 4 << 20;

    public static final String TOO_LARGE = "larger than the limit of " + (MAX_BYTES >> 20) + " MiB";

    public int length() {
        return text.length()
                + references.values().stream().mapToInt(String::length).sum();
    }
}
