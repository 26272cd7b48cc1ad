package weir.kafka.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.reading;
import static weir.testing.Rig.eventually;

import java.time.Instant;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.LocalService;
import weir.testing.Messages;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.Topic;
import weir.testing.TopicView;

class ServiceIT {
    static final String SUMS = """
            pipelines:
              - name: sums
                input: {topic: @in, key: id, time: ts}
                window: {size: 1m}
                aggregates: {n: count(), total: sum(v)}
                output: {topic: @out}
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void datesAnUnsetClockByKafkaAndCountsThat() {
        rig.topic("in", 2).send("A", "{\"id\":\"A\",\"ts\":7,\"v\":5}");
        LocalService weir =
                rig.start(SUMS.replace("time: ts", "time: ts, not_before: 2020-01-01, fallback_time: $timestamp")
                        .replace("1m", "1s"));
        rig.view("out").awaitRows("total", "5");
        assertThat(weir.metric("weir_fallback_times_total")).isOne();
    }

    @Test
    void waitsForItsTopicAndThenCountsWhatItDoes() {
        LocalService weir = rig.start(SUMS);
        eventually(
                () -> assertThat(weir.get("/health/ready").body()).contains("waiting for the topic " + rig.name("in")));
        assertThat(weir.get("/health/ready").statusCode()).isEqualTo(503);
        assertThat(weir.get("/health/live").statusCode()).isEqualTo(200);
        assertThat(weir.metric("weir_ready")).isZero();

        Topic in = rig.topic("in", 2)
                .send("A", reading("A", 1, 1) + "\n{\n" + reading("A", 2, 2))
                .tombstone("A");
        weir.awaitReady();
        TopicView out = rig.view("out");
        out.awaitRows("revision total", "0 3");
        in.send("A", reading("A", 3, 4));
        out.awaitRows("revision total", "1 7");

        assertThat(weir.get("/metrics").body().lines().filter(line -> line.matches("weir_\\w+_total.* [1-9].*")))
                .containsExactlyInAnyOrder(
                        "weir_messages_total{outcome=\"counted\",pipeline=\"sums\"} 3.0",
                        "weir_messages_total{outcome=\"rejected\",pipeline=\"sums\"} 1.0",
                        "weir_messages_total{outcome=\"tombstone\",pipeline=\"sums\"} 1.0",
                        "weir_rejections_total{pipeline=\"sums\",reason=\"malformed\"} 1.0",
                        "weir_rows_total{kind=\"first\",pipeline=\"sums\"} 1.0",
                        "weir_rows_total{kind=\"revision\",pipeline=\"sums\"} 1.0");
        assertThat(weir.metric("weir_ready")).isOne();
        assertThat(weir.get("/metrics").body())
                .contains("weir_lag_seconds{", "kafka_stream_thread_commit_total{", "jvm_memory_used_bytes{");
    }

    @Test
    void sendsQuietDevicesBehindMarkersAbortedRecordsAndAnEmptyPartition() {
        Topic in = rig.topic("in", 4)
                .transact(0, reading("A", 1, 1), true)
                .transact(1, reading("B", 1, 2), true)
                .transact(1, reading("B", 2, 1000), false)
                .transact(2, reading("C", 1, 1000), false);
        rig.start(SUMS.replace("1m", "2s"));
        TopicView out = rig.view("out");
        out.awaitRows("id revision total", "A 0 1", "B 0 2");

        in.transact(0, "{\"id\":\"live\",\"ts\":\"" + Instant.now() + "\",\"v\":3}", true)
                .transact(0, reading("A", 1, 1000), false);
        out.awaitRows("id revision total", "A 0 1", "B 0 2", "live 0 3");
    }

    @Test
    void rejectsAReadingForAForgottenWindow() throws InterruptedException {
        Topic in = rig.topic("in", 3).send("A", reading("A", 1, 1) + "\n" + reading("A", 70, 1));
        rig.start(SUMS.replace("size: 1m", "size: 1m, corrections: 1s"));
        TopicView out = rig.view("out");
        TopicView deadLetters = rig.deadLetters();
        out.awaitRows("window_start n", "0 1", "60 1");

        // Only a late reading can tell whether the window is gone, and one that comes too soon keeps it for longer.
        int sent = 0;
        while (deadLetters.messages().isEmpty()) {
            assertThat(sent).isLessThan(6);
            Thread.sleep(1000L << sent);
            in.send(reading("A", 2, 5));
            int answers = 2 + ++sent;
            eventually(() -> assertThat(
                            out.messages().size() + deadLetters.messages().size())
                    .isEqualTo(answers));
        }

        assertThat(deadLetters.messages()).singleElement().satisfies(letter -> {
            assertThat(letter.header("reason")).isEqualTo("too_late");
            assertThat(letter.row()).isEqualTo(Messages.json(reading("A", 2, 5)));
        });
        out.awaitRows("window_start n", "0 " + sent, "60 1");
    }

    @Test
    void rollsMinutesUpToHoursAndDaysThroughARevisionAndAWithdrawal() {
        Topic in = rig.topic("in", 2);
        in.send(String.join(
                "\n",
                reading("A", 0, 1),
                reading("A", 60, 2),
                reading("A", 3600, 4),
                reading("A", 86_400, 8),
                reading("B", 120, 16),
                reading("B", 7200, 32)));
        rig.start("""
                pipelines:
                  - name: minutes
                    input: {topic: @in, key: id, time: ts, interval: 1m}
                  - name: hours
                    input: {pipeline: minutes}
                    window: {size: 1h}
                    aggregates: {v: sum(v)}
                    output: {topic: @hours}
                  - name: days
                    input: {pipeline: hours, key: []}
                    window: {size: 1d}
                    aggregates: {v: sum(v), hours: count()}
                    output: {topic: @days}
                """);
        TopicView hours = rig.view("hours");
        TopicView days = rig.view("days");
        days.awaitRows("window_start v hours", "0 55 4", "86400 8 1");

        in.send(reading("A", 60, 200)).tombstone(reading("B", 7200, null));
        hours.awaitRows("id window_start v covered", "A 0 201 120", "B 0 16 60", "A 3600 4 60", "A 86400 8 60");
        days.awaitRows("window_start v hours", "0 221 3", "86400 8 1");
        assertThat(rig.deadLetters().messages()).isEmpty();
    }

    @Test
    void goesOnWhenItsTopicGrows() {
        Topic in = rig.topic("in", 1).send(reading("A", 1, 1));
        rig.start(SUMS);
        TopicView out = rig.view("out");
        out.awaitRows("n total", "1 1");

        SharedBroker.await(SharedBroker.admin()
                .createPartitions(Map.of(in.name(), NewPartitions.increaseTo(3)))
                .all());
        try (Producer<String, String> informed = SharedBroker.producer(Map.of())) {
            SharedBroker.await(informed.send(in.record(2, null, reading("A", 2, 2))));
        }
        out.awaitRows("n total", "2 3");
    }
}
