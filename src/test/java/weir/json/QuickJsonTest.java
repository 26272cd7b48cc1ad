package weir.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weir.testing.Seeds;
import weir.value.Path;
import weir.value.Value;

class QuickJsonTest {
    private static final String[] SCALARS =
            ("0 -0 -0.0 7 -12 0.1 27.23 -1013.25 1e3 1E-2 2.5e+10 1e999 007 1. .5 - NaN "
                            + "123456789012345678 1234567890123456789 0.30000000000000004 999999999999999.9 true false null nul "
                            + "\"\" \"dev-00001\" \"Ünit\" \"温度\" \"😀\" \"a\\nb\" \"\\u00e9\" \"\\x\" \"long-enough-for-two-words\"")
                    .split(" ");
    private static final String[] NAMES = {"a", "b", "", "é", "temperature_1", "temperature_2", "\\u0061"};
    private static final List<Selection> SELECTIONS = List.of(
            Selection.ALL,
            Selection.of(List.of()),
            Selection.of(Stream.of("a", "b.a", "b[0].é", "temperature_2")
                    .map(Path::parse)
                    .toList()));

    private static String json(Random random, int depth) {
        int kind = depth == 0 ? random.nextInt(2) : random.nextInt(depth > 3 ? 2 : 0, 6);
        if (kind > 1) {
            return random.nextInt(5) == 0 ? Double.toString(random.nextInt() / 1000.0) : Seeds.pick(random, SCALARS);
        }
        String space = Seeds.pick(random, "", "", " ", "\r\n\t");
        return IntStream.range(0, random.nextInt(4))
                .mapToObj(n -> (kind == 0 ? "\"" + Seeds.pick(random, NAMES) + "\"" + space + ":" : "")
                        + json(random, depth + 1))
                .collect(Collectors.joining(
                        "," + space, (kind == 0 ? "{" : "[") + space, space + (kind == 0 ? "}" : "]")));
    }

    @Test
    void whatItReadsIsWhatJacksonReads() throws Json.Unreadable {
        Random random = new Random(1);
        int read = 0;
        for (int round = 0; round < 100_000 * Integer.getInteger("weir.seeds", 1); round++) {
            byte[] bytes = json(random, 0).getBytes(StandardCharsets.UTF_8);
            if (random.nextBoolean()) {
                bytes[random.nextInt(bytes.length)] =
                        random.nextBoolean() ? (byte) random.nextInt() : bytes[random.nextInt(bytes.length)];
            }
            int length = random.nextInt(10) == 0 ? random.nextInt(bytes.length) : bytes.length;
            Selection selection = SELECTIONS.get(round % SELECTIONS.size());
            Value quick = QuickJson.parse(bytes, 0, length, selection);
            if (quick != null) {
                read++;
                assertThat(quick).isEqualTo(Json.parseWithJackson(bytes, 0, length, selection));
            }
        }
        assertThat(read).isGreaterThan(20_000);
    }
}
