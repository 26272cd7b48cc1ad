package weir.config;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.window.WindowSettings;

/** Checks a sliding window's {@code size} against its {@code every}. */
final class SlidingSizes {
    private static final List<CalendarDuration> USUAL_STEPS = Stream.of(
                    "10ms 100ms 1s 5s 10s 30s 1m 5m 10m 15m 30m 1h 6h 12h 1d 7d 12mo".split(" "))
            .map(CalendarDuration::parse)
            .toList();

    private SlidingSizes() {}

    /** Null if they fit. */
    static @Nullable String problemWith(CalendarDuration size, CalendarDuration every) {
        long times = size.longest() / every.longest();
        if (times == 0) {
            return every + " is longer than the size, so readings would fall between windows; for windows of " + every
                    + " that start every " + size + ", swap the two";
        }
        if (times > WindowSettings.MAX_OVERLAP) {
            String longer = USUAL_STEPS.stream()
                    .filter(step ->
                            divides(step, size) && size.longest() / step.longest() <= WindowSettings.MAX_OVERLAP)
                    .findFirst()
                    .map(step -> "every: " + step + ", or ")
                    .orElse("");
            return "the size " + size + " is more than " + WindowSettings.MAX_OVERLAP + " times " + every + "; write "
                    + longer + "size: " + multiple(every, WindowSettings.MAX_OVERLAP);
        }
        if (divides(every, size)) {
            return null;
        }
        String cause = "the size " + size + " is no whole multiple of " + every;
        return size.months() > 0 && every.months() == 0
                ? cause + ", since months differ in length; write every in months, or size: "
                        + multiple(every, Math.max(1, size.months() * 30 * Times.DAY / every.micros()))
                : cause + "; write size: " + multiple(every, times) + " or size: " + multiple(every, times + 1);
    }

    private static boolean divides(CalendarDuration step, CalendarDuration size) {
        return (step.months() > 0) == (size.months() > 0) && size.longest() % step.longest() == 0;
    }

    private static CalendarDuration multiple(CalendarDuration step, long times) {
        return new CalendarDuration((int) (step.months() * times), step.micros() * times);
    }
}
