package weir.window;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.expression.Expression;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Path;

/**
 * The settings of a {@code window} that follows a condition, or its key's silences.
 *
 * @param condition its {@code while}; null if it always holds
 * @param delay its {@code for}
 * @param silent if this is set, no other is
 */
public record EpisodeSettings(
        @Nullable Expression condition,
        @Nullable Expression until,
        List<Path> by,
        CalendarDuration delay,
        CalendarDuration gap,
        @Nullable CalendarDuration silent) {
    public static final long DEFAULT_GRACE = 10 * Times.SECOND;

    /** The fields that decide where episodes start and end. */
    public List<Path> inputs() {
        return Stream.concat(by.stream(), expressions().flatMap(expression -> expression.inputs().stream()))
                .distinct()
                .toList();
    }

    /** Those of them that only a number can fill. */
    public List<Path> numericInputs() {
        return inputs().stream()
                .filter(input -> !by.contains(input)
                        && expressions()
                                .filter(expression -> expression.inputs().contains(input))
                                .allMatch(
                                        expression -> expression.numericInputs().contains(input)))
                .toList();
    }

    /** Those of them that {@code prev} or {@code since} reads. */
    public List<Path> recalled() {
        return expressions()
                .flatMap(expression -> expression.recalled().stream())
                .toList();
    }

    /** Whether the clock and the calendar of its zone have a say. */
    public boolean readsTime() {
        return expressions().anyMatch(Expression::readsTime);
    }

    public Stream<Expression> expressions() {
        return Stream.of(condition, until).filter(Objects::nonNull);
    }

    /** How far back a reading can change whether there is an episode. */
    public long lookBack() {
        return delay.longest() + gap.longest();
    }
}
