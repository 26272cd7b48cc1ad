package weir.kafka.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Messages.reading;
import static weir.testing.Messages.utf8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.backfill.BackfillCommands;
import weir.backfill.BackfillReport;
import weir.backfill.MoveCheck;
import weir.backfill.Recomputation;
import weir.codec.Decoder;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.engine.OperatorContext;
import weir.engine.state.Clocks;
import weir.kafka.store.TaskKeys;
import weir.message.LookedUpKey;
import weir.message.Message;
import weir.plan.Pipeline;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.MemoryStore;
import weir.testing.Messages;
import weir.testing.Rows;
import weir.testing.Seeds;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.UserError;
import weir.value.Value;

/** A table changes while records are sent again. The tasks read the changed file as they restart. */
class KeyPinnerTest {
    private static final String LOOKUP =
            "lookup: {table: TABLE, match: id, add: site}, window: {size: 1m}, aggregates: {total: sum(v)}";
    private static final String SPANS =
            "pipelines: [{name: sites, input: {key: site, time: ts, interval: 10s}, " + LOOKUP + "}]";
    private static final String REPEATS = SPANS.replace("interval: 10s", "duplicates: drop");
    private static final String ROLL_UP = """
            pipelines:
              - {name: meters, input: {key: id, time: ts}, window: {size: 10s}, aggregates: {v: max(v)}}
              - {name: sites, input: {pipeline: meters, key: site}, %s}
            """.formatted(LOOKUP);
    private static final List<String> METERS = List.of("A", "B", "C", "D");

    @TempDir
    Path folder;

    private ServiceSettings config;
    private HeapCluster cluster;

    private void start(String yaml, String rows) {
        config = Configs.parse(yaml.replace("TABLE", write(rows).toString()));
        cluster = new HeapCluster(config, Harness.START + Times.DAY, Map.of(), Map.of());
    }

