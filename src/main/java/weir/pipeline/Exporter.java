package weir.pipeline;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.codec.Encoder;
import weir.fold.Baselines;
import weir.fold.Recipe;
import weir.value.Interval;
import weir.value.Times;
import weir.window.Grid;

/** Writes the state of one recomputed series as {@link Slice}s. */
final class Exporter {
    private static final int PART_BYTES = 256 << 10;
    private static final int WINDOWS_IN_SLICE = 1000;
    private static final long READINGS_IN_SLICE = 100_000;

    private final Series series;
    private final Recipe recipe;
    private final Consumer<Recomputation.Part> parts;
    private Encoder piece = new Encoder();
    private int number;

    Exporter(Pipeline pipeline, Series series, Consumer<Recomputation.Part> parts) {
        this.series = series;
        this.parts = parts;
        recipe = pipeline.recipe();
    }

    /**
     * @param dependentsUntil the end of the later windows that depend on the range
     * @param evenWithoutRows whether having no row in the range means that the service's are to go
     */
    void export(Interval asked, long dependentsUntil, boolean evenWithoutRows) {
        Interval range = new Interval(asked.start(), Math.max(asked.end(), dependentsUntil));
        Window firstWindow = firstFrom(range.start());
        boolean hasRows = firstWindow != null && firstWindow.interval.start() < asked.end();
        if (!hasRows && !(evenWithoutRows && range.end() > asked.end())) {
            return;
        }
        long newest = Objects.requireNonNull(series.windows.below(Interval.at(Times.NEVER), true))
                .interval
                .start();
        for (long start = range.start(), end; start < range.end(); start = end) {
            end = endOfSlice(start, range.end());
            Slice slice = new Slice(
                    new Interval(start, end), start == range.start(), end == range.end(), newest, range.end(), hasRows);
            slice.write(next(Slice.Kind.HEADER));
            // A cycle reaches into the windows on either side, which the service may no longer have.
            int context = recipe.cycles() == null ? 0 : 1;
            Grid grid = series.rhythm.grid();
            long from = slice.first() && context > 0 ? grid.windowOf(start - 1).start() : start;
            long to = slice.last() && context > 0 ? grid.windowOf(end).end() : end;
            if (slice.first() && recipe.carries()) {
                LongStream.of(from, start).distinct().forEach(this::baseline);
            }
            for (Window window = firstFrom(from);
                    window != null && window.interval.start() < to;
                    window = series.after(window)) {
                window(window);
                series.trim();
            }
            next(Slice.Kind.END);
            send();
        }
    }

    private long endOfSlice(long start, long latest) {
        long readings = 0;
        Window window = firstFrom(start);
        for (int count = 0; window != null && window.interval.start() < latest; count++) {
            if ((count >= WINDOWS_IN_SLICE || readings >= READINGS_IN_SLICE) && window.interval.start() > start) {
                return window.interval.start();
            }
            readings += series.timeline == null ? 0 : window.readings;
            series.trim();
            window = series.after(window);
        }
        return latest;
    }

    private void baseline(long time) {
        Window before = series.windows.below(Interval.at(time), false);
        Carried carried = before == null ? null : before.carried;
        Encoder out = next(Slice.Kind.BASELINE).signed(time).flag(carried != null);
        if (before != null && carried != null) {
            carried.endingAt(before.interval.end() == time ? carried.cycleEnd() : time)
                    .write(out);
            (series.timeline == null ? Baselines.State.START : series.timeline.stateAt(time)).write(out);
        }
    }

    private void window(Window window) {
        window.write(next(Slice.Kind.WINDOW).signed(window.interval.start()).signed(window.interval.end()));
        if (series.timeline != null) {
            series.timeline.export(
                    window.interval, segment -> next(Slice.Kind.SEGMENT).bytes(segment));
        }
    }

    private Encoder next(Slice.Kind kind) {
        if (piece.size() >= PART_BYTES / 2) {
            send();
        }
        return piece.count(kind.ordinal());
    }

    private void send() {
        byte[] bytes = piece.toBytes();
        piece = new Encoder();
        for (int start = 0; start < bytes.length; start += PART_BYTES) {
            int end = Math.min(bytes.length, start + PART_BYTES);
            Encoder part = Encoder.extended(end - start + 16)
                    .flag(end == bytes.length)
                    .bytes(Arrays.copyOfRange(bytes, start, end));
            parts.accept(new Recomputation.Part(series.key, number++, part.toBytes()));
        }
    }

    private @Nullable Window firstFrom(long time) {
        return series.windows.above(Interval.at(time), true);
    }
}
