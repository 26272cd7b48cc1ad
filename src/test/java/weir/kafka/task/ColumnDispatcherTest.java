package weir.kafka.task;

import static org.apache.kafka.common.utils.Utils.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import io.prometheus.metrics.model.snapshots.ClassicHistogramBucket;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.engine.Engine;
import weir.kafka.metrics.Lateness;
import weir.kafka.metrics.PipelineMetrics;
import weir.message.ColumnReader;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.Seeds;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.value.Value;

/** Tasks that read columns must send all that those do which take each reading to the engine, down to the revisions. */
class ColumnDispatcherTest {
    private static final String FIGURES =
            "aggregates: {top: max(v), n: count(), sum: sum(v), avg: avg(w), min: min(w), c: count(w)}\n";

    @Test
    void sendsAndCountsWhatSingleReadingsDo() {
        Seeds.repeat(12, random -> {
            String rest = "window: {%s, grace: 3s, corrections: 20s}\nforget: 1m\n"
                            .formatted(Seeds.pick(random, "size: 10s", "size: 30s, every: 10s"))
                    + FIGURES;
            long seed = random.nextLong();
            assertThat(sent("input: {key: id, time: ts}\n" + rest, seed))
                    .hasSizeGreaterThan(20)
                    .isEqualTo(sent("input: {key: id, time: ts, invalid_when: v == 0.123}\n" + rest, seed));
        });
    }

    private static List<String> sent(String settings, long seed) {
        Random random = new Random(seed);
        ServiceSettings config = Configs.parse(settings);
        HeapCluster cluster = new HeapCluster(config, Harness.START, new TreeMap<>(), Map.of());
        for (int step = 0; step < 150; step++) {
            boolean keyed = random.nextInt(4) > 0;
            for (int left = random.nextInt(Seeds.pick(random, 5, 20, 150)); left > 0; left--) {
                String id = Seeds.pick(random, "7", "7", "\"7\"", "\"a\"", "\"a-key-that-is-longer-than-two-words\"");
                int home = HeapCluster.partitionOf(SeriesKey.of(new Value.Text(id.replace("\"", ""))));
                byte[] message = random.nextInt(100) == 0 ? null : utf8(message(random, id, cluster.now()));
                cluster.append("in/" + (keyed ? home : random.nextInt(2)), null, message);
            }
            cluster.readBundled();
            switch (random.nextInt(40)) {
                case 0 -> cluster.pass(90 * Times.SECOND);
                case 1, 2, 3 -> cluster.tickBehind(4 * Times.SECOND);
                case 4, 5, 6 -> cluster.commit();
                default -> cluster.tick(Times.SECOND);
            }
        }
        cluster.pass(Times.MINUTE);
        cluster.commit();
        List<String> seen = new ArrayList<>();
        cluster.metrics().forEach(task -> seen.add(task.statistics().get("counts") + " " + latenessOf(task)));
        Stream.of("out", "dead")
                .flatMap(topic -> cluster.messages(topic).stream())
                .forEach(item -> seen.add(HeapCluster.text(item.value())));
        // The times by which a loss of input would be dated.
        cluster.stored().values().stream()
                .flatMap(List::stream)
                .filter(item -> item.key()[0] == 't')
                .forEach(item -> seen.add(HexFormat.of().formatHex(item.value())));
        return seen;
    }

    private static List<Long> latenessOf(PipelineMetrics task) {
        HistogramSnapshot histogram = (HistogramSnapshot)
                Lateness.collector(Map.of("", task.workload().lateness())).collect();
        return histogram.getDataPoints().get(0).getClassicBuckets().stream()
                .map(ClassicHistogramBucket::getCount)
                .toList();
    }

    private static String message(Random random, String id, long now) {
        long time = now / Times.MILLISECOND - random.nextInt(Seeds.pick(random, 500, 500, 500, 500, 500, 5000, 60_000));
        Object value = random.nextInt(20) == 0
                ? Seeds.pick(random, "null", "\"3\"", "\"x\"", "-0.0", "0", "[]", "1e300")
                : Seeds.<Object>pick(random, random.nextInt(99), random.nextInt(9999) / 100.0);
        return "{\"id\":%s,\"ts\":%d,\"%s\":%s}".formatted(id, time, Seeds.pick(random, "v", "w", "other"), value);
    }

    @Test
    void theEngineTakesFromColumnsOnlyWhatAddsToAnOpenWindow() {
        Harness service = new Harness(
                "input: {key: id, time: ts}\nwindow: {size: 10s, grace: 3s}\naggregates: {sum: sum(v)}",
                EmitStrategy.LIVE);
        service.send(reading("a", 1)).send(reading("a", 11));

        assertThat(takes(service, "a", 2)).isTrue();
        assertThat(takes(service, "a", 12)).isTrue();
        assertThat(takes(service, "b", 12)).as("a new series").isFalse();
        assertThat(takes(service, "a", -1)).as("a new window").isFalse();
        assertThat(takes(service, "a", 13)).as("it closes a window").isFalse();
        service.send(reading("a", 13));
        assertThat(takes(service, "a", 3)).as("it revises a row").isFalse();
        assertThat(service.finish().lastRows())
                .extracting(row -> row.get("sum").text())
                .containsExactly("2", "3");
    }

    private static String reading(String id, int second) {
        return "{\"id\":\"%s\",\"ts\":%d,\"v\":1}".formatted(id, Harness.START / Times.SECOND + second);
    }

    private static boolean takes(Harness service, String id, int second) {
        Engine<?> engine = service.engine();
        byte[] message = utf8(reading(id, second));
        ColumnReader.ColumnBatch batch =
                engine.context().pipeline().intake().columnReader().newBatch(1, service.now());
        assertThat(batch.tryAdd(message, 0, message.length)).isTrue();
        return engine.tryAccept(batch.columns(), 0, 0, service.now());
    }
}
