package weir.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.kafka.task.HeapCluster.text;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.aggregate.Function;
import weir.backfill.BackfillReport;
import weir.codec.Decoder;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.kafka.repartition.Routed;
import weir.kafka.task.HeapCluster;
import weir.plan.PipelineSettings;
import weir.query.archive.ArchiveReader;
import weir.row.Row;
import weir.store.Store;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.Value;

/** This release must go on from what every earlier one stored. If this fails, see docs/formats.md. */
class StoredFormatsTest {
    /** A field of the messages that must be refused, because their window was forgotten before the snapshot. */
    static final String TOO_LATE = "too_late";

    static List<Path> snapshots() throws IOException {
        try (Stream<Path> files = Files.walk(Snapshot.FOLDER)) {
            return files.filter(file -> file.toString().endsWith(".txt"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("snapshots")
    void goesOnToTheRowsOfAnUninterruptedRun(Path file) throws IOException {
        Snapshot snapshot = Snapshot.read(file);
        ServiceSettings config = Snapshot.configOf(file);
        HeapCluster cluster = new HeapCluster(config, snapshot.clock(), snapshot.topics(), snapshot.stores());
        List<String> input = cluster.topic("in/0").values().stream()
                .map(item -> text(item.value()))
                .toList();
        Harness run = new Harness(config, EmitStrategy.AT_END, Long.MAX_VALUE / 8).skip("200d");
        input.stream().filter(line -> !line.contains(TOO_LATE)).forEach(run::send);
        List<Fields> expected = comparable(run.finish().lastRows());
        assertThat(comparable(cluster.lastRows()))
                .as("the rows at the snapshot")
                .isNotEqualTo(expected);
        int letters = cluster.messages("dead").size();

        cluster.pass(2 * Times.MINUTE);
        cluster.commit();

        if (file.endsWith("1/backfill.txt") || file.endsWith("2/backfill.txt")) {
            Rows.assertMatch(withGrowthInAll(comparable(cluster.lastRows())), withGrowthInAll(expected));
        } else {
            Rows.assertMatch(comparable(cluster.lastRows()), expected);
        }
        assertThat(cluster.messages("dead"))
                .hasSize(letters
                        + (int) input.stream()
                                .filter(line -> line.contains(TOO_LATE))
                                .count());
        for (PipelineSettings pipeline : config.pipelines()) {
            if (pipeline.archive() != null) {
                Rows.assertMatch(comparable(archived(cluster, pipeline)), expected);
            }
        }
    }

    /** Rows that had expired in those formats count each step whole at its later reading. Each step must still count once. */
    private static List<Fields> withGrowthInAll(List<Fields> rows) {
        Map<Value, Double> grown = rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.get("id"),
                        Collectors.summingDouble(row -> row.get("grown") instanceof Num grew ? grew.toDouble() : 0)));
        return rows.stream()
                .map(row -> row.without("estimated").with("grown", Num.of(grown.get(row.get("id")))))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("snapshots")
    void acceptsTheStoredMeaningOfItsSettings(Path file) throws IOException {
        Map<String, Fields> stored = new HashMap<>();
        Snapshot.read(file)
                .topics()
                .get(HeapCluster.SETTINGS + "/0")
                .values()
                .forEach(item -> stored.put(
                        text(item.key()), Decoder.versioned(item.value()).fields()));
        for (PipelineSettings pipeline : Snapshot.configOf(file).pipelines()) {
            assertThat(stored.remove(pipeline.name())).isEqualTo(HeapCluster.meaningOf(pipeline));
        }
        stored.keySet().removeIf(key -> key.contains("/lost/"));
        stored.values()
                .forEach(report ->
                        assertThat(BackfillReport.of(report).toFields()).isEqualTo(report));
    }

    @Test
    void thereIsASnapshotOfEveryKindOfKeyAndMessage() throws IOException, ReflectiveOperationException {

        Set<String> found = new TreeSet<>();
        for (Path file : snapshots()) {

            found.addAll(kindsIn(Snapshot.read(file)));
            Snapshot.configOf(file).pipelines().stream()
                    .flatMap(pipeline -> pipeline.allAggregates().stream())
                    .forEach(aggregate -> found.add(aggregate.call().function().label()));
        }
        assertThat(found)
                .containsAll(letters("state", "weir.engine.state.StateKeys"))
                .containsAll(letters("state", "weir.kafka.store.TaskKeys"))
                .containsAll(letters("archive", "weir.query.archive.ArchiveKeys"))
                .contains(
                        "state F", "state Q", "state X", "state Bp", "state Bj", "archive S", "archive B", "archive L")
                .contains("state Pw", "state Pc", "state Pi", "state Ps", "state Pe", "state Pp")
                .contains("state Po", "state Pr", "state Pu", "state Pv")
                .contains("state J", "state M", "state Sa", "state Sn", "state Sr", "state Ss")
                .containsAll(names("weir.kafka.repartition.Routed"))
                .containsAll(
                        Arrays.stream(Function.values()).map(Function::label).toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void eachEncodingOfABatchIsInASnapshotOfItsFormat(int format) throws IOException {
        boolean routed = false;
        boolean spilled = false;
        for (Path file : snapshots()) {
            Snapshot snapshot = Snapshot.read(file);
            routed |= snapshot.topics().entrySet().stream()
                    .filter(topic -> topic.getKey().matches(".*-routed/\\d"))
                    // The first has been read.
                    .flatMap(topic -> topic.getValue().values().stream().skip(1))
                    .anyMatch(item -> item.value()[0] == format && item.value()[1] == Routed.READINGS.ordinal());
            spilled |= snapshot.stores().values().stream()
                    .flatMap(List::stream)
                    .anyMatch(item -> item.key()[0] == 'Q' && item.value()[0] == format);
        }
        assertThat(routed).as("a routed batch").isEqualTo(format != 2);
        assertThat(spilled).as("a spill block").isEqualTo(format != 1);
    }

    @ParameterizedTest
    @CsvSource({
        "weir.kafka.repartition.Routed, READINGS MARK FRAGMENT ROW BACKFILL LOSS",
        "weir.backfill.BackfillCommands$CommandKind, BEGIN PART END PROPOSE PREPARE PREPARED CANCEL ALIVE CHECK_MOVES",
        "weir.backfill.Slice$PieceKind, HEADER RESTORE_POINT WINDOW SEGMENT END",
        "weir.backfill.EpisodeExporter$Content, ROWS READINGS",
        "weir.counter.Verdict$Kind, CLIMB JITTER GLITCH FALLING RESET HIDDEN_RESET BASELINE WRAP NEW_BASELINE",
        "weir.aggregate.Function, COUNT SUM AVG STDDEV MIN MAX FIRST LAST COLLECT PERCENTILE TIME_AVG INTEGRAL DURATION"
                + " INCREASE RESETS GLITCHES CHANGE VERDICTS"
    })
    void whatIsStoredByPositionKeepsItsPosition(String type, String released) throws ClassNotFoundException {
        assertThat(names(type)).startsWith(released.split(" "));
    }

    private static List<String> names(String type) throws ClassNotFoundException {
        return Arrays.stream(Class.forName(type).getEnumConstants())
                .map(Object::toString)
                .toList();
    }

    /** From the constants of the class, so that a new kind of key needs a snapshot. */
    private static List<String> letters(String store, String keys) throws ReflectiveOperationException {
        List<String> letters = new ArrayList<>();
        for (Field field : Class.forName(keys).getDeclaredFields()) {
            field.setAccessible(true);
            if (!field.isSynthetic() && !field.getName().startsWith("AFTER_")) {
                letters.add(store + " " + (field.get(null) instanceof byte[] key ? (char) key[0] : field.get(null)));
            }
        }
        return letters;
    }

    private static Set<String> kindsIn(Snapshot snapshot) throws ClassNotFoundException {
        Set<String> kinds = new TreeSet<>();
        snapshot.stores().forEach((place, items) -> {
            String store = place.contains("-archive/") ? "archive " : "state ";
            List<String> keys = items.stream()
                    .map(item -> new String(item.key(), StandardCharsets.ISO_8859_1))
                    .toList();
            for (String key : keys) {
                kinds.add(store + key.charAt(0));
                if (key.startsWith("S")) {
                    kinds.add(store + key.substring(0, 2));
                }
                if (key.startsWith("B")) {
                    kinds.add(store + "B" + key.charAt(1 + Long.BYTES));
                }
                keys.stream()
                        .filter(head -> head.startsWith("H") && key.startsWith("P" + head.substring(1)))
                        .forEach(head -> kinds.add(store + "P" + key.charAt(head.length())));
            }
        });
        List<String> routed = names("weir.kafka.repartition.Routed");
        snapshot.topics().forEach((place, log) -> {
            if (place.matches(".*-(routed|rows)/\\d")) {
                // The first has been read.
                log.values().stream()
                        .skip(1)
                        .forEach(item -> kinds.add(
                                routed.get(Decoder.versioned(item.value()).below(routed.size()))));
            }
        });
        return kinds;
    }

    private static List<Fields> archived(HeapCluster cluster, PipelineSettings pipeline) {
        List<Fields> rows = new ArrayList<>();
        for (int partition = 0; partition < HeapCluster.PARTITIONS; partition++) {
            ArchiveReader archive = new ArchiveReader(cluster.store(pipeline.name() + "-archive/" + partition));
            for (Store.KeyValue series : archive.series(new byte[0], new byte[] {-1}, 100)) {
                archive.scan(
                        new SeriesKey(series.key()),
                        new Interval(0, cluster.now()),
                        column -> true,
                        (block, at) -> rows.add(block.row(at)));
            }
        }
        return rows;
    }

    /** In one order and without revisions; of rows without a window, each device's last. */
    private static List<Fields> comparable(List<Fields> rows) {
        Map<String, Fields> last = new HashMap<>();
        for (Fields row : Rows.withoutRevisions(rows)) {
            last.put(row.has(Row.WINDOW_START) ? row.text() : row.get("id").text(), row);
        }
        return last.values().stream()
                .sorted(Comparator.comparing(row -> Rows.table(List.of(row), "id input sensor_id window_start mode")
                        .get(0)))
                .toList();
    }
}
