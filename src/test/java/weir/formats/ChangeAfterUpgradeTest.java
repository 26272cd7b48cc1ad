package weir.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.kafka.task.HeapCluster;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Value;

/** State of formats 1 and 2 does not name its config. It is that of the first start, also if no reading came then. */
class ChangeAfterUpgradeTest {
    @ParameterizedTest
    @ValueSource(strings = {"1", "2"})
    void aFormulaThatChangesLaterIsNotMixedWithTheOldOne(String format) throws IOException {
        Path file = Snapshot.FOLDER.resolve(format).resolve("timeline.txt");
        Snapshot snapshot = Snapshot.read(file);
        ServiceSettings config = Snapshot.configOf(file);
        HeapCluster upgraded = new HeapCluster(config, snapshot.clock(), snapshot.topics(), snapshot.stores());
        upgraded.commit();
        String yaml = Files.readString(file.resolveSibling("timeline.yaml")).replace("v * n", "v * n * 1000");
        HeapCluster changed =
                new HeapCluster(Configs.parse(yaml), upgraded.now(), snapshot.topics(), upgraded.stored());
        changed.pass(2 * Times.MINUTE);

        List<Fields> actual = Rows.inOrder(changed.lastRows());
        List<Fields> before = rowsOfAll(yaml.replace(" * 1000", ""), changed);
        List<Fields> after = rowsOfAll(yaml, changed);
        assertThat(actual)
                .hasSameSizeAs(after)
                .anyMatch(row -> row.get("energy").isNull());
        for (int at = 0; at < actual.size(); at++) {
            Value energy = actual.get(at).get("energy");
            assertThat(List.of(
                            Value.NULL,
                            before.get(at).get("energy"),
                            after.get(at).get("energy")))
                    .as("energy in %s", actual.get(at))
                    .anyMatch(right -> Rows.alike(energy, right));
        }
        Rows.assertMatch(
                actual,
                after.stream()
                        .map(row -> row.without("energy").without("power"))
                        .toList());
    }

    private static List<Fields> rowsOfAll(String yaml, HeapCluster cluster) {
        Harness run = new Harness(yaml, EmitStrategy.AT_END).skip("200d");
        cluster.topic("in/0").values().forEach(item -> run.send(HeapCluster.text(item.value())));
        return Rows.inOrder(run.finish().lastRows());
    }
}
