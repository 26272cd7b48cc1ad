package weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.reading;
import static weir.testing.Rig.eventually;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Rig;
import weir.testing.Rows;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.testing.WeirProcess;

class LookupIT {
    private static final String CONFIG = """
            pipelines:
              - name: meters
                input: {topic: @in, key: id, time: ts}
                window: {size: 1m, grace: 0s}
                aggregates: {kwh: sum(v)}
              - name: buildings
                input: {pipeline: meters, key: building}
                lookup:
                  - {table: meters.csv, match: id, add: building}
                  - {table: {topic: @prices}, match: [], add: price}
                derive: {cost: kwh * price}
                window: {size: 1h, grace: 0s}
                aggregates: {kwh: sum(kwh), cost: sum(cost)}
                output: {topic: @out}
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    private int hour;

    /** Readings of 0 in later hours close the windows, which would otherwise wait for their keys to fall quiet. */
    private void send(Topic in, String... readings) {
        List<String> all = new ArrayList<>(List.of(readings));
        for (int until = hour + 2; hour < until; hour++) {
            Stream.of("A", "B").forEach(id -> all.add(reading(id, 7200L * (hour + 1), 0)));
        }
        in.sendTo(0, String.join("\n", all));
    }

    private static void awaitTotals(TopicView out, String... expected) {
        eventually(() -> assertThat(Rows.table(out.lastRows(), "building kwh cost"))
                .filteredOn(row -> !row.endsWith(" 0 0"))
                .containsExactlyInAnyOrder(expected));
    }

    @Test
    void aTableChangesBetweenARowAndItsRevisionAndEveryTotalIsExact() {
        rig.file("meters.csv", "id,building\nA,north\nB,north\n");
        Topic prices = rig.topic("prices", 1).send("now", "{\"price\":10}");
        Topic in = rig.topic("in", 2);
        send(in, reading("A", 0, 1), reading("B", 0, 2));
        TopicView out = rig.view("out");
        WeirProcess weir = rig.serve(CONFIG);
        awaitTotals(out, "north 3 30");

        rig.file("meters.csv", "id,building\nA,south\nA,east\nB,north\n");
        eventually(() ->
                assertThat(weir.log()).containsPattern("the last good table stays: .*meters.csv:3: lines 2 and 3"));
        rig.file("meters.csv", "id,building\nA,south\nB,north\n");
        prices.send("now", "{\"price\":100}");
        eventually(() -> assertThat(weir.log())
                .contains("the table has changed: meters.csv", "the table has changed: the topic"));
        send(in, reading("A", 30, 4), reading("A", 60, 8));
        awaitTotals(out, "north 7 520", "south 8 800");

        Path config = rig.config(CONFIG);
        assertThat(rig.run("backfill", config, "--pipeline", "buildings", "--from", "2026-07-01", "--to", "2026-07-02")
                        .status())
                .isZero();
        awaitTotals(out, "north 2 200", "south 13 1300");
        send(in, reading("A", 40, 16));
        awaitTotals(out, "north 2 200", "south 29 2900");
        assertThat(rig.deadLetters().messages()).isEmpty();
    }
}
