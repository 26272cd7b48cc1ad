package weir.http;

import io.javalin.http.Context;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weir.config.QueryFile;
import weir.http.PeerRequest.RequestKind;
import weir.kafka.runtime.Partitions;
import weir.kafka.runtime.Service;
import weir.plan.PipelineSettings;
import weir.query.Answer;
import weir.query.Browse;
import weir.query.Page;
import weir.query.Partial;
import weir.query.Query;
import weir.query.Question;
import weir.query.Schema;
import weir.row.TimeStyle;
import weir.time.Times;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;

/** The requests for data. Each runs on the thread that took it, never on one of Streams'. */
final class Api {
    private static final int MOST_BYTES = 1 << 20;
    private static final String AS_OF = "Weir-As-Of";
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

    private final Service service;
    private final RequestLimiter turns = new RequestLimiter();
    private final Trials trials = new Trials();
    private final ScatterGather scatterGather;
    private final Overview overview;

    Api(Service service, @Nullable String token) {
        this.service = service;
        Peers peers = new Peers(token);
        scatterGather = new ScatterGather(service, peers);
        overview = new Overview(service, peers);
    }

    void pipelines(Context request) {
        HttpServer.json(request, overview.all());
    }

    void description(Context request) {
        request.contentType("application/yaml")
                .result(Objects.requireNonNull(Api.class.getResourceAsStream("openapi.yaml")));
    }

    void query(Context request) throws IOException {
        PeerRequest ask = new PeerRequest(RequestKind.QUERY, pipeline(request), text(body(request, MOST_BYTES)), 0);
        try (RequestLimiter.Turn turn = turns.begin(false)) {
            Query query = ask.query(service.settings());
            Question<Partial> question = Question.figures(query);
            if (query.guard() != null) {
                requireSentBelow(ask, query.schema().pipeline(), turn);
            }
            Partitions.Found<Partial> found = scatterGather.gather(ask, question, false, turn);
            if (!found.value().knowsAllColumns() && question.selector().exactly() != null) {
                found = scatterGather.gather(ask, question, true, turn);
            }
            Answer answer = Answer.of(found.value());
            if (CsvAnswer.isPreferredBy(request)) {
                try (CsvAnswer csv = new CsvAnswer(request)) {
                    answer.rows().forEach(csv::add);
                    header(request, AS_OF, timeOrNull(found.asOf()));
                    csv.send(answer.columns());
                }
            } else {
                Fields range = Fields.EMPTY
                        .with("from", timeOrNull(query.range().start()))
                        .with("to", timeOrNull(query.range().end()));
                HttpServer.json(
                        request, answer.toFields().with("range", range).with("as_of", timeOrNull(found.asOf())));
            }
        }
    }

    /** The pipelines below a roll-up must have emitted their changes. Checks from the bottom up, as changes travel. */
    private void requireSentBelow(PeerRequest ask, PipelineSettings pipeline, RequestLimiter.Turn turn) {
        PipelineSettings below = service.settings().below(pipeline);
        if (below != null) {
            requireSentBelow(ask.deeper(), below, turn);
            scatterGather.gather(ask.deeper(), ask.deeper().page(service.settings()), false, turn);
        }
    }

    void page(Context request, RequestKind kind) {
        Fields.Builder parameters = new Fields.Builder();
        parameters(request).forEach((name, values) -> parameters.put(name, Answer.texts(values)));
        Schema schema = QueryFile.schemaOf(service.settings().pipeline(pipeline(request)));
        PageParameters asked = new PageParameters(schema, kind, parameters.build());
        try (RequestLimiter.Turn turn = turns.begin(false)) {
            if (asked.asksForCsv(CsvAnswer.isPreferredBy(request))) {
                pagesAsCsv(request, asked, turn);
                return;
            }
            Partitions.Found<Page> found = gather(asked, asked.given(), turn);
            List<Fields> items = found.value().items();
            Fields.Builder answer = new Fields.Builder();
            if (kind == RequestKind.GAPS) {
                answer.put("series", new Value.Items(List.copyOf(items)));
            } else {
                answer.put("rows", Value.Items.of(items, item -> item.get(Browse.ROW)));
                answer.put("about", Value.Items.of(items, item -> item.without(Browse.ROW)));
            }
            answer.put("next", PageParameters.page(found.value().next())).put("as_of", timeOrNull(found.asOf()));
            HttpServer.json(request, answer.build());
        }
    }

