package weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.http.Meters.AUTHORIZED;
import static weir.http.Meters.GUARDED;
import static weir.http.Meters.ask;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Endpoint;
import weir.testing.LocalService;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.WeirProcess;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** Two instances, with every answer checked against the OpenAPI description that they serve. */
class ApiIT {
    private static final String CONFIG = Meters.QUARTER_HOURS + """
              - name: hours
                input: {pipeline: quarters}
                window: {size: 1h}
                aggregates: {kwh: sum(kwh)}
                archive: {retention: 36500d}
              - name: days
                input: {topic: @in, key: [meter], time: start}
                window: {size: 1d}
                output: {topic: @days}
                aggregates: {kwh: sum(kwh)}
            """;

    @RegisterExtension
    final Rig rig = new Rig().variable("KAFKA_NUM_STREAM_THREADS", "1").variable("WEIR_TOKEN", Meters.TOKEN);

    private Described described;
    private LocalService first;
    private LocalService second;

    /** What both instances say, which must be the same. */
    private Fields both(int status, Function<Endpoint, HttpResponse<String>> request) {
        List<Fields> answers = new ArrayList<>();
        for (Endpoint instance : List.of(first, second)) {
            eventually(() -> {
                HttpResponse<String> response = request.apply(instance);
                Fields body = described.check(response);
                assertThat(response.statusCode()).as(response.body()).isNotEqualTo(503);
                answers.add(body.without("as_of").with("status", Num.of(response.statusCode())));
            });
        }
        assertThat(answers.get(0)).isEqualTo(answers.get(1));
        assertThat(answers.get(0).get("status")).as(answers.get(0).text()).isEqualTo(Num.of(status));
        return answers.get(0);
    }

    private Fields get(int status, String path) {
        return both(status, instance -> instance.get("/api/pipelines/" + path, AUTHORIZED));
    }

    private Fields query(int status, String query) {
        return both(status, instance -> ask(instance, "quarters", query));
    }

    private static String at(Fields answer, String path) {
        return Path.parse(path).in(answer).text();
    }

    @Test
    void anyInstanceAnswersForAll() {
        Topic in = rig.topic("in", 4);
        first = rig.start(CONFIG, "first");
        second = rig.start(CONFIG, "second");
        described = new Described(first.get("/api/openapi.yaml", AUTHORIZED).body());
        assertThat(first.http().server.unsafe.internalRouter.allHttpHandlers().stream()
                        .map(handler -> handler.endpoint)
                        .filter(route -> route.method.isHttpMethod())
                        .map(route -> route.method.name() + " " + route.path))
                .filteredOn(operation -> !operation.contains("/internal/"))
                .containsExactlyInAnyOrderElementsOf(described.operations());
        eventually(() -> assertThat(first.service().addresses()).hasSize(2));
        in.send(Meters.lines());
        Meters.awaitShare(second);
        Meters.awaitFigures(first, "hours");

        assertThat(query(200, GUARDED).get("rows")).isEqualTo(Meters.figures());
        assertThat(at(both(200, instance -> ask(instance, "hours", GUARDED)), "rows[1]"))
                .isEqualTo("{\"meter\":\"m01\",\"kwh\":240.0,\"count\":48}");
        commandsAgree();
        pages();
        windowsAndGaps();
        severalKeys();
        csv();
        refusals();
        overview();

        in.send(Meters.line(3, 7, 1003.25));
        eventually(() -> assertThat(at(query(200, GUARDED), "rows[3].kwh")).isEqualTo("1624.0"));
        theGuardWaitsForUnsentChanges(in);
        aCsvHasAllPagesAndNoFormula(in);
    }

    private void commandsAgree() {
        Object file = rig.file("query.yaml", GUARDED);
        WeirProcess run = rig.run(
                "run",
                rig.config(CONFIG),
                rig.file("in.jsonl", Meters.lines()),
                "--pipeline",
                "quarters",
                "--query",
                file);
        WeirProcess asked = command(second, file);
        assertThat(asked.status()).isZero();
        assertThat(asked.output()).isEqualTo(run.output()).hasLineCount(Meters.COUNT);
        WeirProcess refused = command(first, GUARDED.replace("07-03", "07-04"));
        assertThat(refused.status()).isEqualTo(4);
        assertThat(refused.log())
                .contains("meter \"m05\": 1d missing (96 intervals in 1 hole), first at 2020-07-03T00:00:00Z");
    }

    /** On a busy machine the pipeline may lag for a moment, and the command then fails as it should. */
    private WeirProcess command(Endpoint instance, Object query) {
        List<WeirProcess> tries = new ArrayList<>();
        eventually(() -> {
            tries.add(0, rig.run("query", "--url", instance.url(), "quarters", query));
            assertThat(tries.get(0).status()).as(tries.get(0).log()).isNotEqualTo(1);
        });
        return tries.get(0);
    }

