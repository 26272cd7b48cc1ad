package weir.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static weir.testing.Rows.table;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.file.print.Notes;
import weir.plan.PipelineSettings;
import weir.row.Row;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;

class DemoTest {
    private final StringWriter said = new StringWriter();
    private final Notes notes = new Notes(new PrintWriter(said), false);

    @TempDir
    private Path folder;

    @Test
    void keepsNothingThatLeadsToAnotherCluster() {
        ServiceSettings config = ConfigFile.parse(
                "own.yaml", """
                kafka: {bootstrap.servers: "cluster.invalid:9092", producer.bootstrap.servers: "cluster.invalid:9092", state.dir: /var/lib/weir}
                http: {host: service.invalid}
                pipelines: [{name: p, input: {key: id, time: ts}}]
                """, Map.of("KAFKA_ADMIN_BOOTSTRAP_SERVERS", "other.invalid:9092"), Purpose.RUN);

        ServiceSettings confined = Demo.confined(config, "127.0.0.1:4711", folder);

        assertThat(confined.kafka()).containsEntry("bootstrap.servers", "127.0.0.1:4711");
        assertThat(confined.kafka().toString()).doesNotContain("invalid", "/var/lib");
        assertThat(confined.http().host()).isEqualTo("127.0.0.1");
    }

    /** The rows of one of the demo's pipelines, from five minutes before the first mishap to the end of the round. */
    private Harness play(String pipeline) throws IOException {
        return play(pipeline, EmitStrategy.AT_END);
    }

    private Harness play(String pipeline, EmitStrategy strategy) throws IOException {
        ServiceSettings all = new FleetInput(notes).load(folder);
        PipelineSettings chosen = all.pipeline(pipeline);
        Harness harness = new Harness(all.withPipelines(List.of(chosen)), strategy, 1 << 24);
        long start = Harness.START / Times.SECOND;
        SimulatedFleet fleet = new SimulatedFleet(start, new SimulatedFleet.FleetListener() {
            @Override
            public void message(String topic, String key, String value) {
                if (chosen.input().topics().contains(topic)) {
                    harness.send(value);
                }
            }

            @Override
            public void mishap(String story) {
                notes.say(story);
            }
        });
        for (long second = start - 300; second <= start + SimulatedFleet.ROUND; second++) {
            fleet.play(second);
            harness.pass(second < start ? "0s" : "1s");
        }
        return strategy == EmitStrategy.LIVE ? harness : harness.finish();
    }

    @Test
    void theBacklogLeavesNoWindowShortAndTheBadMessagesAreThree() throws IOException {
        Harness climate = play("climate");

        assertThat(table(climate.lastRows(), "device window_start readings"))
                .contains(
                        "greenhouse 10 10",
                        "greenhouse 20 10",
                        "greenhouse 30 10",
                        "greenhouse 40 10",
                        "cold-store -10 11");
        assertThat(climate.reasons()).containsExactly("malformed", "bad_time", "bad_value");
    }

    @Test
    void theCyclesFollowTheLateReset() throws IOException {
        assertThat(table(play("production").lastRows(), "cycle_start cycle_end bottles"))
                .contains("-56 4 290");
        assertThat(said.toString()).contains("290 bottles");
    }

    @Test
    void oneMeterHasAHole() throws IOException {
        assertThat(table(play("energy").lastRows(), "meter window_start covered"))
                .contains("hall 0 60", "pumps 0 40", "pumps 60 60");
    }

    private List<String> sentLive(String pipeline, String columns) throws IOException {
        return table(
                play(pipeline, EmitStrategy.LIVE).sent().stream()
                        .map(Harness.Sent::shaped)
                        .toList(),
                "window_start window_end " + columns);
    }

    @Test
    void aRedLightDoesNotSplitTheTrip() throws IOException {
        assertThat(sentLive("trips", "metres")).contains("-120 -60 810").endsWith("0 60 810");
    }

    @Test
    void lateReadingsWithdrawOneAlarmAndTheOtherStands() throws IOException {
        assertThat(sentLive("alarms", "peak"))
                .containsExactly("55 null 12.0", "withdrawn", "92 null 12.0", "92 106 12.0");
    }

    @Test
    void theAtticStaysSilentAndTheGreenhouseOnlySeemedTo() throws IOException {
        assertThat(sentLive("silences", "device"))
                .containsExactly("-241 null attic", "15 null greenhouse", "withdrawn");
    }

    @Test
    void closingAnEpisodeIsNoCorrection() {
        OutputPrinter printer = new OutputPrinter(
                new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8), notes);
        Fields identity = Fields.EMPTY.with(Row.WINDOW_START, Num.of(0));
        printer.row("trips", identity, Messages.utf8("{\"open\":true}"), 0);
        printer.row("trips", identity, Messages.utf8("{\"open\":false,\"km\":1}"), 0);
        assertThat(printer.corrections()).isZero();
        printer.row("trips", identity, Messages.utf8("{\"open\":false,\"km\":2}"), 0);
        printer.row("trips", identity, null, 0);
        assertThat(said.toString()).contains("km 1 -> 2", "A withdrawal");
    }

    @Test
    void theTanksAreCalibrated() throws IOException {
        Harness fuel = play("fuel");

        assertThat(fuel.rejections()).isEmpty();
        assertThat(fuel.lastRows())
                .filteredOn(row -> row.get("sensor_label").text().equals("Day tank"))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(row.get("litres").number().toDouble())
                        .isCloseTo(2.5 * row.get("level_mm").number().toDouble(), within(1e-6)));
    }
}
