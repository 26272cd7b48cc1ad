package weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Published;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.testing.WeirProcess;

/** Alarms and silences on a real broker, by the wall clock. */
class EpisodesIT {
    @RegisterExtension
    final Rig rig = new Rig();

    private static String reading(long millis, int value) {
        return "{\"id\":\"A\",\"ts\":" + millis + ",\"v\":" + value + "}";
    }

    @Test
    void theyAreRaisedWithoutAMessageWithdrawnByALateOneAndBackfilled() {
        Topic in = rig.topic("in", 2);
        TopicView alarms = rig.view("alarms");
        TopicView silences = rig.view("silences");
        String config = """
                pipelines:
                  - name: alarms
                    input: {topic: @in, key: id, time: ts}
                    hold: 1h
                    window: {while: v > 80, for: 4s, grace: 1s}
                    aggregates: {peak: max(v)}
                    output: {topic: @alarms, time_format: epoch_ms}
                  - name: silences
                    input: {topic: @in, key: id, time: ts}
                    merge: {fields: [v]}
                    window: {silent: 4s, grace: 1s}
                    output: {topic: @silences, time_format: epoch_ms}
                """;
        rig.start(config).awaitReady();
        long start = System.currentTimeMillis();

        in.send(reading(start, 85));

        alarms.awaitRows("window_start window_end open revision peak", start + " null true 0 85");

        assertThat(System.currentTimeMillis()).isGreaterThanOrEqualTo(start + 5000);
        silences.awaitRows("window_start window_end open v", start + " null true 85");

        in.send(reading(start + 4500, 70));

        alarms.awaitRows("window_start window_end open revision", start + " " + (start + 4500) + " false 1");

        in.send(reading(start + 2000, 70));

        alarms.awaitRows("window_start");
        silences.awaitRows("window_start open v", start + 4500 + " true 70");
        assertThat(alarms.messages())
                .extracting(Published::key)
                .containsOnly("{\"id\":\"A\",\"window_start\":" + start + "}");

        String files = rig.file("old.jsonl", reading(start - 60_000, 90) + "\n" + reading(start - 50_000, 70))
                .toString();
        WeirProcess backfill = rig.run(
                "backfill", rig.config(config), "--pipeline", "alarms", "--from", start - 60_000, "--to", start, files);

        assertThat(backfill.status()).as(backfill.log()).isZero();
        alarms.awaitRows("window_start window_end peak", (start - 60_000) + " " + (start - 50_000) + " 90");
    }
}
