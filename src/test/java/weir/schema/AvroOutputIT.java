package weir.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.LocalRegistry;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.testing.WeirProcess;

class AvroOutputIT {
    /** The second pipeline reads the first one's topic as any other consumer would, tombstones included. */
    private static final String CONFIG = """
            registry: {url: '%s'}
            pipelines:
              - name: sums
                input: {topic: @in, key: id, time: ts}
                window: {size: 1m}
                aggregates: {total: %s, peak: max(x)}
                output: {topic: @avro, format: avro, filter: {field: total, op: lt, value: 10}, rename: {id: meter}}
              - name: reader
                input: {topic: @avro, format: avro, key: meter, time: window_start, end: window_end}
                output: {topic: @out}
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void rowsWaitForTheRegistryAndAreRevisedAndWithdrawnAndAChangeOfTypeIsReported() {
        LocalRegistry registry = rig.closing(new LocalRegistry());
        registry.stop();
        rig.topic("avro", 1);
        Topic in = rig.topic("in", 1).send("""
                {"id":7,"ts":"2026-07-01T00:00:00Z","v":1,"x":"ERR"}
                {"id":8,"ts":"2026-07-01T00:00:00Z","v":0.5}
                """);
        LocalService weir = rig.start(CONFIG.formatted(registry.url(), "sum(v)"));
        eventually(() -> assertThat(weir.service().health().get(0).detail()).contains("registry", registry.url()));
        registry.start();

        TopicView out = rig.view("out");
        String columns = "meter window_start total _rescued";
        out.awaitRows(columns, "7 0 1.0 {\"peak\":\"ERR\"}", "8 0 0.5 null");
        assertThat(weir.metric("weir_rescued_rows_total")).isOne();
        in.send("""
                {"id":7,"ts":"2026-07-01T00:00:01Z","v":2,"x":4}
                {"id":8,"ts":"2026-07-01T00:00:01Z","v":20}
                """);
        out.awaitRows(columns, "7 0 3.0 null");
        assertThat(rig.deadLetters().messages()).isEmpty();

        WeirProcess check = rig.run("check", "--connect", rig.config(CONFIG.formatted(registry.url(), "count()")));
        assertThat(check.status()).isEqualTo(2);
        assertThat(check.log())
                .contains("sums: the registry would refuse the new schema for " + rig.name("avro-value"));
        assertThat(registry.subjects().get(rig.name("avro-value"))).hasSize(1);
    }
}
