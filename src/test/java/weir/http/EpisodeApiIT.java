package weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Endpoint;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.Rows;
import weir.testing.Topic;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Value;

/** Open and closed episodes over HTTP, as instances come and go. */
class EpisodeApiIT {
    private static final String ALARMS = """
            pipelines:
              - name: alarms
                input: {topic: @in, key: id, time: ts}
                hold: 3650d
                window: {while: v > 80, grace: 1s}
                aggregates: {peak: max(v)}
                output: {topic: @out, fields: [id, peak]}
                archive: {retention: 36500d}
            """;
    private static final long START = Instant.parse("2024-07-01T00:00:00Z").getEpochSecond();

    @RegisterExtension
    final Rig rig =
            new Rig().variable("KAFKA_NUM_STREAM_THREADS", "1").variable("KAFKA_ACCEPTABLE_RECOVERY_LAG", "1000000");

    private Described described;

    private static String reading(Object id, int second, int value) {
        return "{\"id\":%s,\"ts\":%d,\"v\":%d}\n".formatted(id, START + second, value);
    }

    private Fields get(Endpoint instance, String resource) {
        return described.check(instance.get("/api/pipelines/alarms/" + resource));
    }

    private List<String> table(Endpoint instance, String resource, String member, String columns) {
        Fields answer = get(instance, resource);
        assertThat(answer.has(member)).as(answer.text()).isTrue();
        List<Fields> items = ((Value.Items) answer.get(member))
                .items().stream().map(Fields.class::cast).toList();
        return Rows.table(items, columns, time -> String.valueOf(time / Times.SECOND - START));
    }

    @Test
    void anyInstanceListsAllThatAreOpenAndEachCountsItsOwn() {
        Topic in = rig.topic("in", 2)
                .send(IntStream.range(0, 8)
                        .mapToObj(id -> reading(id, 0, 81 + id) + (id % 2 == 0 ? "" : reading(id, 60, 20)))
                        .collect(Collectors.joining()));
        LocalService first = rig.start(ALARMS);
        described = new Described(first.get("/api/openapi.yaml").body());
        eventually(() -> assertThat(first.metric("weir_open_episodes")).isEqualTo(4));

        LocalService second = rig.start(ALARMS, "second");
        in.send(reading(0, 30, 20) + reading(1, 10, 20) + reading(3, -10, 99));
        eventually(() -> {
            assertThat(second.metric("weir_open_episodes")).isPositive();
            assertThat(first.metric("weir_open_episodes") + second.metric("weir_open_episodes"))
                    .isEqualTo(3);
            assertThat(table(second, "latest?open=true", "rows", "id peak")).containsExactly("2 83", "4 85", "6 87");
            assertThat(table(first, "latest?open=false", "rows", "id")).containsExactly("0", "1", "3", "5", "7");
            assertThat(table(first, "rows?id=0&id=1&id=2&id=3", "about", "key.id start end open"))
                    .containsExactly("0 0 30 false", "1 0 10 false", "2 0 null true", "3 -10 60 false");
            assertThat(second.query("alarms", "aggregates: count()").text()).contains("\"count\":5", "2 more are open");
        });
        assertThat(get(first, "latest?open=maybe").text()).contains("open: ");
        assertThat(get(first, "rows?open=true").text()).contains("there is no parameter");
        assertThat(described.check(first.get("/api/pipelines")).text()).contains("\"has_episodes\":true");
    }
}