    private Path write(String rows) {
        try {
            return Files.writeString(folder.resolve("sites.csv"), "id,site\n" + rows.replace(' ', '\n'));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void change(String rows) {
        write(rows);
        cluster.commit();
        cluster = new HeapCluster(config, cluster.now(), cluster.purgedTopics(), cluster.stored());
    }

    private void send(int partition, String id, int second, long value) {
        cluster.append("in/" + partition, null, utf8(reading(id, second, value)));
    }

    private List<String> rows(String columns) {
        // A window that has often been sent for a quiet key waits long for its next revision.
        for (int round = 0; round < 3; round++) {
            cluster.pass(20 * Times.SECOND);
            cluster.tick(Times.HOUR);
        }
        cluster.pass(20 * Times.SECOND);
        return Rows.table(cluster.lastRows(), columns).stream().sorted().toList();
    }

    private static String anyTable(Random random) {
        return METERS.stream()
                .map(id -> id + "," + Seeds.pick(random, "north", "south", "east"))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void everyRecordCountsOnce(int kind) {
        Seeds.repeat(3, random -> {
            start(List.of(SPANS, REPEATS, ROLL_UP).get(kind), anyTable(random));
            Map<Integer, Long> values = new HashMap<>();
            for (int step = 0; step < 80; step++) {
                int slot = random.nextInt(40);
                // Only rows have one order, in which a revision can bring another value.
                long value = values.merge(slot, 1L << slot, (old, same) -> kind == 2 ? old + 1 : old);
                send(random.nextInt(2), METERS.get(slot % 4), slot / 4 * 10, value);
                switch (random.nextInt(10)) {
                    case 0 -> change(anyTable(random));
                    case 1, 2 -> cluster.pass(12 * Times.SECOND);
                    default -> cluster.read(".*/" + random.nextInt(2), 2);
                }
            }
            assertThat(rows("total").stream().mapToLong(Long::parseLong).sum())
                    .isEqualTo(
                            values.values().stream().mapToLong(Long::longValue).sum());
            assertThat(cluster.messages("dead")).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aMeterThatHasLeftTheTableStillRevisesItsRecords(int partition) {
        start(SPANS, "A,north");
        send(partition, "A", 0, 1);
        assertThat(rows("site total")).containsExactly("north 1");
        change("B,north");
        send(partition, "A", 0, 2);
        send(partition, "A", 10, 4);
        assertThat(rows("site total")).containsExactly("north 2");
        assertThat(cluster.messages("dead")).hasSize(1);
    }

    @Test
    void aLateRecordThatIsNewGetsTheNewKeyUnlessItsGapIsOldAndShort() {
        start(SPANS, "A,north");
        send(0, "A", 0, 0);
        IntStream.range(3, 73).forEach(step -> send(0, "A", 20 * step, 0));
        assertThat(rows("site total")).containsOnly("north 0");
        change("A,south");
        send(0, "A", 30, 4);
        send(0, "A", 70, 1);
        send(0, "A", 1430, 2);
        assertThat(rows("site total")).containsOnly("north 0", "north 1", "south 2", "south 4");
    }

    @Test
    void anEditThatMovesAMeterLeavesBothSitesCovered() {
        start(ROLL_UP, "A,north B,north");
        for (int step = 0; step < 12; step++) {
            if (step == 2) {
                assertThat(rows("site total")).containsExactly("north 4");
                change("A,south B,north");
            }
            send(0, "A", 10 * step, 1);
            send(0, "B", 10 * step, 1);
        }
        assertThat(rows("window_start site total covered"))
                .containsExactly("0 north 8 60", "0 south 4 60", "60 north 6 60", "60 south 6 60");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBackfillMovesRecordsAndTheirRevisionsFollow(boolean installs) {
        start(SPANS, "A,north");
        send(0, "A", 0, 1);
        send(0, "A", 10, 2);
        send(0, "A", 60, 1000);
        assertThat(rows("site total")).containsExactly("north 1000", "north 3");
        change("A,south");

        Pipeline pipeline = new Pipeline(config.pipelines().get(0), config.pipelines());
        Interval range = new Interval(Harness.START, Harness.START + Times.MINUTE);
        BackfillCommands commands = new BackfillCommands(1);
        List.of(0, 1).forEach(partition -> cluster.command(partition, out -> commands.begin(out, pipeline, range)));
        cluster.pass(Times.SECOND);
        Recomputation results = new Recomputation(pipeline, range, new MemoryStore(), (row, shaped) -> {});
        cluster.topic("in/0").forEach((offset, item) -> {
            Message message = new Message("in", 0, offset, 0, 0, null, Fields.EMPTY, item.value(), null);
            results.accept(pipeline.intake().read(message, cluster.now()), cluster.now());
        });
        results.finish("the topic");
        send(0, "A", 0, 4);
        send(0, "A", 60, 2000);
        cluster.pass(12 * Times.SECOND);
        results.export(
                part -> cluster.command(HeapCluster.partitionOf(part.series()), out -> commands.part(out, part)));
        results.pins().forEach(cluster::repin);
        BackfillCommands.Proposal proposal =
                new BackfillCommands.Proposal(Map.of(new BackfillCommands.Source("in", 0), 3L), range, true, false);
        if (installs) {
            cluster.command(BackfillCommands.COORDINATOR, out -> commands.propose(out, 2, proposal));
            assertThat(rows("site total")).containsExactly("north 2000", "south 6");
        } else {
            List.of(0, 1).forEach(partition -> cluster.command(partition, commands::cancel));
            assertThat(rows("site total")).containsExactly("north 2", "north 2000", "south 4");
        }

        change("A,east");
        send(1, "A", 10, 8);
        assertThat(rows("site total")).containsExactly("north 2000", "south 12");
    }

    /** Does what the command does with files for the first minute, and returns how many questions it asked. */
    private int backfillFromFiles(long id, String... lines) {
        Pipeline pipeline = new Pipeline(config.pipelines().get(0), config.pipelines());
        Interval range = new Interval(Harness.START, Harness.START + Times.MINUTE);
        BackfillCommands commands = new BackfillCommands(id);
        List.of(0, 1).forEach(partition -> cluster.command(partition, out -> commands.begin(out, pipeline, range)));
        Recomputation results = new Recomputation(pipeline, range, new MemoryStore(), (row, shaped) -> {});
        for (String line : lines) {
            results.accept(pipeline.intake().read(Messages.of(0, line), cluster.now()), cluster.now());
        }
        results.finish("the files");
        Set<SeriesKey> replaced = new HashSet<>();
        results.export(part -> {
            replaced.add(part.series());
            cluster.command(HeapCluster.partitionOf(part.series()), out -> commands.part(out, part));
        });
        int[] asked = {0};
        MoveCheck check = new MoveCheck(results.stretchesToCheck(), replaced, HeapCluster::partitionOf, question -> {
            asked[0]++;
            cluster.command(question.partition(), out -> commands.checkMoves(out, question));
        });
        try {
            for (int round = 0; round < 10 && !check.isDone(); round++) {
                cluster.pass(Times.SECOND);
                check.accept(cluster.topic(HeapCluster.SETTINGS + "/0").values().stream()
                        .filter(item -> HeapCluster.text(item.key()).contains("/backfill/"))
                        .map(item -> BackfillReport.of(
                                Decoder.versioned(item.value()).fields()))
                        .filter(report -> report.id() == id)
                        .toList());
            }
        } catch (UserError e) {
            List.of(0, 1).forEach(partition -> cluster.command(partition, commands::cancel));
            throw e;
        }
        assertThat(check.isDone()).isTrue();
        results.pins().forEach(cluster::repin);
        BackfillCommands.Proposal proposal = new BackfillCommands.Proposal(Map.of(), range, false, true);
        cluster.command(BackfillCommands.COORDINATOR, out -> commands.propose(out, 2, proposal));
        return asked[0];
    }

    @ParameterizedTest
    @ValueSource(strings = {"interval: 10s", "duplicates: drop"})
    void filesMoveAMeterOnlyIfTheyReplaceTheKeyThatItLeaves(String input) {
        start(SPANS.replace("interval: 10s", input), "A,north B,north");
        send(0, "A", 0, 1);
        send(0, "A", 10, 2);
        send(1, "B", 0, 4);
        assertThat(rows("site total")).containsExactly("north 7");
        change("A,south B,north");

        assertThatThrownBy(() -> backfillFromFiles(1, reading("A", 10, 2)))
                .hasMessageContaining("moved [\"A\"] away from the key [\"north\"]");
        assertThat(rows("site total")).containsExactly("north 7");
        send(0, "A", 10, 2);
        assertThat(rows("site total")).containsExactly("north 7");

        backfillFromFiles(2, reading("A", 0, 1), reading("A", 10, 2), reading("B", 0, 4));
        assertThat(rows("site total")).containsExactly("north 4", "south 3");
        backfillFromFiles(3, reading("A", 0, 8), reading("A", 10, 2));
        assertThat(rows("site total")).containsExactly("north 4", "south 10");
    }

    @Test
    void filesOfOneSiteAreInstalledIfItsRecordsWereThereAlready() {
        start(SPANS, "A,north B,east");
        send(0, "A", 0, 1);
        send(0, "B", 0, 2);
        assertThat(rows("site total")).containsExactly("east 2", "north 1");
        change("A,south B,east C,south");
        send(0, "A", 10, 4);
        assertThat(rows("site total")).containsExactly("east 2", "north 1", "south 4");

        backfillFromFiles(1, reading("A", 10, 8), reading("C", 0, 16));
        assertThat(rows("site total")).containsExactly("east 2", "north 1", "south 24");
    }

    @Test
    void aMoveIsJudgedByTheWholeKey() {
        start(SPANS.replace("key: site", "key: [site, id]"), "A,north B,north");
        send(0, "A", 0, 1);
        assertThat(rows("site total")).containsExactly("north 1");
        change("A,south B,north");
        assertThatThrownBy(() -> backfillFromFiles(1, reading("A", 0, 1), reading("B", 0, 2)))
                .hasMessageContaining("the key [\"north\",\"A\"]");
    }

    @Test
    void manyMetersAreCheckedInPages() {
        List<String> ids =
                IntStream.range(0, 600).mapToObj(at -> at + "m".repeat(1000)).toList();
        start(SPANS, ids.stream().map(id -> id + ",north").collect(Collectors.joining(" ")));
        String[] lines = ids.stream().map(id -> reading(id, 0, 1)).toArray(String[]::new);
        assertThat(backfillFromFiles(1, lines)).isGreaterThan(HeapCluster.PARTITIONS);
        assertThat(rows("site total")).containsExactly("north 600");
    }

    @ParameterizedTest
    @ValueSource(strings = {"size: 1m", "while: v > 0"})
    void aPinLastsForForgetAndCorrections(String window) {
        String yaml = REPEATS.replace("size: 1m}", window + ", corrections: 10d}, hold: 5m")
                .replace("TABLE", write("A,north").toString());
        Harness service = new Harness(yaml, EmitStrategy.LIVE);
        OperatorContext context = service.engine().context();
        SeriesKey meter = SeriesKey.of(new Value.Text("A"));
        PinStore pins = new PinStore(context.store(), context.clocks(), 0);
        pins.of(meter).pin(0, 0, new LookedUpKey.KeyPart(SeriesKey.of(new Value.Text("north")), 0), Interval.ALL, 0);
        pins.save();
        KeyPinner pinner = KeyPinner.of(context, null, 0, service.backfill());

        long start = service.now();
        context.clocks().advance(start, start);
        context.clocks().advance(start, start + 409 * Times.DAY);
        pinner.sweep();
        assertThat(context.store().get(TaskKeys.pinsOf(meter))).isNotNull();
        context.clocks().advance(start + 409 * Times.DAY, start + 411 * Times.DAY);
        pinner.sweep();
        assertThat(context.store().get(TaskKeys.pinsOf(meter))).isNull();
    }

    @Test
    void pinsAreDeletedOnceTheyHaveRunOut() {
        MemoryStore store = new MemoryStore();
        Clocks clocks = new Clocks(store);
        PinStore pins = new PinStore(store, clocks, 15 * Times.SECOND);
        LookedUpKey.KeyPart north = new LookedUpKey.KeyPart(SeriesKey.of(new Value.Text("north")), 0);
        for (int step = 0; step < 4; step++) {
            clocks.advance(step * 10 * Times.SECOND, step * 10 * Times.SECOND);
            pins.of(SeriesKey.of(Num.of(step))).pin(0, 0, north, Interval.ALL, pins.now());
        }
        pins.sweep();
        assertThat(IntStream.range(0, 4)
                        .mapToObj(step -> store.get(TaskKeys.pinsOf(SeriesKey.of(Num.of(step)))) != null))
                .containsExactly(false, false, true, true);
    }
}
