package weir.testing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.message.Message;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * A random pipeline of episodes, and its rows worked out the slow and plain way: second by second, from the sorted records. It
 * shares no code with the engine. All times are whole seconds since {@link Harness#START}.
 *
 * @param low where {@code until} ends a stretch; null for none
 * @param both whether the condition also reads a second field
 */
public record EpisodeOracle(
        Kind kind,
        int high,
        Integer low,
        boolean both,
        int delay,
        int gap,
        int hold,
        boolean onChange,
        boolean merges,
        boolean counts) {
    public enum Kind {
        WHILE,
        BY,
        SESSION,
        SILENT
    }

    /** A value of -1 says that the sensor has no reading. */
    public record Event(String id, long time, int offset, Map<String, Integer> values) {
        public Message message() {
            String fields = values.entrySet().stream()
                    .map(field -> ",\"" + field.getKey() + "\":" + field.getValue())
                    .collect(Collectors.joining());
            return Messages.of(
                    offset, "{\"id\":\"" + id + "\",\"ts\":" + (Harness.START / Times.SECOND + time) + fields + "}");
        }
    }

    private record Stretch(long start, long end, List<Integer> by, boolean ranOut) {}

    public static EpisodeOracle random(Random random) {
        Kind kind = Seeds.pick(random, Kind.WHILE, Kind.WHILE, Kind.WHILE, Kind.BY, Kind.SESSION, Kind.SILENT);
        int high = 1 + random.nextInt(7);
        return new EpisodeOracle(
                kind,
                high,
                random.nextInt(3) == 0 && kind != Kind.SESSION ? Integer.valueOf(random.nextInt(high + 3)) : null,
                random.nextInt(3) == 0,
                Seeds.pick(random, 0, 0, 3, 12),
                kind == Kind.BY ? 0 : Seeds.pick(random, 0, 0, 4, 15),
                Seeds.pick(random, 5, 12, 60),
                random.nextInt(3) == 0,
                random.nextBoolean(),
                random.nextBoolean());
    }

    /** @param more further settings of the window */
    public String yaml(String more) {
        String condition =
                "while: a > " + high + (both ? " and b != 0" : "") + (low == null ? "" : ", until: a < " + low);
        String timing = ", for: " + delay + "s" + (gap > 0 ? ", gap: " + gap + "s" : "");
        String window = switch (kind) {
            case WHILE -> condition + timing;
            case BY -> "by: [b, m], " + condition + timing;
            case SESSION -> "while: true" + timing;
            case SILENT -> "silent: " + hold + "s";
        };
        String figures = "aggregates: {n: count(), total: sum(a), each: collect(b)"
                + (counts ? ", moved: change(c), area: 'integral(a, 1s)'}\n" : "}\n");
        return "input: {key: id, time: ts, null_values: [-1]}\n"
                + "hold: {default: " + hold + "s" + (onChange ? ", on_change: [b]}\n" : "}\n")
                + (merges ? "merge: {fields: [a]}\n" : "")
                + "window: {" + window + more + "}\n"
                + (kind == Kind.SILENT ? "" : figures)
                + "output: {time_format: epoch_ms}\n";
    }

    /** @param calm how many records a value lasts on average */
    public static List<Event> events(Random random, int devices, int each, int calm) {
        List<Event> events = new ArrayList<>();
        for (int device = 0; device < devices; device++) {
            long time = 0;
            int[] now = {random.nextInt(10), 1, 1};
            for (int at = 0, counter = 0; at < each; at++) {
                time += random.nextInt(4 * calm) == 0 ? random.nextInt(70) : Seeds.pick(random, 0, 1, 1, 2, 3);
                Map<String, Integer> values = new TreeMap<>();
                for (int field = 0; field < 3; field++) {
                    now[field] = random.nextInt(calm) == 0 ? random.nextInt(field == 0 ? 10 : 3) : now[field];
                    if (random.nextInt(4) > 0) {
                        values.put("abm".substring(field, field + 1), random.nextInt(15 * calm) == 0 ? -1 : now[field]);
                    }
                }
                counter += random.nextInt(3) * random.nextInt(20);
                if (random.nextInt(5) == 0) {
                    values.put("c", counter);
                }
                events.add(new Event("d" + device, time, events.size(), values));
            }
        }
        return events;
    }

    /** @param now the time by which a key counts as silent */
    public List<Fields> rows(List<Event> events, long now) {
        Map<String, List<Event>> devices = events.stream()
                .sorted(Comparator.comparingLong(Event::time).thenComparingInt(Event::offset))
                .collect(Collectors.groupingBy(Event::id, TreeMap::new, Collectors.toList()));
        List<Fields> rows = new ArrayList<>();
        devices.values().forEach(sorted -> rows.addAll(kind == Kind.SILENT ? silences(sorted, now) : episodes(sorted)));
        rows.sort(Comparator.comparing(row -> row.get("window_start").number()));
        return rows;
    }

    private List<Fields> silences(List<Event> sorted, long now) {
        List<Fields> rows = new ArrayList<>();
        for (int at = 0; at < sorted.size(); at++) {
            long start = sorted.get(at).time;
            boolean open = at + 1 == sorted.size();
            long end = open ? now : sorted.get(at + 1).time;
            if (end - start > hold) {
                rows.add(row(sorted, start, end, start * 1000)
                        .with("estimated", Value.Bool.FALSE)
                        .with("open", Value.Bool.of(open))
                        .with("window_end", open ? Value.NULL : millis(end)));
            }
        }
        return rows;
    }

    /** @param mergedAt in milliseconds */
    private Fields row(List<Event> sorted, long start, long end, long mergedAt) {
        Fields row = Fields.EMPTY
                .with("id", new Value.Text(sorted.get(0).id))
                .with("window_start", millis(start))
                .with("window_end", millis(end))
                .with("open", Value.Bool.FALSE);
        Event last = last(sorted, event -> event.time * 1000 <= mergedAt && event.values.getOrDefault("a", -1) >= 0);
        boolean valid = last != null && mergedAt < (last.time + hold) * 1000;
        return merges ? row.with("a", valid ? Num.of(last.values.get("a")) : Value.NULL) : row;
    }

    private static Num millis(long time) {
        return Num.of(Harness.START / Times.MILLISECOND + 1000 * time);
    }

    private static Event last(List<Event> sorted, Predicate<Event> wanted) {
        return sorted.stream().filter(wanted).reduce((earlier, later) -> later).orElse(null);
    }

    /** For each second, the values that hold then, and "key" if the key is reporting. */
    private List<Map<String, Integer>> held(List<Event> sorted) {
        List<Map<String, Integer>> seconds = new ArrayList<>();
        Map<String, Event> said = new HashMap<>();
        for (int time = 0, next = 0; time <= sorted.get(sorted.size() - 1).time + hold; time++) {
            for (; next < sorted.size() && sorted.get(next).time == time; next++) {
                Event event = sorted.get(next);
                said.put("key", event);
                event.values.keySet().forEach(field -> said.put(field, event));
            }
            Map<String, Integer> values = new HashMap<>();
            for (String field : said.keySet()) {
                int value = said.get(field).values.getOrDefault(field, 0);
                if (value >= 0 && time - said.get(onChange && field.equals("b") ? "key" : field).time < hold) {
                    values.put(field, value);
                }
            }
            seconds.add(values);
        }
        return seconds;
    }

    private List<Stretch> stretches(List<Map<String, Integer>> seconds) {
        List<Stretch> stretches = new ArrayList<>();
        List<String> needed =
                kind == Kind.SESSION ? List.of("key") : both || kind == Kind.BY ? List.of("a", "b") : List.of("a");
        Stretch open = null;
        for (int time = 0; time < seconds.size(); time++) {
            Map<String, Integer> now = seconds.get(time);
            boolean known = now.keySet().containsAll(needed);
            boolean holds = known && (kind == Kind.SESSION || (now.get("a") > high && (!both || now.get("b") != 0)));
            holds = low == null ? holds : known && now.get("a") >= low && (holds || open != null);
            List<Integer> by = kind == Kind.BY ? Arrays.asList(now.get("b"), now.get("m")) : List.of();
            if (open != null && !(holds && by.equals(open.by))) {
                boolean lostReason = holds && by.get(1) == null && by.get(0).equals(open.by.get(0));
                stretches.add(new Stretch(open.start, time, open.by, !known || lostReason));
                open = null;
            }
            open = open == null && holds ? new Stretch(time, 0, by, false) : open;
        }
        return stretches;
    }

    private List<Fields> episodes(List<Event> sorted) {
        List<Map<String, Integer>> seconds = held(sorted);
        List<Stretch> episodes = new ArrayList<>();
        for (Stretch next : stretches(seconds)) {
            Stretch last = episodes.isEmpty() ? null : episodes.get(episodes.size() - 1);
            if (last != null && next.start - last.end < gap) {
                episodes.set(episodes.size() - 1, new Stretch(last.start, next.end, last.by, next.ranOut));
            } else if (next.end - next.start >= delay) {
                episodes.add(next);
            }
        }
        return episodes.stream()
                .map(episode -> figures(sorted, seconds, episode))
                .toList();
    }

    private Fields figures(List<Event> sorted, List<Map<String, Integer>> seconds, Stretch episode) {
        List<Event> inside = sorted.stream()
                .filter(event -> event.time >= episode.start && event.time < episode.end)
                .toList();
        Fields row = row(sorted, episode.start, episode.end, episode.end * 1000 - 1)
                .with("n", Num.of(inside.size()))
                .with("total", sum(values(inside.stream().map(Event::values), "a")))
                .with(
                        "each",
                        Value.Items.of(
                                values(inside.stream().map(Event::values), "b"), value -> Num.of(value.longValue())));
        for (int at = 0; at < episode.by.size(); at++) {
            row = row.with(
                    at == 0 ? "b" : "m",
                    episode.by.get(at) == null
                            ? Value.NULL
                            : Num.of(episode.by.get(at).longValue()));
        }
        if (!counts) {
            return row.with("estimated", Value.Bool.of(episode.ranOut));
        }
        List<Event> read =
                sorted.stream().filter(event -> event.values.containsKey("c")).toList();
        boolean startsLate =
                !read.isEmpty() && read.get(0).time < episode.end && read.get(0).time - episode.start > hold;
        boolean touched =
                !read.isEmpty() && read.get(0).time < episode.end && (read.get(read.size() - 1).time >= episode.start);
        return row.with("area", sum(values(seconds.subList((int) episode.start, (int) episode.end).stream(), "a")))
                .with(
                        "moved",
                        touched ? Num.of(counterAt(read, episode.end) - counterAt(read, episode.start)) : Value.NULL)
                .with(
                        "estimated",
                        Value.Bool.of(episode.ranOut
                                || startsLate
                                || !isSure(read, episode.start)
                                || !isSure(read, episode.end)));
    }

    private static List<Integer> values(Stream<Map<String, Integer>> records, String field) {
        return records.map(record -> record.getOrDefault(field, -1))
                .filter(value -> value >= 0)
                .toList();
    }

    private static Value sum(List<Integer> values) {
        return values.isEmpty()
                ? Value.NULL
                : Num.of(values.stream().mapToLong(Integer::longValue).sum());
    }

    /** On the line from the last reading before the edge to the next, cut to a whole number. */
    private static long counterAt(List<Event> read, long edge) {
        Event before = last(read, event -> event.time < edge);
        Event after =
                read.stream().filter(event -> event.time >= edge).findFirst().orElse(null);
        if (before == null || after == null) {
            return (before == null ? after : before).values.get("c");
        }
        int from = before.values.get("c");
        return from + (after.values.get("c") - from) * (edge - before.time) / (after.time - before.time);
    }

    private boolean isSure(List<Event> read, long edge) {
        Event before = last(read, event -> event.time < edge);
        Event after =
                read.stream().filter(event -> event.time >= edge).findFirst().orElse(null);
        return before == null
                || edge - before.time <= hold
                || (after != null
                        && (after.time - edge <= hold || after.values.get("c").equals(before.values.get("c"))));
    }
}
