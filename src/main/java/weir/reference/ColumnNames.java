package weir.reference;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/** The columns that are read from a table, however it spells them. Not thread-safe. */
public final class ColumnNames {
    private static final int MOST_SPELLINGS = 10_000;

    /** A file must have these, and the header of a CSV file is found by them. */
    final List<String> required;

    final List<String> all;

    /** Their cells may be numbers and booleans. Any other is taken as it is written, so that a device 007 is not 7. */
    final List<String> typed;

    private final Map<String, String> bySpelling = new HashMap<>();

    public ColumnNames(List<String> required, List<String> optional, List<String> typed) {
        this.required = required;
        this.typed = typed;
        all = Stream.concat(required.stream(), optional.stream()).toList();
    }

    /** "Sensor ID" and "sensorId" are sensor_id. */
    public static String plain(String name) {
        return isPlain(name)
                ? name
                : name.strip().replaceAll("(?<=[a-z])(?=[A-Z])|[\\h-]+", "_").toLowerCase(Locale.ROOT);
    }

    private static boolean isPlain(String name) {
        for (int at = 0; at < name.length(); at++) {
            char c = name.charAt(at);
            if ((c < 'a' || c > 'z') && c != '_' && (c < '0' || c > '9')) {
                return false;
            }
        }
        return true;
    }

    /** The column that a name in the table stands for. */
    String resolve(String name) {
        if (bySpelling.size() > MOST_SPELLINGS) {
            bySpelling.clear();
        }
        return bySpelling.computeIfAbsent(name, this::find);
    }

    private String find(String name) {
        String plain = plain(name);
        return all.contains(name)
                ? name
                : all.stream()
                        .filter(known -> plain(known).equals(plain))
                        .findFirst()
                        .orElse(plain);
    }

    /** @throws UserError if the value is no object */
    public ReferenceRow row(Value row) {
        if (row instanceof Fields members) {
            return new ReferenceRow(members, this::resolve);
        }
        throw new UserError("a row must be an object with its columns as members, and this is " + Wording.quote(row));
    }
}
