package weir.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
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
final class Audit implements AutoCloseable {
    private static final String SUMS = "{aggregates: {total: sum(total), readings: sum(readings)}}";
    private static final Pattern DELETED = Pattern.compile("offsets \\d+ to \\d+ were deleted");

    private final Map<String, Map<String, Fields>> rowsOfRun = new HashMap<>();
    private final Map<String, TopicView> outputs = new HashMap<>();
    private final TopicView deadLetters;
    private final RunsAudit runs;

    /** Sorted, by pipeline, partition and offset. A place has several where the input was re-created. */
    private final Map<String, List<String>> lettersDue = new HashMap<>();

    private final boolean configChanged;
    private final long total;
    private final long readings;

    Audit(Rig rig, Configs configs, Site site, Ledger ledger, boolean configChanged) {
        this.configChanged = configChanged;
        for (String pipeline : Configs.PIPELINES) {
            Path input = rig.file("input-of-" + pipeline + ".jsonl", Traffic.lines(ledger.inputOf(pipeline)));
            WeirProcess run = site.instances().launch("run", configs.extended(), input, "--pipeline", pipeline);
            assertThat(run.status()).as(run.log()).isEqualTo(3);
            rowsOfRun.put(pipeline, lastByIdentity(Messages.jsonLines(run.output())));
            assertThat(rowsOfRun.get(pipeline)).isNotEmpty();
            outputs.put(pipeline, new TopicView(site.address(), pipeline));
        }
        outputs.put(RunsAudit.PIPELINE, new TopicView(site.address(), RunsAudit.PIPELINE));
        runs = new RunsAudit(ledger.inputOf(RunsAudit.PIPELINE));
        deadLetters = new TopicView(site.address(), "weir-dead-letters");
        expectLetters(ledger);
        List<Traffic.Sent> archived = ledger.inputOf("minutes");
        total = archived.stream().mapToLong(Traffic.Sent::units).sum();
        readings = archived.stream().filter(Traffic.Sent::counts).count();
    }

    private void expectLetters(Ledger ledger) {
        for (Ledger.Fed one : ledger.fed()) {
            RecordMetadata place = Brokers.await(one.place());
            Traffic.Sent message = one.message();
            message.rejections()
                    .forEach((pipeline, reason) -> add(
                            lettersDue,
                            place(pipeline, place.topic(), place.partition(), place.offset()),
                            reason + " " + message.key() + " " + message.text()));
        }
        for (Ledger.Loss loss : ledger.losses()) {
            String offsets =
                    loss.last() == null ? "" : "offsets " + loss.offset() + " to " + loss.last() + " were deleted";
            for (String pipeline : Configs.READING_THE_INPUT) {
                add(
                        lettersDue,
                        place(pipeline, InputTopic.NAME, loss.partition(), loss.offset()),
                        "lost null " + offsets);
            }
        }
    }

    private Map<String, List<String>> lettersWritten() {
        Map<String, List<String>> letters = new HashMap<>();
        for (Published letter : deadLetters.messages()) {
            String content = letter.header("reason").equals("lost")
                    ? DELETED.matcher(letter.header("detail"))
                            .results()
                            .map(MatchResult::group)
                            .findFirst()
                            .orElse("")
                    : letter.value();
            add(
                    letters,
                    place(
                            letter.header("pipeline"),
                            letter.header("topic"),
                            letter.header("partition"),
                            letter.header("offset")),
                    letter.header("reason") + " " + letter.key() + " " + content);
        }
        return letters;
    }

    private static String place(String pipeline, String topic, Object partition, Object offset) {
        return pipeline + " " + topic + "-" + partition + "@" + offset;
    }

    private static void add(Map<String, List<String>> letters, String place, String letter) {
        List<String> there = letters.computeIfAbsent(place, unused -> new ArrayList<>());
        there.add(letter);
        Collections.sort(there);
    }

    private static Map<String, Fields> lastByIdentity(List<Fields> rows) {
        Map<String, Fields> last = new TreeMap<>();
        rows.forEach(row ->
                last.put(row.get("id").text() + " " + row.get(Row.WINDOW_START).text(), row.without(Row.REVISION)));
        return last;
    }

