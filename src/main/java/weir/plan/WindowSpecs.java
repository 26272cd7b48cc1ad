package weir.plan;

import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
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

    /** An episode reaches a roll-up only once it has ended, which may be months after the window that holds its start. */
    private static final long LEAST_CORRECTIONS_OVER_EPISODES = 400 * Times.DAY;

    private final WindowSpec usual;
    private final Map<String, WindowSpec> byTag = new HashMap<>();
    private final int tagField;

    /** @param all the config's pipelines, among which are those that it rolls up */
    WindowSpecs(PipelineSettings settings, List<PipelineSettings> all) {
        WindowSettings window = settings.window() == null ? NO_WINDOW : settings.window();
        usual = spec(window, settings, all);
        CycleSettings cycles = settings.cycles();
        if (cycles != null) {
            cycles.periods().forEach((tag, period) -> byTag.put(tag, spec(window.withSize(period), settings, all)));
        }
        tagField = settings.input().key().size() - 1;
    }

    private static WindowSpec spec(WindowSettings window, PipelineSettings settings, List<PipelineSettings> all) {
        CycleSettings cycles = settings.cycles();
        long drift = cycles == null ? 0 : cycles.driftOrDefault(window.size());
        long corrections = window.correctionsOrDefault(settings.input().hasSpans());
        if (window.corrections() == null && restsOnEpisodes(settings, all)) {
            corrections = Math.max(corrections, LEAST_CORRECTIONS_OVER_EPISODES);
        }
        return new WindowSpec(
                new TumblingWindows(window), window.overlap(), drift, window.graceOrDefault(), corrections);
    }

    private static boolean restsOnEpisodes(PipelineSettings settings, List<PipelineSettings> all) {
        PipelineSettings below = settings.below(all);
        return below != null && (below.hasEpisodes() || restsOnEpisodes(below, all));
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
