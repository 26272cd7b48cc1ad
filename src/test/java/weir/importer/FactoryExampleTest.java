package weir.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.time.Times;

/** The factory's episodes, worked out from the sample's own cells. */
class FactoryExampleTest {
    private static final Path FOLDER = Path.of("config/factory");

    private record Sample(String tag, String value, String quality, Instant time) {
        String machine() {
            return tag.split("\\.")[1];
        }

        String signal() {
            return tag.split("\\.")[2];
        }

        boolean isGood() {
            return quality.equals("Good");
        }

        String json() {
            return "{\"tag\":\"%s\",\"value\":%s,\"quality\":\"%s\",\"time\":\"%s\"}"
                    .formatted(tag, value.matches("\\d+") ? value : '"' + value + '"', quality, time);
        }
    }

    private List<Sample> samples;

    @BeforeEach
    void read() throws IOException {
        samples = Files.readAllLines(FOLDER.resolve("input.csv")).stream()
                .skip(1)
                .map(line -> line.split(","))
                .map(cells -> new Sample(cells[0], cells[1], cells[2], Instant.parse(cells[3])))
                .toList();
    }

    private List<String> run(String pipeline, String figures) {
        ServiceSettings all = ConfigFile.load(FOLDER.resolve("config.yaml"), Map.of(), Purpose.SERVE);
        Harness weir = new Harness(all.withPipelines(List.of(all.pipeline(pipeline))), EmitStrategy.AT_END, 1 << 24);
        samples.forEach(sample -> weir.send(sample.json()));
        return Rows.table(
                weir.finish().lastRows(),
                "machine window_start window_end " + figures,
                time -> Instant.EPOCH.plusSeconds(time / Times.SECOND).toString());
    }

    private Map<String, List<Sample>> byMachine(String... signals) {
        return samples.stream()
                .filter(sample -> List.of(signals).contains(sample.signal()))
                .sorted(Comparator.comparing(Sample::time))
                .collect(Collectors.groupingBy(Sample::machine));
    }

    /** The state and reason from each time on; null while the machine is not known to be stopped. */
    private static Map<Instant, String> stops(List<Sample> changes) {
        Map<String, String> tags = new HashMap<>();
        Map<Instant, String> stops = new TreeMap<>();
        for (Sample sample : changes) {
            tags.put(sample.signal(), sample.isGood() ? sample.value() : null);
            String state = tags.get("State");
            boolean stopped = state != null && !state.equals("RUN") && !state.equals("BREAK");
            stops.put(sample.time(), stopped ? state + " " + tags.get("Reason") : null);
        }
        return stops;
    }

    @Test
    void aDowntimeLastsUntilItsStateOrReasonChanges() {
        List<String> expected = new ArrayList<>();
        byMachine("State", "Reason").forEach((machine, changes) -> {
            String stop = null;
            Instant start = null;
            for (Map.Entry<Instant, String> next : stops(changes).entrySet()) {
                if (stop != null && stop.equals(next.getValue())) {
                    continue;
                }
                if (stop != null) {
                    long minutes = Duration.between(start, next.getKey()).toMinutes();
                    expected.add("%s %s %s %s %s".formatted(machine, start, next.getKey(), stop, minutes));
                }
                stop = next.getValue();
                start = next.getKey();
            }
        });
        assertThat(run("downtimes", "State Reason minutes")).hasSize(5).containsExactlyInAnyOrderElementsOf(expected);
    }

    private static int degrees(Sample sample) {
        return Integer.parseInt(sample.value());
    }

    /** The place of the first reading from that one on that is bad or below the limit. */
    private static int firstBelow(int limit, List<Sample> oil, int from) {
        int at = from;
        while (oil.get(at).isGood() && degrees(oil.get(at)) >= limit) {
            at++;
        }
        return at;
    }

    @Test
    void oilAbove80ForTwoMinutesIsAnAlarmUntilItIsBelow75() {
        List<String> expected = new ArrayList<>();
        byMachine("OilTemp").forEach((machine, oil) -> {
            for (int at = 0; at < oil.size(); at++) {
                Instant start = oil.get(at).time();
                Instant hotUntil = oil.get(firstBelow(81, oil, at)).time();
                if (Duration.between(start, hotUntil).toMinutes() >= 2) {
                    int end = firstBelow(75, oil, at);
                    Sample peak = oil.subList(at, end).stream()
                            .max(Comparator.comparingInt(FactoryExampleTest::degrees))
                            .orElseThrow();
                    expected.add("%s %s %s %s %s"
                            .formatted(machine, start, oil.get(end).time(), peak.value(), peak.time()));
                    at = end;
                }
            }
        });
        assertThat(run("hot-oil", "peak peak_at")).hasSize(1).isEqualTo(expected);
    }
}