    private void pages() {
        Fields page = get(200, "quarters/rows?from=2020-07-02T23:30:00Z&limit=3");
        assertThat(at(page, "rows[2].meter") + at(page, "about[2].start")).isEqualTo("m012020-07-02T23:30:00Z");
        page = get(200, "quarters/rows?from=2020-07-02T23:30:00Z&page=" + at(page, "next"));
        assertThat(((Value.Items) page.get("rows")).items()).hasSize(2 * Meters.COUNT - 3);
        assertThat(at(get(200, "quarters/latest?meter=m07"), "rows[0].window_start"))
                .isEqualTo("2020-07-02T23:45:00Z");
        assertThat(at(
                        get(200, "quarters/gaps?from=2020-07-01&to=2020-07-03&meter=m01&meter=new"),
                        "series[0].key.meter"))
                .isEqualTo("new");
        eventually(() ->
                assertThat(at(get(200, "days/rows?prefix=m1"), "rows[3].kwh")).isEqualTo("1080.0"));
    }

    private void windowsAndGaps() {
        String days = "{aggregates: {kwh: sum(kwh), at: time_of_max(kwh)}, every: 1d, zone: Europe/Berlin,"
                + " from: 2020-07-01, to: 2020-07-05, mark_gaps: true, order_by: [missing desc, kwh], limit: 3}";
        // The twelve meters use 69 in each quarter hour, from 02:00 on the first day to 02:00 on the third.
        assertThat(at(query(200, days), "rows").replace("\"", ""))
                .isEqualTo(
                        "[{window_start:2020-07-03T22:00:00Z,window_end:2020-07-04T22:00:00Z,kwh:null,at:null,missing:86400},"
                                + "{window_start:2020-07-02T22:00:00Z,window_end:2020-07-03T22:00:00Z,kwh:552.0,at:2020-07-02T22:00:00Z,missing:79200},"
                                + "{window_start:2020-06-30T22:00:00Z,window_end:2020-07-01T22:00:00Z,kwh:6072.0,at:2020-07-01T00:00:00Z,missing:7200}]");
        assertThat(at(query(400, days.replace("1d", "1s")), "error")).contains("the limit is 100000");
    }

    private void severalKeys() {
        String unknown = IntStream.range(0, 2000).mapToObj(at -> ",other" + at).collect(Collectors.joining());
        for (String keys : List.of(
                "meter=%7Bm01,m07" + unknown + "%7D",
                "meter=%5B%22m01%22,%22m07%22%5D",
                "var-meter=m01&var-meter=m07")) {
            assertThat(((Value.Items) get(200, "quarters/latest?" + keys).get("rows")).items())
                    .map(row -> ((Fields) row).get("meter").text())
                    .containsExactly("m01", "m07");
        }
        assertThat(at(get(200, "quarters/rows?key.meter=%7Bm01,m07%7D"), "rows"))
                .isEqualTo("[]");
        assertThat(at(get(200, "quarters/gaps?from=2020-07-01&to=2020-07-03&meter=%7Bm01,m07%7D"), "series"))
                .isEqualTo("[]");
        eventually(() -> assertThat(rawStatus("/api/pipelines/quarters/rows?meter={m01,m07}"))
                .isEqualTo("HTTP/1.1 200"));
    }

    private HttpResponse<String> rows(String parameters, String accept) {
        List<HttpResponse<String>> tries = new ArrayList<>();
        eventually(() -> {
            tries.add(
                    0,
                    second.get(
                            "/api/pipelines/quarters/rows?" + parameters,
                            AUTHORIZED[0],
                            AUTHORIZED[1],
                            "Accept",
                            accept));
            assertThat(tries.get(0).statusCode()).as(tries.get(0).body()).isEqualTo(200);
        });
        return tries.get(0);
    }

    /** With the headers and the times that Grafana's Infinity data source sends. */
    private void csv() {
        String last = "meter=%7Bm01,m02%7D&from=1593733500000";
        String header = "meter,window_start,window_end,revision,kwh\n";
        String row = "m0%d,2020-07-02T23:45:00Z,2020-07-03T00:00:00Z,0,%<d.25\n";
        assertThat(rows(last, "text/csv; charset=utf-8").body())
                .isEqualTo(header + row.formatted(1) + row.formatted(2));
        assertThat(rows(last, "application/json;q=0.9,text/plain").body()).startsWith("{");
        assertThat(rows(last, "text/csv;q=0.5, application/json").body()).startsWith("{");
        String next = rows(last + "&format=csv&limit=1", "*/*")
                .headers()
                .firstValue("Weir-Next")
                .orElseThrow();
        assertThat(rows(last + "&format=csv&page=" + next, "*/*").body()).isEqualTo(header + row.formatted(2));
        assertThat(rows("meter=none", "text/csv").body()).isEqualTo("meter,window_start,window_end,revision\n");
        assertThat(at(get(400, "quarters/rows?format=csv&from=soon"), "error")).contains("from");
    }

