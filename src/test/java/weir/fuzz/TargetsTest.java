package weir.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weir.testing.Messages;
import weir.testing.Seeds;
import weir.testing.Values;
import weir.value.JsonText;

class TargetsTest {
    static List<String> targets() {
        return Fuzzer.TARGETS;
    }

    @ParameterizedTest
    @MethodSource("targets")
    void damagedInputIsReadOrRefused(String target) {
        List<byte[]> samples = Fuzzer.samples(target);
        assertThat(samples).allMatch(sample -> Targets.run(target, sample));
        Seeds.repeat(
                List.of("state", "message", "kcat", "container").contains(target) ? 400 : 4000,
                random -> Targets.run(target, Values.damaged(random, samples.get(random.nextInt(samples.size())))));
    }

    @Test
    void wellFormedMessagesWithOutlandishValuesStopNothing() {
        Seeds.repeat(200, random -> {
            StringBuilder input = new StringBuilder().append((char) random.nextInt(MessageTarget.PIPELINES.size()));
            for (int line = 0; line < 14; line++) {
                input.append("{\"id\":").append(random.nextInt(9) > 0 ? "1" : outlandish(random));
                input.append(",\"ts\":")
                        .append(random.nextInt(9) > 0 ? "" + (1782863000 + random.nextInt(200)) : outlandish(random));
                input.append(",\"until\":").append(random.nextInt(9) > 0 ? "1782863900" : outlandish(random));
                for (String name :
                        List.of("a", "b", "c", "s", "o", "xs", "\\u0000key", "\\udc00", "", "window_start")) {
                    input.append(",\"").append(name).append("\":").append(outlandish(random));
                }
                input.append(",\"list\":[{},").append(outlandish(random)).append("]}\n");
            }
            Targets.run("message", Messages.utf8(input.toString()));
        });
    }

    private static String outlandish(Random random) {
        if (random.nextBoolean()) {
            return JsonText.of(Values.any(random));
        }
        return Seeds.pick(
                random,
                "NaN",
                "-Infinity",
                "1e999",
                "1.7e308",
                "-1.7e308",
                "4.9e-324",
                "-0.0",
                "9".repeat(308),
                "9".repeat(900),
                "-9223372036854775808",
                "9223372036854775807",
                "\"\\ud800\"",
                "\"\\ud800x\\u0000\"",
                "[NaN,[1e999]]",
                "{\"x\":NaN}",
                "\"0001-01-01\"",
                "\"9999-12-31T23:59:59.999999\"",
                "-62135596800");
    }
}
