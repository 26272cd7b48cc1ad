package weir.testing;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * A pipeline over the messages of {@link Fleet}, for which {@link Reference} knows the rows.
 *
 * @param size of a window, in seconds like the hold
 */
public record Scenario(Set<Feature> features, int size, int hold) {
    public enum Feature {
        COLLECT,
        MERGE,
        /** With {@link #MERGE}: a default for b, {@code complete} and a trigger. */
        STRICT_MERGE,
        DERIVE,
        WEIGHTED,
        FILL,
        DROP,
        REPLACE,
        SPANS,
        COUNTER,
        CYCLES,
        /** The counter has faults that can be read in several ways, so {@link Reference} does not know its figures. */
        AMBIGUOUS,
        /** A second pipeline sums all devices over three windows. */
        ROLL_UP
    }

    /** With those features and, half of the time, some others. */
    public static Scenario random(Random random, Feature... wanted) {
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        features.addAll(List.of(wanted));
        boolean mixed = random.nextBoolean();
        for (Feature feature : Feature.values()) {
            if (mixed
                    && feature != Feature.AMBIGUOUS
                    && random.nextInt(4) == 0
                    && features.stream().noneMatch(other -> clash(feature, other))) {
                features.add(feature);
            }
        }
        return new Scenario(
                features, 10 * (1 + random.nextInt(3)), List.of(3, 10, 25, 70).get(random.nextInt(4)));
    }

    private static boolean clash(Feature one, Feature other) {
        Set<Feature> pair = EnumSet.of(one, other);
        return pair.equals(EnumSet.of(Feature.DROP, Feature.REPLACE))
                || pair.equals(EnumSet.of(Feature.SPANS, Feature.FILL))
                || pair.equals(EnumSet.of(Feature.SPANS, Feature.CYCLES));
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }

    public int drift() {
        return size / 5;
    }

    public String yaml() {
        return yaml("1000d");
    }

    public String yaml(String corrections) {
        List<String> lines = new ArrayList<>();
        lines.add("input: {key: id, time: ts" + (has(Feature.SPANS) ? ", end: until" : "")
                + (has(Feature.DROP) ? ", duplicates: drop" : has(Feature.REPLACE) ? ", duplicates: replace" : "")
                + "}");
        if (has(Feature.MERGE) || has(Feature.FILL) || (has(Feature.WEIGHTED) && !has(Feature.SPANS))) {
            lines.add("hold: " + hold + "s");
        }
        if (has(Feature.MERGE)) {
            lines.add("merge: {fields: [a, b]"
                    + (has(Feature.STRICT_MERGE) ? ", defaults: {b: 5}, complete: true, trigger: a}" : "}"));
        }
        if (has(Feature.DERIVE)) {
            lines.add("derive: {p: a * b}");
        }
        lines.add("window: {size: %ds, grace: 2s, corrections: %s%s}"
                .formatted(size, corrections, has(Feature.SPANS) ? "" : ", fill: " + has(Feature.FILL)));
        if (has(Feature.CYCLES)) {
            lines.add("cycles: {field: c, drift: " + drift() + "s}");
        }
        lines.add("aggregates:");
        aggregates().forEach(aggregate -> lines.add("  " + aggregate));
        lines.add("output: {time_format: epoch_ms}");
        return "pipelines:\n  - name: first\n" + String.join("\n", lines).indent(4)
                + (has(Feature.ROLL_UP) ? rollUp(corrections).indent(2) : "");
    }

    private List<String> aggregates() {
        List<String> all = new ArrayList<>(List.of(
                "n: count()",
                "total: sum(a)",
                "mean: avg(a)",
                "spread: stddev(a)",
                "low: min(b)",
                "high: max(b)",
                "opening: first(a)",
                "closing: last(b)"));
        if (has(Feature.COLLECT)) {
            all.add("each: collect(b)");
        }
        if (has(Feature.DERIVE)) {
            all.addAll(List.of("p_total: sum(p)", "p_count: count(p)"));
        }
        if (has(Feature.WEIGHTED)) {
            all.addAll(List.of("level: time_avg(a)", "area: integral(b, 1s)", "at_one: duration(b, 1)"));
        }
        if (has(Feature.COUNTER)) {
            all.addAll(List.of("grown: increase(c)", "restarts: resets(c)", "faults: glitches(c)"));
        }
        return all;
    }

    private String rollUp(String corrections) {
        return """
                - name: second
                  input: {pipeline: first, key: []}
                  window: {size: %ds, corrections: %s}
                  aggregates: {rows: count(), n: sum(n), total: sum(total), high: max(high)}
                  output: {time_format: epoch_ms}
                """.formatted(3 * size, corrections);
    }
}
