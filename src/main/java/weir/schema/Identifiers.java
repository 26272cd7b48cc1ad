package weir.schema;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.codec.Digest;
import weir.value.Path;

/** Turns users' names into ones that Avro, PostgreSQL and a sink between them all take. */
final class Identifiers {
    /** PostgreSQL would cut a longer name, and two could then be the same. */
    private static final int MOST_BYTES = 63;

    /** PostgreSQL has them in every table. */
    private static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

    private static final Pattern NOT_IN_AVRO = Pattern.compile("[^A-Za-z0-9_]+");
    private static final Pattern NOT_IN_SQL = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_]+");

    private Identifiers() {}

    /**
     * A name for each path, no two alike. One that is fit stays; {@code a.b} and {@code "a (b)"} become {@code a_b}. Where that
     * is taken, empty or too long, it ends in a digest of the path, so that no column's name depends on their order.
     *
     * @param avro whether only ASCII will do
     */
    static List<String> of(List<Path> paths, boolean avro) {
        List<String> plain = paths.stream().map(path -> plain(path, avro)).toList();
        Map<String, Long> uses = plain.stream().collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        Set<String> taken = new HashSet<>(SYSTEM_COLUMNS);
        List<String> names = new ArrayList<>();
        for (int at = 0; at < paths.size(); at++) {
            String name = plain.get(at);
            boolean free = uses.getOrDefault(name, 0L) == 1 || paths.get(at).equals(Path.of(name));
            if (!free || name.isEmpty() || bytesOf(name) > MOST_BYTES || !taken.add(name)) {
                Digest digest = new Digest().add(paths.get(at).toString());
                do {
                    name = cut(plain.get(at), MOST_BYTES - 9) + "_"
                            + HexFormat.of().toHexDigits((int) digest.add(0).value());
                } while (uses.containsKey(name) || !taken.add(name));
            }
            names.add(name);
        }
        return names;
    }

    private static String plain(Path path, boolean avro) {
        String joined = IntStream.range(0, path.depth()).mapToObj(path::name).collect(Collectors.joining(" "));
        // Takes the accents off letters, and makes m3 of m³.
        String letters =
                avro ? Normalizer.normalize(joined, Normalizer.Form.NFKD).replaceAll("\\p{M}", "") : joined;
        String name = (avro ? NOT_IN_AVRO : NOT_IN_SQL)
                .splitAsStream(letters)
                .filter(word -> !word.isEmpty())
                .collect(Collectors.joining("_"));
        return avro && name.matches("[0-9].*") ? "_" + name : name;
    }

    private static String cut(String name, int bytes) {
        String start =
                name.substring(0, name.offsetByCodePoints(0, Math.min(bytes, name.codePointCount(0, name.length()))));
        while (bytesOf(start) > bytes) {
            start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
        }
        return start;
    }

    private static int bytesOf(String name) {
        return name.getBytes(StandardCharsets.UTF_8).length;
    }
}