    List<String> ofTopics() {
        List<String> findings = new ArrayList<>();
        for (String pipeline : Configs.PIPELINES) {
            List<Published> messages = outputs.get(pipeline).messages();
            Map<String, Fields> last = new HashMap<>();
            messages.forEach(message -> last.compute(message.key(), (key, before) -> message.row()));
            findings.addAll(differences(
                    "rows of " + pipeline,
                    lastByIdentity(List.copyOf(last.values())),
                    rowsOfRun.get(pipeline),
                    Audit::isRight));
            if (configChanged
                    && pipeline.equals("minutes")
                    && last.values().stream().noneMatch(Audit::hasExtra)) {
                findings.add("no row has a figure for the aggregate that was added");
            }
            try {
                Published.lastRows(messages);
            } catch (AssertionError e) {
                findings.add("in " + pipeline + ": " + e.getMessage().replaceAll("\\s+", " "));
            }
        }
        findings.addAll(runs.ofTopic(outputs.get(RunsAudit.PIPELINE).messages()));
        findings.addAll(differences("dead letters", lettersWritten(), lettersDue, List::equals));
        return findings;
    }

    /** The aggregate that comes and goes is right or has no figure. All else is right. */
    private static boolean isRight(Fields row, Fields due) {
        return hasExtra(row)
                ? Rows.alike(row, due)
                : Rows.alike(row.without(Configs.EXTRA), due.without(Configs.EXTRA));
    }

    private static boolean hasExtra(Fields row) {
        return row.has(Configs.EXTRA) && !row.get(Configs.EXTRA).isNull();
    }

    /** The sums are those of the messages themselves, so they do not rest on the engine. */
    List<String> ofArchives(Endpoint instance) {
        List<String> findings = new ArrayList<>();
        Value due = Messages.json("{\"total\":%s,\"readings\":%s}".formatted(total, readings));
        for (String pipeline : Configs.ARCHIVED) {
            Fields sums = sums(instance, pipeline);
            if (!Rows.alike(sums, due)) {
                findings.add("the archive of %s gives %s and not %s".formatted(pipeline, sums.text(), due.text()));
            }
        }
        findings.addAll(runs.of(instance));
        return findings;
    }

    /** Fails while the service has no answer. */
    private static Fields sums(Endpoint instance, String pipeline) {
        HttpResponse<String> answer = instance.post("/api/pipelines/" + pipeline + "/query", SUMS);
        if (answer.statusCode() != 200 && answer.statusCode() != 503) {
            throw new IllegalStateException("a query got " + answer.statusCode() + ": " + answer.body());
        }
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        Value.Items rows = (Value.Items) ((Fields) Messages.json(answer.body())).get("rows");
        return (Fields) rows.items().get(0);
    }

    static <T> List<String> differences(
            String what, Map<String, T> actual, Map<String, T> due, BiPredicate<T, T> same) {
        Set<String> wrong = new TreeSet<>(actual.keySet());
        wrong.addAll(due.keySet());
        wrong.removeIf(
                key -> actual.containsKey(key) && due.containsKey(key) && same.test(actual.get(key), due.get(key)));
        return wrong.stream()
                .limit(3)
                .map(key -> "%s of %s %s are wrong; %s is %s and should be %s"
                        .formatted(wrong.size(), due.size(), what, key, shown(actual.get(key)), shown(due.get(key))))
                .toList();
    }

    private static String shown(Object found) {
        return found == null ? "absent" : found instanceof Fields row ? row.text() : found.toString();
    }

    @Override
    public void close() {
        outputs.values().forEach(TopicView::close);
        deadLetters.close();
    }

    @Override
    public String toString() {
        return readings + " readings, "
                + lettersDue.values().stream().mapToInt(List::size).sum() + " dead letters, " + runs + " and "
                + rowsOfRun.values().stream().mapToInt(Map::size).sum() + " rows";
    }
}
