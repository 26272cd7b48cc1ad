package weir.kafka.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.reading;
import static weir.testing.Rig.eventually;
import static weir.testing.Rows.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.testing.WeirProcess;

class BacklogIT {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void replaysUnkeyedHistoryWithoutEarlyRows() throws InterruptedException {
        // Each device has one reading in each partition, and in the last that comes after a long run of another's.
        Topic in = rig.topic("in", 3);
        in.send(IntStream.range(0, 300_000)
                .mapToObj(at -> in.record(2, null, reading("busy", at % 60, 1)))
                .toList());
        List<String> expected = new ArrayList<>(List.of("busy 0 300000"));
        for (int device = 10; device < 30; device++) {
            for (int partition = 0; partition < 3; partition++) {
                in.sendTo(partition, reading("d" + device, partition, device));
            }
            expected.add("d" + device + " 0 " + 3 * device);
        }

        WeirProcess weir = rig.serve(ServiceIT.SUMS);
        eventually(() -> assertThat(weir.metric("weir_messages_total")).isGreaterThan(40));
        // However fast the machine, the replay now takes longer than a key needs to count as quiet.
        weir.signal("STOP");
        Thread.sleep(4000);
        weir.signal("CONT");

        TopicView out = rig.view("out");
        out.awaitMessages(expected.size());
        assertThat(table(out.lastRows(), "id revision total")).isEqualTo(expected);
    }

    @Test
    void aFleetBeyondTheHeapWaitsInTurnAndIsExactAcrossAKill() {
        int devices = 150_000;
        int rounds = 6;
        Topic in = rig.topic("in", 2);
        for (int round = 0; round < rounds; round++) {
            int second = round;
            in.send(IntStream.range(0, devices)
                    .mapToObj(device -> in.record(
                            null, device % 3 == 0 ? null : "d" + device, reading("d" + device, second, device)))
                    .toList());
        }
        rig.variable("WEIR_JAVA_OPTS", "-Xmx192m");
        WeirProcess first = rig.serve(ServiceIT.SUMS);
        double[] most = {0};
        eventually(() -> {
            double waiting = first.metric("weir_deferred_readings");
            most[0] = Math.max(most[0], waiting);
            assertThat(waiting).as("some have waited, and are being worked off").isLessThan(most[0]);
        });
        first.kill();

        rig.serve(ServiceIT.SUMS);
        TopicView out = rig.view("out");
        out.awaitMessages(devices);
        assertThat(out.lastRows())
                .hasSize(devices)
                .allSatisfy(row -> assertThat(
                                row.get("n").text() + " " + row.get("total").text())
                        .isEqualTo(rounds + " "
                                + rounds * Long.parseLong(row.get("id").text().substring(1))));
    }

    @Test
    void takesHugeMessagesInASmallHeapAndHarmsNothingElse() {
        Topic in = rig.topic("in", 3, Map.of("max.message.bytes", Integer.toString(32 << 20)));
        in.sendTo(0, reading("small", 1, 1));
        in.sendTo(0, padded(17)).sendTo(0, reading("deep", 1, "[".repeat(1000) + "]".repeat(1000)));
        String large = padded(15);
        for (int count = 0; count < 50; count++) {
            in.send(List.of(in.record(count < 40 ? 0 : 1 + count % 2, null, large)));
        }
        in.sendTo(0, reading("small", 2, 2));

        WeirProcess weir = rig.variable("WEIR_JAVA_OPTS", "-Xmx256m").serve(ServiceIT.SUMS);
        weir.awaitReady();
        rig.view("out").awaitRows("id revision total", "large 0 50", "small 0 3");
        assertThat(rig.deadLetters().messages())
                .extracting(letter ->
                        letter.header("offset") + " " + letter.header("reason") + " " + letter.header("truncated"))
                .containsExactly("1 too_large true", "2 too_large null");
        assertThat(weir.stop()).isZero();
    }

    private static String padded(int mebibytes) {
        return reading("large", 1, "1,\"padding\":\"" + "x".repeat(mebibytes << 20) + "\"");
    }
}
