package weir.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.RecordMetadata;
import weir.row.Row;
import weir.testing.Endpoint;
import weir.testing.Messages;
import weir.testing.Published;
import weir.testing.Rig;
import weir.testing.Rows;
import weir.testing.TopicView;
import weir.testing.WeirProcess;
import weir.value.Fields;
import weir.value.Value;

/** Compares what the service has published with what it was fed. Each method returns its findings: none, if all is well. */
final class Audit {
    private static final List<String> PIPELINES = List.of("minutes", "quarters", "cycles", "latest");
    private static final String SUMS = "{aggregates: {total: sum(total), readings: sum(readings)}}";

    private final Map<String, Map<String, Fields>> rowsOfRun = new HashMap<>();
    private final Map<String, TopicView> outputs = new HashMap<>();
    private final TopicView deadLetters;
    private final Map<String, List<String>> lettersDue = new HashMap<>();
    private long total;
    private long readings;

    Audit(Rig rig, Path config, String broker, List<Feeder.Fed> fed) throws ExecutionException, InterruptedException {
        Path input = rig.file(
                "input.jsonl", fed.stream().map(one -> one.message().text()).collect(Collectors.joining("\n")));
        for (String pipeline : PIPELINES) {
            WeirProcess run = rig.launch("run", config, input, "--pipeline", pipeline);
            assertThat(run.status()).as(run.log()).isEqualTo(3);
            rowsOfRun.put(pipeline, lastByIdentity(Messages.jsonLines(run.output())));
            assertThat(rowsOfRun.get(pipeline)).isNotEmpty();
            outputs.put(pipeline, rig.closing(new TopicView(broker, pipeline)));
        }
        deadLetters = rig.closing(new TopicView(broker, "weir-dead-letters"));
        for (Feeder.Fed one : fed) {
            RecordMetadata place = one.place().get();
            Traffic.Sent message = one.message();
            message.rejections()
                    .forEach((pipeline, reason) -> lettersDue.put(
                            pipeline + " " + place.partition() + "@" + place.offset(),
                            List.of(reason + " " + message.text())));
            total += message.units();
            readings += Integer.signum(message.units());
        }
    }

    private static Map<String, Fields> lastByIdentity(List<Fields> rows) {
        Map<String, Fields> last = new TreeMap<>();
        rows.forEach(row ->
                last.put(row.get("id").text() + " " + row.get(Row.WINDOW_START).text(), row.without(Row.REVISION)));
        return last;
    }

    List<String> ofTopics() {
        List<String> findings = new ArrayList<>();
        for (String pipeline : PIPELINES) {
            List<Published> messages = outputs.get(pipeline).messages();
            Map<String, Fields> last = new HashMap<>();
            messages.forEach(message -> last.compute(message.key(), (key, before) -> message.row()));
            findings.addAll(differences(
                    "rows of " + pipeline,
                    lastByIdentity(List.copyOf(last.values())),
                    rowsOfRun.get(pipeline),
                    Rows::alike));
            try {
                Published.lastRows(messages);
            } catch (AssertionError e) {
                findings.add("in " + pipeline + ": " + e.getMessage().replaceAll("\\s+", " "));
            }
        }
        Map<String, List<String>> letters = deadLetters.messages().stream()
                .collect(Collectors.groupingBy(
                        one -> one.header("pipeline") + " " + one.header("partition") + "@" + one.header("offset"),
                        Collectors.mapping(one -> one.header("reason") + " " + one.value(), Collectors.toList())));
        findings.addAll(differences("dead letters", letters, lettersDue, List::equals));
        return findings;
    }

    /** The sums are those of the messages themselves, so they do not rest on the engine. */
    List<String> ofArchives(Endpoint instance) {
        List<String> findings = new ArrayList<>();
        Value due = Messages.json("{\"total\":%s,\"readings\":%s}".formatted(total, readings));
        for (String pipeline : List.of("minutes", "quarters")) {
            Fields sums = sums(instance, pipeline);
            if (sums == null || !Rows.alike(sums, due)) {
                findings.add("the archive of %s gives %s and not %s"
                        .formatted(pipeline, sums == null ? "no answer" : sums.text(), due.text()));
            }
        }
        return findings;
    }

    /** Null while the service has no answer. */
    static Fields sums(Endpoint instance, String pipeline) {
        HttpResponse<String> answer = instance.post("/api/pipelines/" + pipeline + "/query", SUMS);
        if (answer.statusCode() == 503) {
            return null;
        }
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        Value.Items rows = (Value.Items) ((Fields) Messages.json(answer.body())).get("rows");
        return (Fields) rows.items().get(0);
    }

    private static <T> List<String> differences(
            String what, Map<String, T> actual, Map<String, T> due, BiPredicate<T, T> same) {
        Set<String> wrong = new TreeSet<>(actual.keySet());
        wrong.addAll(due.keySet());
        wrong.removeIf(
                key -> actual.containsKey(key) && due.containsKey(key) && same.test(actual.get(key), due.get(key)));
        return wrong.stream()
                .limit(1)
                .map(key -> "%s of %s %s are wrong; %s is %s and should be %s"
                        .formatted(wrong.size(), due.size(), what, key, shown(actual.get(key)), shown(due.get(key))))
                .toList();
    }

    private static String shown(Object found) {
        return found == null ? "absent" : found instanceof Fields row ? row.text() : found.toString();
    }

    @Override
    public String toString() {
        return readings + " readings, " + lettersDue.size() + " dead letters and "
                + rowsOfRun.values().stream().mapToInt(Map::size).sum() + " rows";
    }
}
