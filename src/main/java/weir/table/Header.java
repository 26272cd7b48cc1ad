package weir.table;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.value.Path;

/**
 * The names of a table's columns.
 *
 * @param line where they end; 0 if the file does not have them
 */
record Header(long line, Separator separator, List<String> names) {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("(?<=[^\\h\\v#])[\\h\\v]++(?!$)");

    /** The same for two names that differ only in letter case, spaces or the form of their accents. */
    static String loosely(String name) {
        StringBuilder loose = new StringBuilder();
        for (char next : Normalizer.normalize(name, Normalizer.Form.NFKC).toCharArray()) {
            // Some tools mark their header as a comment.
            if (!Separator.isPadding(next) && (next != '#' || !loose.isEmpty() || name.length() == 1)) {
                loose.append(next);
            }
        }
        return loose.toString().toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    /** The loose names that match a column: {@code Device Id} is {@code deviceid} and {@code device_id}. */
    static List<String> spellings(String name) {
        return List.of(loosely(name), loosely(BETWEEN_WORDS.matcher(name).replaceAll("_")));
    }

    /** The name of the column that serves a path: {@code a.b} for the member b of a, {@code a[0]} for an item. */
    static String nameOf(Path path) {
        Path names = path.readsEnvelope() ? path : path.inRow();
        return IntStream.range(0, names.depth()).mapToObj(names::name).collect(Collectors.joining("."));
    }

    /** How many of the paths have a column. */
    int count(List<Path> paths) {
        List<String> loose =
                names.stream().flatMap(name -> spellings(name).stream()).toList();
        return (int) paths.stream()
                .filter(path -> loose.contains(loosely(nameOf(path))))
                .count();
    }

    /** The number of columns, less those at the end that have no name. */
    int width() {
        return width(names);
    }

    static int width(List<String> cells) {
        int width = cells.size();
        while (width > 0 && Separator.isFiller(cells.get(width - 1))) {
            width--;
        }
        return width;
    }

    /** Whether a row is this header again, as in files that were joined. */
    boolean isRepeatedBy(List<String> cells) {
        int width = width();
        for (int at = 0; at < width; at++) {
            if (at == cells.size() || !cells.get(at).equalsIgnoreCase(names.get(at))) {
                return false;
            }
        }
        return true;
    }
}
