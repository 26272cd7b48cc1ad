package weir.kafka.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.Topic;

class MonitoringIT {
    private static final Pattern METRIC = Pattern.compile("\\b(weir|jvm|process|kafka)_[a-z_]+[a-z]\\b");

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void servesWhatTheDashboardTheAlertsAndThePageName() throws IOException, JMException {
        Topic in = rig.topic("in", 2);
        long now = System.currentTimeMillis();
        for (long late : new long[] {0, 20, 40}) {
            String reading = "{\"id\":%d,\"ts\":%d}".formatted(late, now - 1000 * late);
            in.send(List.of(new ProducerRecord<>(in.name(), null, now, null, reading)));
        }
        LocalService service = rig.start("""
                pipelines:
                  - name: counts
                    input: {topic: @in, key: id, time: ts}
                    window: {size: 1h, grace: 1h}
                    aggregates: {n: count()}
                    output: {topic: @out}
                """);
        eventually(() -> assertThat(service.metric("weir_open_windows")).isEqualTo(3));
        eventually(
                () -> assertThat(service.metric("weir_lateness_seconds_count")).isEqualTo(3));
        assertThat(service.metric("weir_lateness_seconds_bucket", "le=\"1.0\"")).isEqualTo(1);
        assertThat(service.metric("weir_lateness_seconds_bucket", "le=\"30.0\""))
                .isEqualTo(2);
        assertThat(service.metric("weir_lateness_seconds_sum")).isBetween(59.99, 60.01);
        assertThat(service.metric("weir_lag_messages")).isZero();
        assertThat(service.metric("weir_state_bytes")).isPositive();
        assertThat(service.metric("weir_state_free_bytes")).isPositive();

        String served = service.get("/metrics").body();
        // To read that one beside a commit crashes the process.
        assertThat(served).contains("kafka_stream_state_block_cache_usage").doesNotContain("uncommitted_bytes");
        MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
        assertThat(jmx.queryNames(new ObjectName("kafka.streams:type=stream-thread-metrics,*"), null))
                .isNotEmpty();
        assertThat(jmx.queryNames(new ObjectName("kafka.streams:type=stream-state-metrics,*"), null))
                .isEmpty();
        for (String file :
                List.of("docker/monitoring/dashboard.json", "docker/monitoring/alerts.yaml", "docs/monitoring.md")) {
            List<String> named = METRIC.matcher(Files.readString(Path.of(file)))
                    .results()
                    .map(MatchResult::group)
                    .distinct()
                    .toList();
            assertThat(named)
                    .as(file)
                    .isNotEmpty()
                    .allMatch(name -> Pattern.compile("(?m)^(# TYPE )?" + name + "[{ ]")
                            .matcher(served)
                            .find());
        }
    }
}