    private void aCsvHasAllPagesAndNoFormula(Topic in) {
        in.send(IntStream.range(0, 10_001)
                .mapToObj(at -> Meters.line(50, at, 1).replace("m50", "{=1,2}").replace("1.0}", "\"=1+1\"}"))
                .collect(Collectors.joining()));
        eventually(() -> assertThat(rows("meter=%7B=1,2%7D", "text/csv")
                        .body()
                        .lines()
                        .skip(1)
                        .toList())
                .hasSize(10_001)
                .doesNotHaveDuplicates()
                .allMatch(line -> line.startsWith("\"{=1,2}\",") && line.endsWith(",'=1+1")));
    }

    private void refusals() {
        assertThat(at(query(409, GUARDED.replace("07-03", "07-04")), "series_count"))
                .isEqualTo("12");
        assertThat(at(query(409, GUARDED.replace("07-03", "07-02T10:05:00")), "reason"))
                .isEqualTo("cut_row");
        assertThat(at(query(400, "{aggregates: sum(kwhh), filter: {field: meter, op: eq, value: m01}}"), "error"))
                .contains("did you mean \"kwh\"");
        assertThat(at(query(400, ""), "error")).contains("aggregates");
        // The server refuses by the length alone and closes, which can break the pipe while the client still writes.
        Awaitility.await()
                .atMost(Rig.PATIENCE)
                .ignoreException(CompletionException.class)
                .untilAsserted(() -> query(413, "#".repeat((1 << 20) + 1)));
        assertThat(at(both(400, instance -> ask(instance, "days", GUARDED)), "error"))
                .contains("archive");
        assertThat(at(get(400, "quarters/rows?metre=m01"), "error")).contains("meter");
        assertThat(rawStatus("/api/pipelines/quarters/rows?meter=m01&from=50%")).isEqualTo("HTTP/1.1 400");
        get(404, "quarter/rows");
        both(401, instance -> instance.post("/api/pipelines/quarters/query", GUARDED));
        assertThat(first.post(ScatterGather.PATH, "").statusCode()).isEqualTo(401);
        assertThat(first.post(Overview.PATH, "").statusCode()).isEqualTo(401);
    }

    /** For an address that the JDK's client would not send. */
    private String rawStatus(String path) {
        try (Socket socket = new Socket("127.0.0.1", first.http().port())) {
            String request =
                    "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n" + String.join(": ", AUTHORIZED) + "\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void overview() {
        eventually(() -> {
            Fields all = described.check(second.get("/api/pipelines", AUTHORIZED));
            assertThat(at(all, "instances") + at(all, "pipelines[1].ready")).isEqualTo("2true");
            assertThat(Long.parseLong(at(all, "pipelines[0].counts.rows.first")))
                    .isGreaterThanOrEqualTo(Meters.COUNT * Meters.QUARTERS);
            assertThat(at(all, "pipelines[1].stages")).isEqualTo("[\"input\",\"window\",\"aggregates\",\"archive\"]");
        });
        described.check(first.get("/health/ready"));
        described.check(first.get("/health/live"));
    }

    @Test
    void anArchiveThatIsAddedLaterGivesNoFigureUntilItIsBackfilled() {
        rig.topic("in", 2).send(Meters.lines());
        LocalService without = rig.start(Meters.QUARTER_HOURS.replace("archive:", "output: {topic: @out} #"));
        eventually(() -> assertThat(without.metric("weir_rows_total")).isEqualTo(Meters.COUNT * Meters.QUARTERS));
        without.close();
        LocalService with = rig.start(Meters.QUARTER_HOURS);
        String total = "aggregates: count()";
        eventually(
                () -> assertThat(ask(with, "quarters", total).body()).contains("before the pipeline had an archive"));

        WeirProcess backfill =
                rig.run("backfill", rig.config(Meters.QUARTER_HOURS), "--from", "2020-07-01", "--to", "2020-07-03");
        assertThat(backfill.status()).isZero();
        eventually(() -> assertThat(ask(with, "quarters", total).body()).contains("{\"count\":2304}"));
        Meters.awaitFigures(with, "quarters");
    }

    /** A meter whose clock runs right keeps the window of this hour open. */
    private void theGuardWaitsForUnsentChanges(Topic in) {
        long hour = Times.of(Instant.now()) / Times.HOUR * Times.HOUR;
        in.send(Meters.line(99, (int) ((hour - Meters.START) / (15 * Times.MINUTE)), 1));
        String now = "{aggregates: sum(kwh), require_gap_free: true, from: " + Times.iso(hour) + ", to: "
                + Times.iso(hour + Times.HOUR) + "}";
        eventually(() -> assertThat(at(described.check(ask(second, "hours", now)), "error"))
                .containsAnyOf("has yet to send changes of meter \"m99\"", "\"m99\": 1h missing"));
        String marked = "{aggregates: sum(kwh), mark_gaps: true, filter: {field: meter, op: eq, value: m99}, from: "
                + Times.iso(hour) + ", to: " + Times.iso(hour + Times.DAY) + "}";
        eventually(() -> assertThat(at(described.check(ask(second, "hours", marked)), "rows[0].missing"))
                .isEqualTo("86400"));
    }
}
