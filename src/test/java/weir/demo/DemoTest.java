package weir.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static weir.testing.Rows.table;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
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
import weir.testing.Harness;
import weir.time.Times;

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

    /** The rows of one of the demo's pipelines, from a minute before the first mishap to the end of the round. */
    private Harness play(String pipeline) throws IOException {
        ServiceSettings all = new FleetInput(notes).load(folder);
        PipelineSettings chosen = all.pipeline(pipeline);
        Harness harness = new Harness(
                all.withPipelines(List.of(chosen)),
                EmitStrategy.AT_END,
                1 << 24);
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
        for (long second = start - 120; second <= start + SimulatedFleet.ROUND; second++) {
            fleet.play(second);
        }
        return harness.finish();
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
