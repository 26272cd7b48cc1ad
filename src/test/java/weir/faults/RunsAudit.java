package weir.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import weir.faults.Traffic.Sent;
import weir.testing.Endpoint;
import weir.testing.Published;

/** Works out the episodes of the pipeline {@code runs} from the sorted messages, with none of weir's code. */
final class RunsAudit {
    static final String PIPELINE = "runs";

    private static final int STARTS_OVER = 500;
    private static final int ENDS_UNDER = 150;
    private static final int HOLD = 12;
    private static final int FOR = 10;
    private static final int GAP = 8;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** In seconds. */
    private record Run(long start, long end, boolean ranOut) {}

    /** By device and start: the end, open, estimated, readings and total. */
    private final Map<String, String> due = new HashMap<>();

    private long total;

    RunsAudit(List<Sent> messages) {
        Map<String, NavigableMap<Long, Integer>> byDevice = new HashMap<>();
        messages.stream()
                .filter(Sent::counts)
                .forEach(one -> byDevice.computeIfAbsent(one.device(), first -> new TreeMap<>())
                        .put(one.time().getEpochSecond(), one.units()));
        byDevice.forEach((device, units) -> {
            for (Run run : joined(stretches(units))) {
                Collection<Integer> inside = units.subMap(run.start, run.end).values();
                long sum = inside.stream().mapToLong(Integer::longValue).sum();
                total += sum;
                due.put(
                        device + " " + Instant.ofEpochSecond(run.start),
                        "%s false %s %s %s".formatted(Instant.ofEpochSecond(run.end), run.ranOut, inside.size(), sum));
            }
        });
        assertThat(due).isNotEmpty();
    }

    private static List<Run> stretches(NavigableMap<Long, Integer> units) {
        List<Run> stretches = new ArrayList<>();
        Long start = null;
        for (long time : units.keySet()) {
            if (start != null && units.get(time) < ENDS_UNDER) {
                stretches.add(new Run(start, time, false));
                start = null;
            } else if (start == null && units.get(time) > STARTS_OVER) {
                start = time;
            }
            Long next = units.higherKey(time);
            if (start != null && (next == null || next > time + HOLD)) {
                stretches.add(new Run(start, time + HOLD, true));
                start = null;
            }
        }
        return stretches;
    }

    private static List<Run> joined(List<Run> stretches) {
        Deque<Run> runs = new ArrayDeque<>();
        for (Run stretch : stretches) {
            if (!runs.isEmpty() && stretch.start - runs.getLast().end < GAP) {
                runs.add(new Run(runs.removeLast().start, stretch.end, stretch.ranOut));
            } else if (stretch.end - stretch.start >= FOR) {
                runs.add(stretch);
            }
        }
        return List.copyOf(runs);
    }

    /** What a subscriber is left with, after revisions and withdrawals. */
    List<String> ofTopic(List<Published> messages) {
        List<String> findings = new ArrayList<>();
        Map<String, String> standing = new HashMap<>();
        Map<String, Long> revisions = new HashMap<>();
        for (Published message : messages) {
            String key = texts(parse(message.key()), "id", "window_start");
            if (message.value() == null) {
                standing.remove(key);
                continue;
            }
            JsonNode row = parse(message.value());
            standing.put(key, texts(row, "window_end", "open", "estimated", "readings", "total"));
            Long before = revisions.put(key, row.get("revision").asLong());
            if (before != null && before >= revisions.get(key)) {
                findings.add(
                        "in runs, the revision of %s went from %s to %s".formatted(key, before, revisions.get(key)));
            }
        }
        findings.addAll(Audit.differences("rows of runs", standing, due, String::equals));
        return findings;
    }

    /** All have ended by now. It fails while the service has no answer. */
    List<String> of(Endpoint instance) {
        String path = "/api/pipelines/" + PIPELINE;
        JsonNode sums = rows(instance.post(path + "/query", "{aggregates: {runs: count(), total: sum(total)}}"));
        Map<String, String> found = Map.of(
                "archive", texts(sums.get(0), "runs", "total"),
                "open rows", rows(instance.get(path + "/latest?open=true")).toString(),
                "metric", String.valueOf(instance.metric("weir_open_episodes")));
        Map<String, String> right = Map.of("archive", due.size() + " " + total, "open rows", "[]", "metric", "0.0");
        return Audit.differences("answers about runs", found, right, String::equals);
    }

    private static JsonNode rows(HttpResponse<String> answer) {
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return parse(answer.body()).get("rows");
    }

    private static String texts(JsonNode object, String... members) {
        return Arrays.stream(members)
                .map(member -> object.path(member).asText())
                .collect(Collectors.joining(" "));
    }

    private static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(json, e);
        }
    }

    @Override
    public String toString() {
        return due.size() + " episodes";
    }
}
