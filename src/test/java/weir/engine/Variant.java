package weir.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.testing.Seeds;

/**
 * One of many configs over messages with the fields a, b and c, and the figures that it should give, worked out directly
 * from the sorted readings. Times are in seconds.
 *
 * @param merge the fields as the config lists them, {@code all}, or empty for no merge
 * @param formula of p
 * @param factor that makes the counter d of the counter c
 */
record Variant(
        String merge,
        boolean defaultForB,
        String formula,
        int factor,
        int hold,
        boolean fill,
        String duplicates,
        int sentinel,
        boolean filters,
        boolean wraps,
        Set<String> aggregates) {
    static final int SIZE = 10;
    static final int UPPER_SIZE = 30;
    static final List<String> ROLLED_UP = List.of("n", "a_sum", "p_sum", "d_grown", "p_area");

    private static final List<String> OPTIONAL =
            List.of("a_count", "b_last", "b_each", "p_count", "a_area", "c_grown", "d_sum");
    private static final Map<String, String> CALLS = Map.of(
            "sum", "sum(%s)",
            "count", "count(%s)",
            "last", "last(%s)",
            "each", "collect(%s)",
            "area", "integral(%s, 1s)",
            "grown", "increase(%s)");

    /** @param values without those that are absent */
    record Sample(int time, Map<String, Double> values) {}

    static Variant random(Random random) {
        Set<String> aggregates = new TreeSet<>(List.of("n", "a_sum", "p_sum"));
        boolean plain = random.nextInt(3) == 0;
        Stream.concat(OPTIONAL.stream(), Stream.of("d_grown", "p_area"))
                .filter(name -> random.nextBoolean() && !(plain && name.matches(".*(each|area|grown)")))
                .forEach(aggregates::add);
        return new Variant(
                plain ? "" : Seeds.pick(random, "", "a", "b", "a, b", "a, b", "all"),
                random.nextBoolean(),
                Seeds.pick(random, "a * 2", "b * 10", "a * b", "a * b", "a + b"),
                Seeds.pick(random, 1, 2, 1000),
                Seeds.pick(random, 4, 15, 40),
                random.nextBoolean(),
                plain ? "keep" : Seeds.pick(random, "keep", "keep", "drop", "replace"),
                Seeds.pick(random, -1, 3),
                random.nextBoolean(),
                random.nextBoolean(),
                aggregates);
    }

    /** With a few settings of another. */
    Variant changed(Random random) {
        Variant other = random(random);
        int odds = Seeds.pick(random, 1, 4, 8);
        return new Variant(
                random.nextInt(odds) == 0 ? other.merge : merge,
                random.nextInt(odds) == 0 ? other.defaultForB : defaultForB,
                random.nextInt(odds) == 0 ? other.formula : formula,
                random.nextInt(odds) == 0 ? other.factor : factor,
                random.nextInt(odds) == 0 ? other.hold : hold,
                random.nextInt(odds) == 0 ? other.fill : fill,
                random.nextInt(odds) == 0 ? other.duplicates : duplicates,
                random.nextInt(odds) == 0 ? other.sentinel : sentinel,
                random.nextInt(odds) == 0 ? other.filters : filters,
                random.nextInt(odds) == 0 ? other.wraps : wraps,
                random.nextInt(odds) == 0 ? other.aggregates : aggregates);
    }

    String yaml(boolean rolledUp, String corrections) {
        String fields = merge.equals("all") ? "" : "fields: [" + merge + "], ";
        String yaml = """
                pipelines:
                  - name: below
                    input: {key: id, time: ts, duplicates: %s, null_values: [%d]}
                    filter: [%s]
                    merge: %s
                    derive: {p: %s, d: c * %d}
                    hold: %ds
                    window: {size: %ds, grace: 1s, corrections: %s, fill: %s}
                    aggregates: {%s}
                    output: {time_format: epoch_ms}
                """.formatted(
                duplicates,
                sentinel,
                filters ? "{field: q, op: missing}" : "",
                merge.isEmpty() ? "null" : "{" + fields + (hasDefault("b") ? "defaults: {b: 5}}" : "}"),
                formula,
                factor,
                hold,
                SIZE,
                corrections,
                fill,
                aggregates.stream().map(name -> name + ": '" + call(name) + "'").collect(Collectors.joining(", ")));
        return !rolledUp
                ? yaml
                : yaml
                        + """
                  - name: above
                    input: {pipeline: below}
                    window: {size: %ds}
                    aggregates: {%s}
                    output: {time_format: epoch_ms}
                """.formatted(
                                        UPPER_SIZE,
                                        figures(true).stream()
                                                .map(name -> "%s: sum(%1$s)".formatted(name))
                                                .collect(Collectors.joining(", ")));
    }

    private String call(String name) {
        return name.equals("n")
                ? "count()"
                : CALLS.get(name.substring(2))
                        .formatted(name.charAt(0) + (name.equals("c_grown") && wraps ? ", 1000000" : ""));
    }

    List<String> figures(boolean rolledUp) {
        return rolledUp
                ? ROLLED_UP.stream().filter(aggregates::contains).toList()
                : Stream.concat(aggregates.stream(), Stream.of("a", "b").filter(this::merges))
                        .toList();
    }

    private boolean merges(String field) {
        return merge.equals("all") || merge.contains(field);
    }

    private boolean hasDefault(String field) {
        return defaultForB && field.equals("b") && merges(field);
    }

    /** The settings that bear on a figure. While these stay, it must neither change nor turn null. */
    List<Object> bearingOn(String figure) {
        List<Object> settings =
                new ArrayList<>(List.of(duplicates, figures(false).contains(figure)));
        if (!figure.equals("n") || !duplicates.equals("keep")) {
            settings.add(sentinel);
        }
        if (figure.equals("n") && !duplicates.equals("keep") && merge.isEmpty()) {
            settings.addAll(List.of(formula, factor));
        }
        if (figure.startsWith("p_")) {
            settings.addAll(List.of(formula, merge.isEmpty()));
            settings.addAll(
                    merge.isEmpty() || !formula.matches("a . b")
                            ? List.of()
                            : List.of(merges("a"), merges("b"), hold, hasDefault("b")));
        }
        settings.addAll(figure.startsWith("d_") ? List.of(factor, merge.isEmpty()) : List.of());
        settings.addAll(figure.endsWith("_area") ? List.of(hold, fill) : List.of());
        settings.addAll(figure.equals("c_grown") ? List.of(wraps) : List.of());
        settings.addAll(figure.matches("[ab]") ? List.of(hold, hasDefault(figure)) : List.of());
        return settings;
    }

    /** The readings that aggregates see, from those that passed the filter, in the order of their offsets. */
    List<Sample> prepare(List<Sample> accepted) {
        List<Sample> records = new ArrayList<>();
        for (Sample record : accepted) {
            Map<String, Double> values = new HashMap<>(record.values);
            values.values().removeIf(value -> value == sentinel);
            if (merge.isEmpty()) {
                derive(values, values.get("a"), values.get("b"), values.get("c"));
            }
            records.add(new Sample(record.time, values));
        }
        records.sort(Comparator.comparingInt(Sample::time));
        List<Sample> kept = duplicates.equals("keep") ? records : withoutDuplicates(records);
        for (int at = 0; at < kept.size() && !merge.isEmpty(); at++) {
            int time = kept.get(at).time;
            if (at + 1 == kept.size() || kept.get(at + 1).time > time) {
                boolean fresh = Stream.of("a", "b")
                        .anyMatch(field -> formula.contains(field) && valueAt(kept, field, time, 1) != null);
                derive(
                        kept.get(at).values,
                        fresh ? input(kept, "a", time) : null,
                        fresh ? input(kept, "b", time) : null,
                        valueAt(kept, "c", time, 1));
            }
        }
        return kept;
    }

    private List<Sample> withoutDuplicates(List<Sample> sorted) {
        List<Sample> inTurn = new ArrayList<>(sorted);
        if (duplicates.equals("replace")) {
            Collections.reverse(inTurn);
        }
        Set<String> taken = new HashSet<>();
        List<Sample> kept = new ArrayList<>(sorted);
        for (Sample record : inTurn) {
            boolean wasEmpty = record.values.isEmpty();
            record.values.keySet().removeIf(field -> !taken.add(record.time + field));
            if (record.values.isEmpty() && !(wasEmpty && taken.add(record.time + "nothing"))) {
                kept.removeIf(other -> other.values == record.values);
            }
        }
        return kept;
    }

    private void derive(Map<String, Double> into, Double a, Double b, Double c) {
        if ((a != null || !formula.contains("a")) && (b != null || !formula.contains("b"))) {
            into.put(
                    "p",
                    switch (formula) {
                        case "a * 2" -> a * 2;
                        case "b * 10" -> b * 10;
                        case "a * b" -> a * b;
                        default -> a + b;
                    });
        }
        if (c != null) {
            into.put("d", c * factor);
        }
    }

    private Double input(List<Sample> sorted, String field, int time) {
        if (hasDefault(field) && valueAt(sorted, field, time, Integer.MAX_VALUE) == null) {
            return 5.0;
        }
        return valueAt(sorted, field, time, merges(field) ? hold : 1);
    }

    /** The last value up to that second, if it is younger than that. */
    private static Double valueAt(List<Sample> sorted, String field, int time, int age) {
        Double last = null;
        for (Sample record : sorted) {
            if (record.time <= time && time - record.time < age && record.values.containsKey(field)) {
                last = record.values.get(field);
            }
        }
        return last;
    }

    /** A number, a list of them, or null. */
    Object figure(List<Sample> sorted, String name, int start, boolean rolledUp) {
        if (rolledUp) {
            return IntStream.range(0, UPPER_SIZE / SIZE)
                    .map(at -> start + at * SIZE)
                    .filter(lower -> (fill && name.endsWith("_area"))
                            || hasShare(sorted, lower)
                            || !within(sorted, lower, SIZE).isEmpty())
                    .mapToObj(lower -> (Double) figure(sorted, name, lower, false))
                    .filter(Objects::nonNull)
                    .reduce(Double::sum)
                    .filter(total -> total > 0 || !name.equals("n"))
                    .orElse(null);
        }
        if (name.length() == 1) {
            return name.equals("n")
                    ? Double.valueOf(within(sorted, start, SIZE).size())
                    : input(sorted, name, start + SIZE - 1);
        }
        String field = name.substring(0, 1);
        List<Double> values = within(sorted, start, SIZE).stream()
                .map(record -> record.values.get(field))
                .filter(Objects::nonNull)
                .toList();
        Double last = values.isEmpty() ? null : values.get(values.size() - 1);
        return switch (name.substring(2)) {
            case "sum" -> values.stream().reduce(Double::sum).orElse(null);
            case "count" -> Double.valueOf(values.size());
            case "last" -> last;
            case "each" -> values;
            case "grown" ->
                grown(
                        sorted.stream()
                                .filter(record -> record.values.containsKey(field))
                                .toList(),
                        field,
                        start);
            default ->
                IntStream.range(start, start + SIZE)
                        .mapToObj(second -> valueAt(sorted, field, second, hold))
                        .filter(Objects::nonNull)
                        .reduce(Double::sum)
                        .orElse(null);
        };
    }

    private boolean hasShare(List<Sample> sorted, int start) {
        return aggregates.stream()
                .anyMatch(name -> name.endsWith("_grown") && figure(sorted, name, start, false) != null);
    }

    /** Whether it has rows for a counter's steps in windows where held values alone would give none. */
    boolean countersAddRows() {
        return !fill && aggregates.stream().anyMatch(name -> name.endsWith("_grown"));
    }

    /** The counter climbs in a straight line. */
    private static Double grown(List<Sample> readings, String field, int start) {
        if (readings.isEmpty()) {
            return null;
        }
        Sample first = readings.get(0);
        Sample last = readings.get(readings.size() - 1);
        int seconds = Math.min(last.time, start + SIZE) - Math.max(first.time, start);
        if (seconds <= 0) {
            return within(readings, start, SIZE).isEmpty() ? null : Double.valueOf(0);
        }
        return (last.values.get(field) - first.values.get(field)) * seconds / (last.time - first.time);
    }

    static List<Sample> within(List<Sample> records, int start, int length) {
        return records.stream()
                .filter(record -> record.time >= start && record.time < start + length)
                .toList();
    }
}
