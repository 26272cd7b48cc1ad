package weir.importer;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import weir.row.Row;
import weir.value.Path;

/** Hands out the names of a row's fields, each once. */
public final class Naming {
    /** The fields that weir itself may put in a row with a window. */
    public static final List<String> OWN_FIELDS = List.of(
            Row.WINDOW_START, Row.WINDOW_END, Row.REVISION, Row.CYCLE_START, Row.CYCLE_END, Row.RESET, Row.TRUNCATED);

    private static final int LONGEST = 60;

    private final Set<String> taken = new HashSet<>(OWN_FIELDS);

    public Naming(Collection<String> reserved) {
        taken.addAll(reserved);
    }

    /** A name that suits a pipeline and its topics. */
    public static String ofPipeline(String title, String fallback) {
        String letters = Normalizer.normalize(title, Normalizer.Form.NFD).replaceAll("\\p{M}", "");
        String name = joined(letters.toLowerCase(Locale.ROOT), "[^a-z0-9]+", "-");
        return name.isEmpty() ? fallback : name;
    }

    /** The value of {@code input.key}: a list where the paths' own names are free, and else a map. */
    public String key(List<Path> paths) {
        List<String> members = new ArrayList<>();
        boolean renamed = false;
        for (Path path : paths) {
            String own = path.lastName();
            String name = own.isBlank() || !taken.add(own) ? figure(path, "key") : own;
            renamed |= !name.equals(own);
            members.add(Yaml.scalar(name) + ": " + Yaml.path(path));
        }
        List<String> plain = paths.stream().map(Yaml::path).toList();
        return renamed ? "{" + String.join(", ", members) + "}" : Yaml.list(plain);
    }

    /** A name that needs no quotes, as {@code CO_GT_avg} for the column "CO(GT)". */
    public String figure(Path field, String suffix) {
        Path inRow = field.inRow();
        String name = word(inRow.lastName()) + "_" + suffix;
        return free(taken.contains(name) ? word(inRow.toString()) + "_" + suffix : name);
    }

    /** That name or, if it is taken, that name with a number. */
    public String free(String wanted) {
        String name = wanted;
        for (int number = 2; !taken.add(name); number++) {
            name = wanted + "_" + number;
        }
        return name;
    }

    private static String word(String name) {
        String word = joined(Normalizer.normalize(name, Normalizer.Form.NFC), "[^\\p{L}\\p{Nd}]+", "_");
        return word.isEmpty() ? "field" : word;
    }

    private static String joined(String text, String gaps, String joint) {
        String start = text.substring(0, Math.min(text.length(), LONGEST));
        return start.replaceAll(gaps, " ").strip().replace(" ", joint);
    }
}
