package weir.config;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.counter.CycleSettings;
import weir.expression.Conventions;
import weir.merge.FieldHolds;
import weir.message.InputSettings;
import weir.message.TimeSettings;
import weir.plan.PipelineSettings;
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Num;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Wording;
import weir.window.EpisodeSettings;
import weir.window.TumblingWindows;
import weir.window.WindowSettings;

/** Reads a pipeline's {@code window} and {@code cycles}, and checks what depends on the sizes of its windows. */
final class WindowReader {
    private static final long SAMPLE_FROM = Times.of(Instant.parse("2025-01-01T00:00:00Z"));
    private static final int SAMPLES = 400;

    final EpisodeReader episodes;
    private final Section window;
    private final Section cycles;

    /** The size and the periods, as far as they could be read. */
    private final List<Located<CalendarDuration>> sizes = new ArrayList<>();

    WindowReader(Section pipeline) {
        window = pipeline.get("window").section(Sections.WINDOW);
        cycles = pipeline.get("cycles").section(Sections.CYCLES);
        episodes = new EpisodeReader(pipeline, window);
    }

    @Nullable
    WindowSettings window(InputSettings input, ZoneId defaultZone) {
        if (!window.whole().isWritten()) {
            return null;
        }
        ZoneId zone = window.get("zone").or(defaultZone, Scalars::zone);
        CalendarDuration grace = window.get("grace").as(CalendarDuration::parse);
        CalendarDuration corrections = window.get("corrections").as(CalendarDuration::parse);
        EpisodeSettings conditions = episodes.read(Conventions.of(input, zone));
        if (conditions != null) {
            return WindowSettings.of(conditions, zone, grace, corrections);
        }
        CalendarDuration size = size(window.require(
                "size", "it is the length of a window, such as 1m; for episodes write while, by or silent"));
        CalendarDuration every = every(size);
        CalendarDuration offset = window.get("offset").or(CalendarDuration.ZERO, CalendarDuration::parse);
        if (size != null && size.months() == 0 && offset.months() > 0) {
            window.get("offset").problem("it can have months only if the size is in months");
        } else if (size != null && size.months() > 0 && offset.micros() >= 28 * Times.DAY) {
            window.get("offset").problem("its days must be fewer than 28, or February would have no such day");
        }
        return new WindowSettings(
                size == null ? CalendarDuration.of(Times.HOUR) : size,
                zone,
                offset,
                grace,
                corrections,
                window.get("fill").as(Scalars::flag),
                every,
                null);
    }

    /** Null for windows that tumble, as those do that start as often as they are long. */
    private @Nullable CalendarDuration every(@Nullable CalendarDuration size) {
        Setting setting = window.get("every");
        CalendarDuration every = size(setting);
        String problem = size == null || every == null ? null : SlidingSizes.problemWith(size, every);
        if (problem != null) {
            setting.problem(problem);
        }
        boolean slides = size != null && every != null && problem == null && !every.equals(size);
        // One of the two says how far apart the edges are.
        sizes.removeIf(each -> each.at() == (slides ? window.get("size") : setting));
        if (slides && cycles.whole().isWritten()) {
            cycles.whole()
                    .problem(
                            "cycles follow one another, and sliding windows overlap; leave out cycles or window.every");
        }
        return slides ? every : null;
    }

    private @Nullable CalendarDuration size(Setting setting) {
        CalendarDuration size = setting.as(WindowReader::length);
        if (size != null) {
            sizes.add(new Located<>(size, setting));
        }
        return size;
    }

    /** @throws UserError if no window can be that long */
    static CalendarDuration length(String text) {
        CalendarDuration size = Scalars.positiveLength(text);
        if (size.months() > 0 && size.micros() > 0) {
            throw new UserError("a window is whole months or a fixed length, not both");
        }
        if (size.micros() % Times.MILLISECOND != 0) {
            throw new UserError("a window is whole milliseconds");
        }
        return size;
    }

