package weir.http;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import weir.json.Json;
import weir.value.Value;

/** Reads the several values of a key field that Grafana puts in one parameter. */
final class KeyValues {
    /** Grafana joins values with a bare comma and escapes none, so one before a space is taken for part of a value. */
    private static final Pattern SEPARATOR = Pattern.compile(",(?! )");

    private KeyValues() {}

    /** The items of {@code {a,b}} or {@code ["a","b"]}, Grafana's formats glob and json. Any other text stands for itself. */
    static List<String> of(String text) {
        if (text.startsWith("{")
                && text.endsWith("}")
                && SEPARATOR.matcher(text).find()) {
            return List.of(SEPARATOR.split(text.substring(1, text.length() - 1), -1));
        }
        try {
            if (text.startsWith("[") && Json.parse(text.getBytes(StandardCharsets.UTF_8)) instanceof Value.Items list) {
                return list.items().stream().map(Value::text).toList();
            }
            return List.of(text);
        } catch (Json.Unreadable e) {
            return List.of(text);
        }
    }
}
