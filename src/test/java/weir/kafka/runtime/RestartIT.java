package weir.kafka.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Configs;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.testing.WeirProcess;

class RestartIT {

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void correctsAWindowAfterACleanStopAndRefusesAnotherSize() {
        Topic in = rig.topic("in", 3).send("""
                {"id":"A","ts":"2026-07-01T00:00:10Z","v":1}
                {"id":"B","ts":"2026-07-01T00:00:20Z","v":2}
                """);
        TopicView out = rig.view("out");
        WeirProcess first = rig.serve(Configs.SUMS);
        first.awaitReady();
        out.awaitRows("id revision total", "A 0 1", "B 0 2");
        assertThat(first.stop()).isZero();
        assertThat(first.log()).doesNotContain("GlobalThread", "temp directory", "ERROR");
        assertThat(first.temporaryFolder()).isEmptyDirectory();

        WeirProcess changed = rig.run("serve", rig.config(Configs.SUMS.replace("1m", "5m")));
        assertThat(changed.status()).isEqualTo(2);
        assertThat(changed.log())
                .contains("window.size was 1m and is now 5m", "weir reset")
                .doesNotContain("\tat ");

        in.send("""
                {"id":"A","ts":"2026-07-01T00:00:05Z","v":10}
                """);
        rig.start(Configs.SUMS);
        out.awaitRows("id revision total", "A 1 11", "B 0 2");
        assertThat(out.messages()).hasSize(3);
    }
}
