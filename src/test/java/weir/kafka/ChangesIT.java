package weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Rig.eventually;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.kafka.admin.Reset;
import weir.testing.Harness;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.testing.WeirProcess;
import weir.time.Times;

/** What an operator changes between two starts, or under a running service. */
class ChangesIT {
    private static final String MINUTES = """
            pipelines:
              - name: minutes
                input: {topic: @in, key: id, time: ts}
                window: {size: 1m}
                aggregates: {total: sum(v)}
                output: {topic: @minutes}
                archive: {retention: 400d}
            """;
    private static final String HOURS = """
              - name: hours
                input: {pipeline: minutes, key: []}
                window: {size: 1h}
                aggregates: {total: sum(total), rows: count()}
                output: {topic: @hours}
            """;
    private static final String COUNTS = """
              - name: counts
                input: {topic: @in, key: id, time: ts}
                window: {size: 1d}
                aggregates: {n: count()}
                output: {topic: @counts}
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    private static String reading(String id, long seconds, int value) {
        return "{\"id\":\"%s\",\"site\":\"north\",\"ts\":%d,\"v\":%d}\n"
                .formatted(id, Harness.START / Times.SECOND + seconds, value);
    }

    @Test
    void addsChangesAndRemovesPipelinesWithoutDisturbingOthers() {
        Topic in = rig.topic("in", 2).send(reading("A", 1, 1) + reading("A", 61, 2) + reading("B", 2, 4));
        TopicView minutes = rig.view("minutes");
        TopicView hours = rig.view("hours");
        TopicView counts = rig.view("counts");
        try (LocalService first = rig.start(MINUTES)) {
            minutes.awaitRows("id total", "A 1", "B 4", "A 2");
        }

        try (LocalService added = rig.start(MINUTES + HOURS + COUNTS)) {
            counts.awaitRows("id n", "A 2", "B 1");
            hours.awaitRows("total rows", "7 3");
            assertThat(minutes.messages()).hasSize(3);
        }

        in.send(reading("A", 3, 8) + reading("A", 121, 16));
        String withPeak = MINUTES.replace("total: sum(v)", "peak: max(v), total: sum(v)");
        try (LocalService changed = rig.start(withPeak)) {
            minutes.awaitRows("id revision total peak", "A 1 9 null", "B 0 4 null", "A 0 2 null", "A 0 16 16");
            assertThat(counts.messages()).hasSize(2);
        }

        rig.start(withPeak + HOURS + COUNTS);
        counts.awaitRows("id revision n", "A 1 4", "B 0 1");
        hours.awaitRows("total rows", "31 4");
        assertThat(minutes.messages()).hasSize(5);
        assertThat(rig.deadLetters().messages()).isEmpty();
    }

    @Test
    void aChangedFormulaGivesNullHereAndAboveUntilABackfill() {
        String before = """
            pipelines:
              - name: minutes
                input: {topic: @in, key: id, time: ts}
                merge: {fields: [v]}
                derive: {p: v * 2}
                window: {size: 1m, grace: 0s}
                aggregates: {total: sum(p), n: count()}
                output: {topic: @minutes}
              - name: hours
                input: {pipeline: minutes, key: []}
                window: {size: 1h}
                aggregates: {total: sum(total), n: sum(n)}
                output: {topic: @hours}
            """;
        String after = before.replace("[v]", "[w]").replace("v * 2", "w * 10");
        Topic in = rig.topic("in", 2).send(withW(1, 5) + withW(2, 7) + withW(61, 1));
        TopicView minutes = rig.view("minutes");
        TopicView hours = rig.view("hours");
        try (LocalService first = rig.start(before)) {
            minutes.awaitRows("total n", "24 2", "2 1");
            hours.awaitRows("total n", "26 3");
        }
        rig.start(after);
        in.send(withW(3, 2) + withW(121, 3));
        minutes.awaitRows("total n", "null 3", "null 1", "30 1");
        hours.awaitRows("total n", "null 5");

        assertThat(backfill(after.replace("grace: 0s", "grace: 1s")).status()).isZero();
        minutes.awaitRows("total n", "140 3", "10 1", "30 1");
        hours.awaitRows("total n", "180 5");
    }

    private static String withW(long seconds, int value) {
        return reading("A", seconds, value).replace("}", ",\"w\":" + value + "}");
    }

    private WeirProcess backfill(String config) {
        return rig.run(
                "backfill", rig.config(config), "--pipeline", "minutes", "--from", "2026-07-01", "--to", "2026-07-02");
    }

    @Test
    void refusesABackfillWithAnotherFilter() {
        rig.topic("in", 1).send(reading("A", 1, 1) + reading("A", 2, 2));
        TopicView minutes = rig.view("minutes");
        rig.start(MINUTES);
        minutes.awaitRows("total", "3");
        WeirProcess refused = backfill(MINUTES + "    filter: [{field: v, op: gt, value: 1}]\n");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.log()).contains("deploy the config first");
        assertThat(minutes.messages()).hasSize(1);
    }

    @Test
    void instancesDoNotAddUpColumnsOfOneNameAndTwoMeanings() {
        rig.variable("KAFKA_NUM_STREAM_THREADS", "1").variable("KAFKA_SESSION_TIMEOUT_MS", "6000");
        Topic in = rig.topic("in", 4);
        String config = MINUTES.replace("400d", "36500d");
        LocalService first = rig.start(config, "first");
        try (LocalService same = rig.start(config.replace("size: 1m", "size: 1m, grace: 1s"), "second")) {
            awaitSharing(first);
            in.send(reading("A", 1, 1) + reading("B", 1, 2));
            eventually(() -> assertThat(total(first).body()).contains("\"total\":3"));
        }
        rig.start(config.replace("sum(v)", "max(v)"), "second");
        eventually(() -> {
            HttpResponse<String> answer = total(first);
            assertThat(answer.statusCode()).isEqualTo(503);
            assertThat(answer.body()).contains("runs another config");
        });
    }

    private static void awaitSharing(LocalService instance) {
        eventually(() -> assertThat(instance.service().addresses()).hasSize(2));
        eventually(() -> assertThat(Set.copyOf(
                        instance.service().partitions("minutes").owners().values()))
                .hasSize(2));
    }

    private static HttpResponse<String> total(LocalService instance) {
        return instance.post("/api/pipelines/minutes/query", "{aggregates: [sum(total)]}");
    }

    @Test
    void refusesAnotherKeyUntilItIsResetWithItsRollUp() {
        rig.topic("in", 2).send(reading("A", 1, 1) + reading("A", 61, 2) + reading("B", 2, 4));
        TopicView hours = rig.view("hours");
        TopicView counts = rig.view("counts");
        String bySite = MINUTES.replace("key: id", "key: site").replace("@minutes", "@sites") + HOURS + COUNTS;
        Path config = rig.config(bySite);
        try (LocalService first = rig.start(MINUTES + HOURS + COUNTS)) {
            hours.awaitRows("total rows", "7 3");
            counts.awaitRows("id n", "A 2", "B 1");
            WeirProcess early = rig.run("reset", config, "--pipeline", "minutes", "--yes");
            assertThat(early.status()).isEqualTo(2);
            assertThat(early.log()).contains("the pipeline minutes is running on 127.0.0.1");
        }
        assertThatThrownBy(rig.start(bySite).service()::await)
                .hasMessageContaining("input.key was [id] and is now [site]");

        WeirProcess unasked = rig.run("reset", config, "--pipeline", "minutes");
        assertThat(unasked.status()).isEqualTo(2);
        assertThat(unasked.log())
                .contains("the topic " + rig.name("minutes-rows"), "its roll-up hours", "Revisions", "add --yes")
                .doesNotContain("counts");
        assertThat(topicsOf("minutes-")).isNotEmpty();

        assertThat(rig.run("reset", config, "--pipeline", "minutes", "--yes").status())
                .isZero();
        assertThat(topicsOf("minutes-")).isEmpty();
        assertThat(topicsOf("hours-")).isEmpty();

        // This instance still has its old state folder, which the command did not see.
        rig.start(bySite);
        rig.view("sites").awaitRows("site revision total", "north 0 5", "north 0 2");
        eventually(() ->
                assertThat(hours.messages()).last().matches(row -> row.value().endsWith("\"total\":7,\"rows\":2}")));
        assertThat(counts.messages()).hasSize(2);
        assertThat(rig.deadLetters().messages()).isEmpty();
    }

    @Test
    void finishesAResetThatWasCutShortAlsoOfAPipelineThatIsGone() {
        rig.topic("in", 1).send(reading("A", 1, 1));
        try (LocalService first = rig.start(MINUTES)) {
            rig.view("minutes").awaitRows("total", "1");
        }
        ServiceSettings without =
                ConfigFile.load(rig.config("pipelines:\n" + COUNTS), rig.environment("first"), Purpose.SERVE);
        try (Reset reset = new Reset(without)) {
            Reset.Holding all = reset.plan("minutes").get(0);
            assertThat(all.files()).hasSize(2);
            List<Path> undeletable = List.of(all.files().get(0).resolve("not-there"));
            Reset.Holding failing =
                    new Reset.Holding("minutes", all.group(), all.topics().subList(0, 1), all.entries(), undeletable);
            assertThatThrownBy(() -> reset.carryOut(List.of(failing))).hasMessageContaining("run it again");
            assertThatThrownBy(rig.start(MINUTES).service()::await).hasMessageContaining("was not finished");

            reset.carryOut(reset.plan("minutes"));
            assertThat(reset.plan("minutes")).isEmpty();
            assertThat(topicsOf("minutes-")).isEmpty();
            assertThat(all.files()).allSatisfy(file -> assertThat(file).doesNotExist());
        }
    }

    @Test
    void readsPartitionsThatAreAddedWhileItIsStoppedAndWhileItRuns() {
        // The harder case: the group does not notice that such a member was away.
        rig.variable("KAFKA_GROUP_INSTANCE_ID", "only").variable("KAFKA_SESSION_TIMEOUT_MS", "120000");
        Topic in = rig.topic("in", 2).send(reading("A", 1, 1) + reading("B", 1, 2));
        TopicView hours = rig.view("hours");
        try (LocalService withoutArchive = rig.start(MINUTES.replaceAll(".*archive.*\n", "") + HOURS)) {
            hours.awaitRows("total rows", "3 2");
        }
        growAndSend(in, 3, reading("A", 2, 4));
        rig.start(MINUTES + HOURS);
        hours.awaitRows("total rows", "7 2");

        growAndSend(in, 5, reading("B", 2, 8));
        hours.awaitRows("total rows", "15 2");
        rig.view("minutes").awaitRows("id revision total", "A 1 5", "B 1 10");
    }

    private static void growAndSend(Topic topic, int partitions, String message) {
        SharedBroker.await(SharedBroker.admin()
                .createPartitions(Map.of(topic.name(), NewPartitions.increaseTo(partitions)))
                .all());
        try (Producer<String, String> informed = SharedBroker.producer(Map.of())) {
            SharedBroker.await(informed.send(topic.record(partitions - 1, null, message)));
        }
    }

    private List<String> topicsOf(String prefix) {
        return SharedBroker.await(SharedBroker.admin().listTopics().names()).stream()
                .filter(topic -> topic.startsWith(rig.name(prefix)))
                .toList();
    }
}