    private Partitions.Found<Page> gather(PageParameters asked, Fields parameters, RequestLimiter.Turn turn) {
        PeerRequest ask =
                new PeerRequest(asked.kind(), asked.schema().pipeline().name(), parameters, 0);
        return scatterGather.gather(ask, ask.page(service.settings()), false, turn);
    }

    /** A spreadsheet would take a first page for the whole, so this sends all of them unless it is asked for one. */
    private void pagesAsCsv(Context request, PageParameters asked, RequestLimiter.Turn turn) {
        try (CsvAnswer csv = new CsvAnswer(request)) {
            long asOf = Times.NEVER;
            byte[] next = null;
            do {
                Partitions.Found<Page> found =
                        gather(asked, asked.asksForOnePage() ? asked.given() : asked.from(next), turn);
                found.value().items().forEach(item -> csv.add((Fields) item.get(Browse.ROW)));
                asOf = Math.min(asOf, found.asOf());
                next = found.value().next();
            } while (next != null && !asked.asksForOnePage());
            header(request, AS_OF, timeOrNull(asOf));
            header(request, "Weir-Next", PageParameters.page(next));
            request.header(
                    "Content-Disposition",
                    "attachment; filename=\"" + asked.schema().pipeline().name() + ".csv\"");
            csv.send(asked.schema().columns().stream()
                    .map(column -> ColumnRoles.dotted(column).text())
                    .toList());
        }
    }

    void deadLetters(Context request) {
        fromBroker(request, () -> DeadLetterParameters.page(parameters(request), service.settings()));
    }

    void deadLetter(Context request) {
        fromBroker(request, () -> DeadLetterParameters.letter(request.pathParam("id"), service.settings()));
    }

    /** Such a request mostly waits, so it needs no processor. */
    private void fromBroker(Context request, Supplier<Fields> answer) {
        try (RequestLimiter.Turn turn = turns.begin(false)) {
            turn.releaseProcessor();
            HttpServer.json(request, answer.get());
        }
    }

    /** Javalin drops a value that it cannot decode, and a dropped filter would widen the answer. */
    private static Map<String, List<String>> parameters(Context request) {
        if (STRAY_PERCENT
                .matcher(Objects.requireNonNullElse(request.queryString(), ""))
                .find()) {
            throw new UserError("in an address, a percent sign is written %25");
        }
        return request.queryParamMap();
    }

    void trial(Context request) throws IOException {
        HttpServer.json(request, trials.answer(body(request, MOST_BYTES)));
    }

    void partForPeer(Context request) throws IOException {
        byte[] body = body(request, 2 * MOST_BYTES);
        try (RequestLimiter.Turn turn = turns.begin(true)) {
            request.contentType("application/octet-stream").result(scatterGather.answer(body, turn));
        }
    }

    void statusForPeer(Context request) {
        request.contentType("application/octet-stream").result(overview.own());
    }

    private static Value timeOrNull(long time) {
        return Math.abs(time) == Times.NEVER ? Value.NULL : TimeStyle.ISO.show(time);
    }

    private static void header(Context request, String name, Value value) {
        if (!value.isNull()) {
            request.header(name, value.text());
        }
    }

    private String pipeline(Context request) {
        try {
            return service.settings().pipeline(request.pathParam("name")).name();
        } catch (UserError e) {
            throw new Refused(404, String.valueOf(e.getMessage()));
        }
    }

    private static byte[] body(Context request, int most) throws IOException {
        byte[] body = request.req().getContentLengthLong() > most
                ? null
                : request.bodyInputStream().readNBytes(most + 1);
        if (body == null || body.length > most) {
            throw new Refused(413, "the request is larger than " + (most >> 20) + " MiB");
        }
        return body;
    }

    private static Value text(byte[] body) {
        CharsetDecoder strict = StandardCharsets.UTF_8.newDecoder();
        try {
            return new Value.Text(strict.decode(ByteBuffer.wrap(body)).toString());
        } catch (CharacterCodingException e) {
            throw new UserError("the query's encoding is not UTF-8");
        }
    }
}