    /** @param mentions gets the counter's field */
    @Nullable
    CycleSettings cycles(boolean keyless, List<Located<Path>> mentions) {
        if (!cycles.whole().isWritten()) {
            return null;
        }
        Path field = cycles.require("field", "it is the counter whose resets end the cycles", Path::parse);
        if (field != null) {
            mentions.add(new Located<>(field, cycles.get("field")));
        }
        Map<String, CalendarDuration> periods = new HashMap<>();
        for (Setting member : cycles.get("periods").members()) {
            CalendarDuration period = size(member.needs("it needs a value"));
            if (period != null) {
                member.nameAs(tag -> periods.computeIfAbsent(tag, absent -> period));
            }
        }
        if (keyless && !periods.isEmpty()) {
            cycles.get("periods").problem("they go by the last key field, and input.key is empty");
        }
        CalendarDuration drift = cycles.get("drift").as(CalendarDuration::parse);
        for (CalendarDuration size : Located.values(sizes)) {
            if (drift != null && !cycles.whole().isFaulty() && 2 * drift.longest() >= size.shortest()) {
                cycles.get("drift").problem(drift + " must be under half of the period " + size);
            }
        }
        double threshold = cycles.get("threshold").or(CycleSettings.DEFAULT_THRESHOLD, WindowReader::share);
        return new CycleSettings(field == null ? Path.of("") : field, drift, threshold, periods);
    }

    private static double share(String text) {
        Num share = Num.parse(text);
        if (share == null || share.toDouble() < 0 || share.toDouble() >= 1) {
            throw new UserError(Wording.quote(text) + " is not a share of the peak from 0 to under 1; 5% is 0.05");
        }
        return share.toDouble();
    }

    void checkFill(PipelineSettings pipeline, Setting hold) {
        WindowSettings settings = pipeline.window();
        if (settings != null && Boolean.TRUE.equals(settings.fill()) && !hold.isWritten()) {
            window.get("fill")
                    .problem("it needs the pipeline's hold, which says how long a silent key still gets rows");
        }
        FieldHolds fields = pipeline.fieldHolds();
        CalendarDuration held = Stream.concat(
                        Stream.ofNullable(pipeline.hold()),
                        fields == null ? Stream.empty() : fields.fields().values().stream())
                .max(Comparator.comparingLong(CalendarDuration::longest))
                .orElse(null);
        int most = PipelineSettings.MAX_FILLED_WINDOWS;
        for (CalendarDuration size : Located.values(sizes)) {
            if (held != null && pipeline.fills() && held.longest() / size.shortest() > most) {
                hold.problem("one reading held for " + held + " would fill more than " + most + " windows of " + size
                        + "; shorten it, or set window.fill to false");
            }
        }
    }

    /** A row below counts whole in the window that holds its start, so one that crosses an edge would be misbilled. */
    void checkRollUp(WindowSettings upper, Draft below) {
        PipelineSettings lower = below.settings();
        Section written = below.outline().pipeline();
        if (Stream.of(window.whole(), written.get("window"), written.get("input"))
                .anyMatch(Setting::isFaulty)) {
            return;
        }
        WindowSettings inner = lower.window();
        TimeSettings time = lower.input().time();
        CalendarDuration span = inner != null ? inner.size() : time != null ? time.interval() : null;
        if (span == null || lower.slides() || upper.episodes() != null || lower.hasEpisodes()) {
            return;
        }
        List<CalendarDuration> spans = new ArrayList<>(List.of(span));
        if (lower.cycles() != null && !cycles.whole().isWritten()) {
            lower.cycles().periods().values().stream().distinct().forEach(spans::add);
        }
        Setting size = window.get(upper.slides() ? "every" : "size");
        for (CalendarDuration each : spans) {
            String rows = "the " + each + " rows of " + Wording.quote(lower.name());
            if (upper.step().longest() < each.longest()) {
                size.problem(upper.step() + " is shorter than " + rows);
            } else if (inner != null && !nests(new TumblingWindows(upper), new TumblingWindows(inner.withSize(each)))) {
                size.problem("these windows would cut through " + rows
                        + "; choose a size, zone and offset whose edges are edges there too");
            }
        }
    }

    /** Samples consecutive edges, and edges a day apart for over a year, which takes in both changes of clocks. */
    private static boolean nests(TumblingWindows upper, TumblingWindows lower) {
        long next = SAMPLE_FROM;
        for (int sample = 0; sample < SAMPLES && next < Times.LATEST / 2; sample++) {
            Interval window = upper.windowOf(next);
            long daily = upper.windowOf(SAMPLE_FROM + sample * Times.DAY).start();
            if (lower.windowOf(window.end()).start() != window.end()
                    || lower.windowOf(daily).start() != daily) {
                return false;
            }
            next = window.end();
        }
        return true;
    }
}
