package weir.config;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.Value;
import weir.value.Wording;

/**
 * Refuses a window over the rows of a merge without one. Such a merge gives a late record no row at its own time and
 * revises none, so every figure of the window, even a count or a last value, would depend on the order of arrival.
 */
final class RolledUpMerge {
    private RolledUpMerge() {}

    /** @param windowed a roll-up that has a window */
    static void check(Draft.Outline windowed, Draft lower) {
        for (Draft next = lower; next != null && !next.settings().hasWindowedRows(); next = next.below()) {
            Section written = next.outline().pipeline();
            if (next.settings().merge() != null
                    && !written.get("window").isFaulty()
                    && !written.isMisplaced("window")) {
                refuse(windowed, next, next == lower);
                return;
            }
        }
    }

    private static void refuse(Draft.Outline windowed, Draft merging, boolean direct) {
        Section below = merging.outline().pipeline();
        Section above = windowed.pipeline();
        Fields.Builder form = new Fields.Builder().put("name", new Value.Text(windowed.name()));
        for (String name : List.of("input", "lookup", "filter", "sensors", "merge", "hold", "derive")) {
            copy(below, name, form);
        }
        for (String name : List.of("hold", "window", "cycles", "counters", "aggregates", "compute")) {
            copy(above, name, form);
        }
        List<String> left = new ArrayList<>();
        Stream.of("lookup", "filter", "sensors", "merge", "derive")
                .filter(name -> above.get(name).isWritten())
                .forEach(name -> left.add("this pipeline's " + name));
        if (windowed.input().get("key").isWritten()) {
            left.add("a roll-up of it for another key");
        }
        if (!direct) {
            left.add("what the pipelines between them do");
        }
        Setting source = windowed.input().get("pipeline");
        source.problemUnlessFaulty(Wording.quote(merging.settings().name())
                + " merges without a window, so figures of its rows would depend on the order in which messages arrive;"
                + " merge in the pipeline that has the window, which is exact: "
                + flow(form.build())
                + (left.isEmpty() ? "" : "; then add " + String.join(", and ", left)));
    }

    private static void copy(Section from, String name, Fields.Builder to) {
        if (from.get(name).isUsable()) {
            Value value = from.get(name).value();
            // It chooses the records that emit a row, which a window does not allow.
            to.put(name, name.equals("merge") && value instanceof Fields merge ? merge.without("within") : value);
        }
    }

    /** As YAML on one line. */
    private static String flow(Value value) {
        if (value instanceof Fields members) {
            return IntStream.range(0, members.size())
                    .mapToObj(at -> flow(new Value.Text(members.name(at))) + ": " + flow(members.value(at)))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value instanceof Value.Items list) {
            return list.items().stream().map(RolledUpMerge::flow).collect(Collectors.joining(", ", "[", "]"));
        }
        boolean plain = value.text().matches("[\\w$][\\w./()*+ -]*+")
                && !value.text().endsWith(" ")
                && Scalars.plain(value.text()).equals(value);
        return plain ? value.text() : JsonText.of(value);
    }
}
