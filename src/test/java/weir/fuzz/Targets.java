package weir.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.function.Supplier;
import weir.aggregate.Accumulator;
import weir.aggregate.Aggregate;
import weir.time.CalendarDuration;
import weir.time.IsoTime;
import weir.time.TimeFormat;
import weir.time.Times;
import weir.time.WrittenTime;
import weir.value.Num;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

/**
 * What must hold for any input to weir's own parsers. Each target returns whether the input was accepted.
 * {@link Fuzzer} runs them under Jazzer, and {@link TargetsTest} on seeded damage.
 */
final class Targets {
    private Targets() {}

    static boolean run(String target, byte[] input) {
        String text = new String(input, StandardCharsets.UTF_8);
        String[] halves = (text + "\n").split("\n", -1);
        try {
            return switch (target) {
                case "path" -> path(text);
                case "length" -> length(text);
                case "call" -> call(halves[0], halves[1]);
                case "time" -> time(text);
                case "pattern" -> inRange(TimeFormat.of(halves[0]).read(new Value.Text(halves[1])));
                case "number" -> number(text);
                case "frame" -> BinaryTargets.frame(input);
                case "kcat" -> BinaryTargets.kcat(input);
                case "container" -> BinaryTargets.container(input);
                case "state" -> StateTarget.read(input);
                case "message" -> MessageTarget.send(input);
                default -> throw new IllegalArgumentException("there is no target " + target);
            };
        } catch (UserError e) {
            assertThat(e.getMessage()).isNotBlank().doesNotContain("\n");
            return false;
        }
    }

    private static boolean path(String text) {
        Path path = Path.parse(text);
        assertThat(orNull(() -> Path.parse(path.toString()))).as(text).isEqualTo(path);
        return true;
    }

    private static boolean length(String text) {
        CalendarDuration length = CalendarDuration.parse(text);
        assertThat(orNull(() -> CalendarDuration.parse(length.toString())))
                .as(text)
                .isEqualTo(length);
        return true;
    }

    private static <T> T orNull(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (UserError e) {
            return null;
        }
    }

    private static boolean call(String name, String call) {
        Aggregate aggregate = Aggregate.parse(name, call);
        assertThat(aggregate.call().toString())
                .startsWith(aggregate.call().function().label());
        assertThat(aggregate.outputFor("field").depth()).isPositive();
        assertThat(Accumulator.of(aggregate.call()).result()).isNotNull();
        return true;
    }

    private static boolean time(String text) {
        try {
            OffsetDateTime known = OffsetDateTime.parse(text);
            if (text.matches("[0-9]{4}-.*[0-9]([Zz]|[+-][0-9]{2}:[0-9]{2})")) {
                assertThat(IsoTime.parse(text)).as(text).isEqualTo(new WrittenTime(Times.of(known.toInstant()), false));
            }
            return true;
        } catch (DateTimeParseException e) {
            return inRange(TimeFormat.AUTOMATIC.read(new Value.Text(text)));
        }
    }

    private static boolean inRange(WrittenTime time) {
        if (time != null) {
            assertThat(time.micros()).isBetween(Times.EARLIEST, Times.LATEST);
        }
        return time != null;
    }

    private static boolean number(String text) {
        Num number = Num.parse(text);
        if (number instanceof Num.Real real) {
            assertThat(real.value()).as(text).isFinite().isEqualTo(Double.parseDouble(text.strip()));
        } else if (number != null) {
            assertThat(number.toDecimal()).as(text).isEqualTo(new BigDecimal(text.strip()));
        }
        return number != null;
    }
}
