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
import weir.merge.FieldHolds;
import weir.merge.Holds;
import weir.plan.PipelineSettings;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Path;
import weir.value.Wording;

/** Reads a pipeline's {@code hold}: a length, or a map that also has something to say about single fields. */
final class HoldReader {
    final @Nullable CalendarDuration usual;

    private final Section pipeline;
    private final Setting hold;
    private final Map<Path, CalendarDuration> lengths = new HashMap<>();
    private final List<Located<Path>> onChange = new ArrayList<>();

    HoldReader(Section pipeline) {
        this.pipeline = pipeline;
        hold = pipeline.get("hold");
        if (!hold.isMap()) {
            usual = hold.as(Scalars::positiveLength);
            return;
        }
        Section map = hold.section(Sections.HOLD);
        usual = map.get("default").as(Scalars::positiveLength);
        for (Setting member : map.get("fields").members()) {
            Path field = member.nameAs(Path::parse);
            CalendarDuration length =
                    member.needs("it needs a length, such as 2h").as(Scalars::positiveLength);
            if (field != null && length != null) {
                lengths.put(field, length);
            }
        }
        onChange.addAll(map.get("on_change").each(Path::parse));
        if (usual == null && lengths.isEmpty()) {
            hold.problemUnlessFaulty("it needs a default or fields, as in hold: {default: 15m, on_change: [state]}");
        }
    }

    /** Null if it says nothing about single fields. */
    @Nullable
    FieldHolds fields() {
        List<Path> changing = Located.values(onChange).stream().distinct().toList();
        return lengths.isEmpty() && changing.isEmpty() ? null : new FieldHolds(Map.copyOf(lengths), changing);
    }

    /** Whatever is weighed by time or sent on change needs a limit, or a dead device would be billed for ever. */
    void check(PipelineSettings settings, List<Located<Aggregate>> aggregates) {
        Holds holds = settings.holds();
        for (Located<Path> field : onChange) {
            if (!hold.isFaulty() && holds.at(field.value()).length() == Times.NEVER) {
                field.problem(Wording.quote(field.value().toString())
                        + " must know how long its key may be silent; add a default, or name it under fields");
            }
        }
        for (Located<Aggregate> entry : aggregates) {
            Call call = entry.value().call();
            if (call.function().feed() == Function.Feed.HELD_VALUES
                    && !settings.input().hasSpans()
                    && holds.at(call.input()).length() == Times.NEVER) {
                String need = call.function().label() + " on line " + entry.at().line()
                        + " must know how long a value stays valid without a new reading";
                if (hold.isWritten()) {
                    hold.problemUnlessFaulty(need + "; add a default, or name its field under fields");
                } else {
                    pipeline.require("hold", need + ", as in hold: 15m");
                }
                return;
            }
        }
    }
}
