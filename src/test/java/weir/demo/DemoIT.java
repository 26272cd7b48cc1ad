package weir.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Messages;
import weir.testing.Published;
import weir.testing.Rig;
import weir.testing.Rows;
import weir.testing.WeirProcess;
import weir.value.Fields;

class DemoIT {
    private static final String HOURS = """
            kafka: {security.protocol: SSL}
            pipelines:
              - name: minutes
                input: {key: id, time: time}
                window: {size: 1m}
                aggregates: {total: sum(v), closing: last(v)}
              - name: hours
                input: {pipeline: minutes}
                window: {size: 1h}
                aggregates: {total: sum(total), closings: collect(closing)}
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void showsRowsAndACorrectionAndLeavesNothingBehind() {
        WeirProcess demo = rig.variable("KAFKA_SECURITY_PROTOCOL", "SSL").launch("demo");
        demo.awaitReady();
        eventually(() -> assertThat(demo.log())
                .contains("The console is at", "A correction", "readings", "Dead letter, malformed"));
        eventually(() -> assertThat(demo.output()).containsPattern("\"attic\".*\"open\":true"));
        assertThat(demo.stop()).isZero();

        List<Fields> late = Messages.jsonLines(demo.output()).stream()
                .filter(row -> row.get("device").text().equals("cold-store")
                        && row.get("revision").text().equals("1"))
                .toList();
        assertThat(late).isNotEmpty();
        assertThat(demo.log()).doesNotContain("WARN", "ERROR");
        assertThat(demo.temporaryFolder()).isEmptyDirectory();
    }

    @Test
    void givesTheRowsOfRunForAUsersFiles() {
        Path config = rig.file("hours.yaml", HOURS);
        Path table = rig.file("a.csv", """
                ID;Time;v
                007;2026-07-01 00:00:01;1,5
                007;2026-07-01 00:00:01;2,5
                7;2026-07-01 01:30:00;4
                007;2026-07-01 02:00:00;8
                """);
        Path lines = rig.file("b.jsonl", """
                {"id":"007","time":"2026-07-01T00:00:01Z","v":16}
                {"id":"7","v":32}
                """);

        WeirProcess demo = rig.launch("demo", "--once", config, table, lines);
        WeirProcess run = rig.launch("run", config, table, lines);

        assertThat(List.of(demo.status(), run.status())).containsExactly(3, 3);
        List<Published> printed = Messages.jsonLines(demo.output()).stream()
                .map(row -> new Published(
                        0, row.get("id").text() + row.get("window_start").text(), row.text(), Map.of()))
                .toList();
        assertThat(Rows.withoutRevisions(Published.lastRows(printed)))
                .hasSize(3)
                .isEqualTo(Rows.withoutRevisions(Messages.jsonLines(run.output())));
        assertThat(demo.log()).contains("Dead letter, no_time").doesNotContain("WARN", "ERROR");
        assertThat(demo.temporaryFolder()).isEmptyDirectory();
    }
}
