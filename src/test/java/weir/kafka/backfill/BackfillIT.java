package weir.kafka.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Messages;
import weir.testing.Rig;
import weir.testing.Rows;
import weir.testing.SharedBroker;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.testing.WeirProcess;
import weir.value.Fields;
import weir.value.Num;

class BackfillIT {
    private static final String TANKS = """
            pipelines:
              - name: tanks
                input: {topic: @in, key: [device_id, sensor_name], time: ts}
                sensors: {catalog: catalog.csv}
                window: {size: 1m, grace: 0s}
                aggregates: {n: count()}
                archive: {retention: 36500d}
                output: {topic: @out, time_format: epoch_ms}
            """;
    private static final String SUMS = """
            pipelines:
              - name: sums
                input: {topic: @in, key: id, time: ts}
                window: {size: 1m, grace: 0s, corrections: 1s}
                aggregates: {n: count(), total: sum(v)}
                output: {topic: @out, time_format: epoch_ms}
            """;
    private static final int DEVICES = 6;
    private static final int MINUTES = 20;

    @RegisterExtension
    final Rig rig = new Rig();

    private void catalog(int multiplier, int full) {
        rig.file("catalog.csv", """
                sensor_id,device_id,input_label,divider,multiplier,calibration_data
                1,*,fuel,1,%d,"[{""in"":0,""out"":0},{""in"":100,""out"":%d}]"
                """.formatted(multiplier, full));
    }

    private static String fuel(int device, int second) {
        return "{\"device_id\":%d,\"sensor_name\":\"fuel\",\"ts\":%d,\"value\":10}\n".formatted(device, second);
    }

    private static String eachDeviceAndMinute(int second) {
        return IntStream.range(0, DEVICES * MINUTES)
                .mapToObj(n -> fuel(n % DEVICES, n / DEVICES * 60 + second))
                .collect(Collectors.joining());
    }

    @Test
    void aChangedTableIsAppliedWhileLiveAndLateReadingsArriveAtTwoInstances() {
        catalog(1, 100);
        Topic in = rig.topic("in", 3).send(eachDeviceAndMinute(1));
        TopicView out = rig.view("out");
        WeirProcess first = rig.serve(TANKS, "first");
        WeirProcess second = rig.serve(TANKS, "second");
        Rig.eventually(() -> assertThat(out.lastRows()).hasSize(DEVICES * MINUTES));
        Rig.eventually(() -> assertThat(second.log()).contains("tanks: running"));
        catalog(2, 500);
        Rig.eventually(() -> assertThat(List.of(first.log(), second.log()))
                .allMatch(log -> log.contains("the catalog has changed")));

        Path config = rig.config(TANKS);
        CompletableFuture<WeirProcess> backfill = CompletableFuture.supplyAsync(() -> rig.run(
                "backfill",
                config,
                "--pipeline",
                "tanks",
                "--from",
                "1970-01-01T00:00:30Z",
                "--to",
                "1970-01-01T00:19:30Z"));
        int rounds = 0;
        for (int after = 0; after < 3; after += backfill.isDone() ? 1 : 0) {
            in.send(eachDeviceAndMinute(2) + fuel(0, 86_400 + rounds++));
            Utils.sleep(150);
        }

        assertThat(backfill.join().status()).isZero();
        String expected = (1 + rounds) + " 20 100";
        Rig.eventually(() -> assertThat(Rows.table(inFirstHour(out), "n value_min calibrated_volume_min"))
                .hasSize(DEVICES * MINUTES)
                .containsOnly(expected));
        Path query = rig.file(
                "query.yaml", "{aggregates: {n: sum(n), litres: min(calibrated_volume_min)}, to: 1970-01-01T01:00:00}");
        Fields figures = Messages.jsonLines(
                        rig.run("query", "--url", second.url(), "tanks", query).output())
                .get(0);
        assertThat(Rows.table(List.of(figures), "n litres")).containsExactly((1 + rounds) * DEVICES * MINUTES + " 100");
    }

    private static List<Fields> inFirstHour(TopicView out) {
        return out.lastRows().stream()
                .filter(row -> Long.parseLong(row.get("window_start").text()) < 3_600_000)
                .toList();
    }

    @Test
    void oneThatIsKilledHalfwayIsRunAgainAndRemediesWhatWasTooLate() {
        int readings = 40_000;
        Topic in = rig.topic("in", 3)
                .send(IntStream.range(0, readings)
                        .mapToObj(n -> "{\"id\":\"d%d\",\"ts\":%d,\"v\":1}\n".formatted(n % 200, n / 200 * 6))
                        .collect(Collectors.joining()));
        TopicView out = rig.view("out");
        TopicView letters = rig.deadLetters();
        rig.start(SUMS, "first");
        rig.start(SUMS, "second");
        in.send("{\"id\":\"late\",\"ts\":1,\"v\":1}").send("late", "{\"id\":\"late\",\"ts\":2,\"v\":1}");
        out.awaitMessages(1);
        int[] sent = {2};
        Rig.eventually(() -> {
            in.send("late", "{\"id\":\"late\",\"ts\":99999,\"v\":1}\n{\"id\":\"late\",\"ts\":3,\"v\":1}");
            sent[0]++;
            Utils.sleep(7000);
            assertThat(letters.messages()).isNotEmpty();
        });
        Object[] call = {"backfill", rig.config(SUMS), "--from", "1970-01-01", "--to", "1970-01-01T00:20:00"};

        rig.environment("command").forEach(rig::variable);
        WeirProcess killed = rig.launch(call);
        Awaitility.await()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Rig.PATIENCE)
                .until(() -> killed.log().contains("sending series"));
        killed.kill();
        WeirProcess again = rig.run(call);

        assertThat(again.status()).isZero();
        List<Fields> rows = inFirstHour(out);
        assertThat(rows).hasSize(200 * 20 + 1);
        assertThat(Rows.table(rows, "id n").stream().filter(row -> !row.endsWith(" 10") || row.startsWith("late")))
                .containsExactly("late " + sent[0]);
        assertThat(rows).allMatch(row -> !row.get("revision").equals(Num.ZERO));
    }

    @Test
    void aRangeThatRetentionHasCutIsRefusedAndADryRunNeedsNoService() {
        Topic in = rig.topic("in", 1).send("""
                {"id":"A","ts":1,"v":1}
                {"id":"A","ts":30,"v":2}
                {"id":"A","ts":61,"v":4}
                """);
        SharedBroker.await(SharedBroker.admin()
                .deleteRecords(Map.of(new TopicPartition(in.name(), 0), RecordsToDelete.beforeOffset(1)))
                .all());
        Path config = rig.config(SUMS);

        WeirProcess cut = rig.run("backfill", config, "--dry-run", "--from", "1970-01-01", "--to", "1970-01-02");
        WeirProcess covered =
                rig.run("backfill", config, "--dry-run", "--from", "1970-01-01T00:01:10", "--to", "1970-01-02");

        assertThat(cut.status()).isEqualTo(2);
        assertThat(cut.log()).contains("no longer covers the range");
        assertThat(Rows.table(Messages.jsonLines(covered.output()), "id total")).containsExactly("A 4");
    }
}
