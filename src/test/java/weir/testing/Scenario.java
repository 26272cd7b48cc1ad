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
 * @param every how often one starts
 */
public record Scenario(Set<Feature> features, int size, int hold, int every) {
    public Scenario(Set<Feature> features, int size, int hold) {
        this(features, size, hold, size);
    }

    /** With sliding windows, and without what those refuse. */
    public Scenario sliding(int step, int overlap) {
        Set<Feature> allowed = EnumSet.noneOf(Feature.class);
        allowed.addAll(features);
        allowed.removeAll(Set.of(Feature.CYCLES, Feature.ROLL_UP));
        return new Scenario(allowed, step * overlap, hold, step);
    }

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
        ROLL_UP,
        /** Some values are in {@code null_values}, and some records are of bad quality. */
        NO_READING,
        /** The field a is held twice as long as the others. */
        OWN_HOLD,
        /** The field b is sent on change. */
        ON_CHANGE,
        /** Formulas with {@code prev} and {@code since}. Like the next, it is there only when it is asked for. */
        PREVIOUS,
        COMPUTE
    }

    private static final Set<Feature> ONLY_IF_WANTED = EnumSet.of(Feature.AMBIGUOUS, Feature.PREVIOUS, Feature.COMPUTE);

    /** With those features and, half of the time, some others. */
    public static Scenario random(Random random, Feature... wanted) {
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        features.addAll(List.of(wanted));
        boolean mixed = random.nextBoolean();
        for (Feature feature : Feature.values()) {
            if (mixed
                    && !ONLY_IF_WANTED.contains(feature)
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

    public int holdOf(String field) {
        return has(Feature.OWN_HOLD) && field.equals("a") ? 2 * hold : hold;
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
                + (has(Feature.NO_READING) ? ", null_values: [dead], invalid_when: q != 'Good'" : "") + "}");
        if (has(Feature.MERGE)
                || has(Feature.FILL)
                || has(Feature.PREVIOUS)
                || (has(Feature.WEIGHTED) && !has(Feature.SPANS))) {
            lines.add(
                    has(Feature.OWN_HOLD) || has(Feature.ON_CHANGE)
                            ? "hold: {default: %ds, fields: {a: %ds}, on_change: [%s]}"
                                    .formatted(hold, holdOf("a"), has(Feature.ON_CHANGE) ? "b" : "")
                            : "hold: " + hold + "s");
        }
        if (has(Feature.MERGE)) {
            lines.add("merge: {fields: [a, b]"
                    + (has(Feature.STRICT_MERGE) ? ", defaults: {b: 5}, complete: true, trigger: a}" : "}"));
        }
        if (has(Feature.DERIVE) || has(Feature.PREVIOUS)) {
            lines.add("derive: {" + (has(Feature.DERIVE) ? "p: a * b" : "")
                    + (has(Feature.DERIVE) && has(Feature.PREVIOUS) ? ", " : "")
                    + (has(Feature.PREVIOUS) ? PlainPrevious.FORMULAS : "") + "}");
        }
        lines.add("window: {size: %ds%s, grace: 2s, corrections: %s%s}"
                .formatted(
                        size,
                        every == size ? "" : ", every: " + every + "s",
                        corrections,
                        has(Feature.SPANS) ? "" : ", fill: " + has(Feature.FILL)));
        if (has(Feature.CYCLES)) {
            lines.add("cycles: {field: c, drift: " + drift() + "s}");
        }
        lines.add("aggregates:");
        aggregates().forEach(aggregate -> lines.add("  " + aggregate));
        if (has(Feature.COMPUTE)) {
            lines.add("compute: {rate: 'coalesce(total, 0) / window_seconds', mark: rate * high + minute($time)}");
        }
        lines.add("output: {time_format: epoch_ms}");
        return "pipelines:\n  - name: first\n" + String.join("\n", lines).indent(4)
                + (has(Feature.ROLL_UP) ? rollUp(corrections).indent(2) : "");
    }

    boolean holdsProduct() {
        return has(Feature.WEIGHTED) && has(Feature.DERIVE) && !has(Feature.SPANS);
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
        if (has(Feature.PREVIOUS)) {
            PlainPrevious.RESULTS.forEach(name -> all.add("%s_each: collect(%1$s)".formatted(name)));
        }
        if (holdsProduct()) {
            all.add("p_area: integral(p, 1s)");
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
                  aggregates: {rows: count(), n: sum(n), total: sum(total), high: max(high)%s}
                  output: {time_format: epoch_ms}
                """.formatted(3 * size, corrections, has(Feature.COMPUTE) ? ", mark: max(mark)" : "");
    }
}
