package weir.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weir.testing.Seeds;
import weir.value.Path;

class IdentifiersTest {
    private static List<String> names(boolean avro, String... paths) {
        return Identifiers.of(Stream.of(paths).map(Path::parse).toList(), avro);
    }

    @Test
    void aFitNameStaysAndOthersKeepTheirWords() {
        String[] paths = {"_kWh__a", "\"Verbrauch (kWh)\"", "t.mean", "\"Zähler m³\"", "\"a\\\"; DROP\"", "\"1h\""};
        assertThat(names(false, paths))
                .containsExactly("_kWh__a", "Verbrauch_kWh", "t_mean", "Zähler_m³", "a_DROP", "1h");
        assertThat(names(true, paths))
                .containsExactly("_kWh__a", "Verbrauch_kWh", "t_mean", "Zahler_m3", "a_DROP", "_1h");
    }

    @Test
    void namesThatCollideDoNotDependOnTheirOrder() {
        List<String> names = names(false, "a.b", "a_b", "\"a b\"", "xmax");
        assertThat(names).doesNotHaveDuplicates().element(1).isEqualTo("a_b");
        assertThat(names.get(3)).matches("xmax_\\p{XDigit}{8}");
        assertThat(names(false, "xmax", "\"a b\"", "a.b")).containsExactly(names.get(3), names.get(2), names.get(0));
    }

    @Test
    void anyNamesBecomeDistinctAndLegal() {
        Seeds.repeat(20, random -> {
            List<String> parts =
                    List.of("a", "A", "_", " ", "\"", "1", "温", "é", "𝒳", "%", "x".repeat(31), "温".repeat(20));
            List<Path> paths = Stream.generate(() -> Path.of(random.ints(random.nextInt(5), 0, parts.size())
                            .mapToObj(parts::get)
                            .collect(Collectors.joining())))
                    .limit(50)
                    .toList();
            for (boolean avro : List.of(true, false)) {
                assertThat(Identifiers.of(paths, avro)).doesNotHaveDuplicates().allSatisfy(name -> {
                    assertThat(name.getBytes(StandardCharsets.UTF_8).length).isBetween(1, 63);
                    assertThat(name).matches(avro ? "[A-Za-z_]\\w*" : "[^\"% ]+");
                });
            }
        });
    }
}
