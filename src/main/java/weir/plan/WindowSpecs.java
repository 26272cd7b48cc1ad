package weir.plan;

import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import weir.counter.CycleSettings;
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.window.TumblingWindows;
import weir.window.WindowSettings;
import weir.window.WindowSpec;

/** Which windows each series of a pipeline has: the usual ones, or those of its tag's period. */
final class WindowSpecs {
    /** Records that are rows of their own are not windowed, so only the waiting of this one counts. */
    private static final WindowSettings NO_WINDOW = new WindowSettings(
            CalendarDuration.of(Times.HOUR),
            ZoneOffset.UTC,
            CalendarDuration.ZERO,
            CalendarDuration.ZERO,
            null,
            false,
            null,
            null);

    private final WindowSpec usual;
    private final Map<String, WindowSpec> byTag = new HashMap<>();
    private final int tagField;

    WindowSpecs(PipelineSettings settings) {
        WindowSettings window = settings.window() == null ? NO_WINDOW : settings.window();
        usual = spec(window, settings);
        CycleSettings cycles = settings.cycles();
        if (cycles != null) {
            cycles.periods().forEach((tag, period) -> byTag.put(tag, spec(window.withSize(period), settings)));
        }
        tagField = settings.input().key().size() - 1;
    }

    private static WindowSpec spec(WindowSettings window, PipelineSettings settings) {
        CycleSettings cycles = settings.cycles();
        long drift = cycles == null ? 0 : cycles.driftOrDefault(window.size());
        long corrections = window.correctionsOrDefault(settings.input().hasSpans());
        return new WindowSpec(
                new TumblingWindows(window), window.overlap(), drift, window.graceOrDefault(), corrections);
    }

    WindowSpec of(SeriesKey series) {
        return byTag.isEmpty()
                ? usual
                : byTag.getOrDefault(series.texts().get(tagField).text(), usual);
    }

    Interval widen(Interval range, int more) {
        long start = range.start();
        long end = range.end();
        for (WindowSpec spec : all().toList()) {
            Interval wide = spec.widen(range, more);
            start = Math.min(start, wide.start());
            end = Math.max(end, wide.end());
        }
        return new Interval(start, end);
    }

    private Stream<WindowSpec> all() {
        return Stream.concat(Stream.of(usual), byTag.values().stream());
    }

    long longestDelay() {
        return all().mapToLong(WindowSpec::delay).max().orElseThrow();
    }
}
