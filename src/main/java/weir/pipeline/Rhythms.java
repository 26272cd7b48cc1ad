package weir.pipeline;

import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import weir.counter.CycleSettings;
import weir.value.Interval;
import weir.value.Length;
import weir.value.SeriesKey;
import weir.value.Times;
import weir.window.Grid;
import weir.window.Rhythm;
import weir.window.WindowSettings;

/** Which windows each series of a pipeline has: the usual ones, or those of its tag's period. */
final class Rhythms {
    /** Records that are rows of their own are not windowed, so only the waiting of this one counts. */
    private static final WindowSettings NO_WINDOW =
            new WindowSettings(Length.of(Times.HOUR), ZoneOffset.UTC, Length.ZERO, Length.ZERO, null, false);

    private final Rhythm usual;
    private final Map<String, Rhythm> byTag = new HashMap<>();
    private final int tagField;

    Rhythms(PipelineSettings settings) {
        WindowSettings window = settings.window() == null ? NO_WINDOW : settings.window();
        usual = rhythm(window, settings);
        if (settings.cycles() != null) {
            settings.cycles()
                    .periods()
                    .forEach((tag, period) -> byTag.put(tag, rhythm(window.withSize(period), settings)));
        }
        tagField = settings.input().key().size() - 1;
    }

    private static Rhythm rhythm(WindowSettings window, PipelineSettings settings) {
        CycleSettings cycles = settings.cycles();
        long drift = cycles == null
                ? 0
                : cycles.drift() == null
                        ? window.size().longest() / 10
                        : cycles.drift().longest();
        return new Rhythm(
                new Grid(window),
                drift,
                window.graceOrDefault(),
                window.correctionsOrDefault(settings.input().hasSpans()));
    }

    Rhythm of(SeriesKey series) {
        return byTag.isEmpty()
                ? usual
                : byTag.getOrDefault(series.texts().get(tagField).text(), usual);
    }

    Interval widen(Interval range, int more) {
        long start = range.start();
        long end = range.end();
        for (Rhythm rhythm : all().toList()) {
            Interval first = rhythm.grid().windowOf(range.start());
            Interval last = rhythm.grid().windowOf(range.end() - 1);
            for (int added = 0; added < more; added++) {
                first = rhythm.grid().windowOf(first.start() - 1);
                last = rhythm.grid().windowOf(last.end());
            }
            start = Math.min(start, first.start());
            end = Math.max(end, last.end());
        }
        return new Interval(start, end);
    }

    private Stream<Rhythm> all() {
        return Stream.concat(Stream.of(usual), byTag.values().stream());
    }

    long longestDelay() {
        return all().mapToLong(Rhythm::delay).max().orElseThrow();
    }
}
