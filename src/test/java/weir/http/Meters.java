package weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.testing.Endpoint;
import weir.testing.Rig;
import weir.time.Times;
import weir.value.Value;

/** Twelve meters with two days of quarter hours, in which meter n uses n + 0.25 each time. */
final class Meters {
    static final String TOKEN = "not-a-secret";
    static final String[] AUTHORIZED = {"Authorization", "Bearer " + TOKEN};
    static final int COUNT = 12;
    static final int QUARTERS = 192;
    static final long START = Times.of(Instant.parse("2020-07-01T00:00:00Z"));

    static final String QUARTER_HOURS = """
            http: {port: 0, token: %s}
            pipelines:
              - name: quarters
                input: {topic: @in, key: [meter], time: start, interval: 15m}
                archive: {retention: 36500d}
            """.formatted(TOKEN);

    static final String GUARDED =
            "{aggregates: [sum(kwh), count()], group_by: meter, from: 2020-07-01, to: 2020-07-03, require_gap_free: true}";

    private Meters() {}

    static String line(int meter, int quarter, double kwh) {
        return "{\"meter\":\"m%02d\",\"start\":\"%s\",\"kwh\":%s}\n"
                .formatted(meter, Times.iso(START + quarter * 15 * Times.MINUTE), kwh);
    }

    static String lines() {
        return IntStream.range(0, COUNT * QUARTERS)
                .mapToObj(at -> line(at % COUNT, at / COUNT, at % COUNT + 0.25))
                .collect(Collectors.joining());
    }

    /** The rows that {@link #GUARDED} must give. */
    static Value figures() {
        return new Value.Items(IntStream.range(0, COUNT)
                .mapToObj(meter -> Described.json("{\"meter\":\"m%02d\",\"kwh\":%s,\"count\":%d}"
                        .formatted(meter, QUARTERS * (meter + 0.25), QUARTERS)))
                .toList());
    }

    static HttpResponse<String> ask(Endpoint instance, String pipeline, String query) {
        return instance.post("/api/pipelines/" + pipeline + "/query", query, AUTHORIZED);
    }

    static void awaitFigures(Endpoint instance, String pipeline) {
        Rig.eventually(() -> {
            HttpResponse<String> answer = ask(instance, pipeline, GUARDED.replace(", count()", ""));
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
            assertThat(answer.body()).contains("{\"meter\":\"m11\",\"kwh\":2160.0}");
        });
    }

    /** Waits until the instance works on a part of a pipeline. */
    static void awaitShare(Endpoint instance) {
        Rig.eventually(() -> assertThat(instance.metric("weir_active_series", "pipeline=\"quarters\""))
                .isBetween(1.0, COUNT - 1.0));
    }
}
