package weir.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Aggregate;
import weir.aggregate.Call;
import weir.aggregate.Function;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.counter.CounterSettings;
import weir.plan.PipelineSettings;
import weir.time.CalendarDuration;
import weir.value.Num;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Wording;

/** Reads a pipeline's {@code counters}. */
final class CountersReader {
    private final List<Located<Path>> fields = new ArrayList<>();

    /** Null if there is no entry. */
    @Nullable
    Map<Path, CounterSettings> read(Setting counters) {
        Map<Path, CounterSettings> all = new HashMap<>();
        for (Setting member : counters.members()) {
            Path field = member.nameAs(Path::parse);
            Section counter = member.section(Sections.COUNTER);
            CounterSettings settings = new CounterSettings(
                    counter.get("max_rate").or(Double.POSITIVE_INFINITY, CountersReader::rate),
                    counter.get("restarts").or(true, Scalars::flag),
                    counter.get("spread").or(true, Scalars::flag),
                    counter.get("tolerance").as(CalendarDuration::parse));
            if (!settings.spread() && settings.tolerance() != null) {
                counter.get("tolerance").problem("with spread: false every edge is sure; leave it out");
            }
            if (field != null) {
                all.put(field, settings);
                fields.add(new Located<>(field, member));
            }
        }
        return all.isEmpty() ? null : all;
    }

    /** As growth in a microsecond. */
    private static double rate(String text) {
        String[] parts = text.split("/", -1);
        Num growth = parts.length == 2 ? Num.parse(parts[0].strip()) : null;
        if (growth == null || !(growth.toDouble() > 0) || parts[1].isBlank()) {
            throw new UserError(Wording.quote(text) + " is not a rate above zero, such as 40/h or 10/15m");
        }
        String time = parts[1].strip();
        String length = Character.isDigit(time.charAt(0)) ? time : "1" + time;
        return growth.toDouble() / Scalars.positiveLength(length).shortest();
    }

    /** Settings for a field that nothing reads as a counter would silently do nothing. */
    void check(PipelineSettings pipeline) {
        List<Call> calls = pipeline.aggregates().stream()
                .map(Aggregate::call)
                .filter(call -> call.function().feed() == Function.Feed.VERDICTS)
                .toList();
        Path ofCycles = pipeline.cycles() == null ? null : pipeline.cycles().field();
        List<String> names = calls.stream()
                .filter(call -> !call.wildcard())
                .map(call -> call.input().toString())
                .distinct()
                .toList();
        for (Located<Path> field : fields) {
            Path path = field.value();
            if (!path.equals(ofCycles)
                    && calls.stream().noneMatch(call -> call.input().equals(call.wildcard() ? path.parent() : path))) {
                field.problem("no increase, change, resets, glitches or verdicts reads "
                        + Wording.quote(path.toString()) + Wording.suggestion(path.toString(), names));
            } else if (path.equals(ofCycles) && !pipeline.counter(path).restarts()) {
                field.problem("cycles end at its restarts, so restarts cannot be false");
            }
        }
    }
}
