package weir.formats;

import static weir.testing.Messages.reading;
import static weir.testing.Messages.utf8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import weir.backfill.BackfillCommands;
import weir.backfill.Recomputation;
import weir.config.ServiceSettings;
import weir.kafka.task.HeapCluster;
import weir.message.Message;
import weir.plan.Pipeline;
import weir.testing.Harness;
import weir.testing.MemoryStore;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.SeriesKey;
import weir.value.Value;

/** Writes the snapshot of each config of a format that has none yet. See docs/formats.md. */
@EnabledIfSystemProperty(named = "weir.format", matches = "\\d+")
class FixtureWriter {
    private static final int ALL = Integer.MAX_VALUE;

    /** All input is in partition 0, so the readings of one device stay there and those of the other are routed. */
    private static final String HERE = deviceIn(0);

    private static final String THERE = deviceIn(1);

    private ServiceSettings config;
    private HeapCluster cluster;

    private static String deviceIn(int partition) {
        return Stream.of("A", "B", "C", "D", "E", "F", "G", "H")
                .filter(id -> HeapCluster.partitionOf(SeriesKey.of(new Value.Text(id))) == partition)
                .findFirst()
                .orElseThrow();
    }

    @Test
    void writeAll() throws IOException {
        write("functions", 20, FixtureWriter::mixed);
        write("peaks", 10, FixtureWriter::mixed);
        write("roll-up", 20, FixtureWriter::mixed);
        write("timeline", 20, FixtureWriter::mixed);
        write("spans", 15, FixtureWriter::mixed);
        write("covered", 20, FixtureWriter::mixed);
        write("held", 30, FixtureWriter::mixed);
        write("previous", 30, FixtureWriter::mixed);
        write("latest", 10, FixtureWriter::mixed);
        write("counters", 50, FixtureWriter::counted);
        write("steps", 50, FixtureWriter::counted);
        write("sliding", 50, FixtureWriter::counted);
        write("repeated-hour", 10, FixtureWriter::local);
        write("sensors", 10, FixtureWriter::sensed);
        write("forgotten", this::forgotten);
        write("backfill", this::backfill);
        write("parts", this::parts);
        write("deferred", this::deferred);
        write("reordered", this::reordered);
        write("repeats", 15, FixtureWriter::mixed);
        write("windowed-repeats", 15, FixtureWriter::mixed);
        write("dropped", this::dropped);
        write("turns", this::turns);
        write("lost", this::lost);
        write("pins", this::pins);
        write("superseded", this::superseded);
        write("episodes", this::episodes);
        write("silences", this::silences);
        write("episode-backfill", this::backfill);
        write("idle", this::idle);
    }

    /** Of each five, the last repeats an earlier time with another value. */
    private static String mixed(String id, int step) {
        int second = 10 * (step % 5 == 4 ? step / 3 : step);
        String slow = step % 3 == 0 ? ",\"mode\":\"" + (step % 2 == 0 ? "running" : "arrêt") + "\"" : "";
        String rare = step % 4 == 1
                ? ",\"big\":9223372036854775808" + step + ",\"extra\":{\"x" + step % 3 + "\":" + step
                        + ",\"list\":[true,false,null]}"
                : "";
        return reading(id, second, step * 7 % 11 - 2.5 + ",\"n\":" + (1 + step % 4) + slow + rare);
    }

    /** It resets a little after every tenth minute, and has a spike, and a dropout that lasts across the snapshot. */
    private static String counted(String id, int step) {
        int value = step == 7 ? 90_000 : step == 38 || step == 39 || step == 40 ? 0 : (step + 15) % 16 * 50;
        return reading(id, 38L * step, value + ",\"w\":" + step * 130 % 1000);
    }

    /** The snapshot falls into the second pass of the hour from 02:00. */
    private static String local(String id, int step) {
        String time = List.of("01:50", "02:00", "02:20", "02:40", "02:55", "02:05", "02:15", "02:25", "02:35", "02:45")
                .get(step);
        return "{\"id\":\"%s\",\"ts\":\"2026-10-25 %s:00\",\"v\":%s}".formatted(id, time, 1 << step);
    }

    private static String sensed(String id, int step) {
        return reading(id, 8L * step, 13 * step + ",\"input\":\"" + (step % 2 == 0 ? "level" : "status") + "\"");
    }

    /** Leaves a fifth of the steps at each stage: sent, unsent, in the routed topic or the outbox, and unread. */
    private void write(String name, int steps, BiFunction<String, Integer, String> message) throws IOException {
        Consumer<Integer> fifth = index -> IntStream.range(index * steps / 5, (index + 1) * steps / 5)
                .forEach(step -> both(id -> message.apply(id, step)));
        write(name, () -> {
            fifth.accept(0);
            cluster.pass(12 * Times.SECOND);
            fifth.accept(1);
            cluster.read("in/0", ALL);
            cluster.tick(0);
            cluster.read(".*", ALL);
            cluster.commit();
            fifth.accept(2);
            cluster.read("in/0", ALL);
            cluster.tick(Times.MILLISECOND);
            fifth.accept(3);
            cluster.read("in/0", ALL);
            fifth.accept(4);
        });
    }

    private void write(String name, Runnable story) throws IOException {
        Path file = Snapshot.FOLDER.resolve(System.getProperty("weir.format")).resolve(name + ".txt");
        if (Files.notExists(file.resolveSibling(name + ".yaml")) || Files.exists(file)) {
            return;
        }
        config = Snapshot.configOf(file);
        cluster = new HeapCluster(config, Harness.START + 200 * Times.DAY, Map.of(), Map.of());
        config.pipelines().forEach(cluster::storeMeaning);
        story.run();
        cluster.commit();
        new Snapshot(cluster.now(), cluster.purgedTopics(), cluster.stored()).write(file);
    }

    private void both(UnaryOperator<String> message) {
        Stream.of(HERE, THERE).forEach(id -> cluster.append("in/0", null, utf8(message.apply(id))));
    }

    /** The tasks have promised to go on without watermarks, and then more input has come. */
    private void idle() {
        IntStream.range(0, 10).forEach(step -> both(id -> mixed(id, step)));
        cluster.idle(20 * Times.SECOND, ".*");
        IntStream.range(10, 20).forEach(step -> both(id -> mixed(id, step)));
    }

    private void forgotten() {
        both(id -> reading(id, 0, "1,\"mode\":\"carried\""));
        IntStream.range(1, 8).forEach(step -> both(id -> reading(id, 6L * step, step)));
        cluster.pass(Times.MINUTE);
        both(id -> reading(id, 15, "100,\"" + StoredFormatsTest.TOO_LATE + "\":true"));
        both(id -> reading(id, 44, 200));
        both(id -> reading(id, 55, 300));
    }

    /** Two readings come too late. One backfill has made up for the first, and another is halfway with the second. */
    private void backfill() {
        IntStream.range(0, 22).forEach(step -> both(id -> reading(id, 4L * step, 40 * step)));
        cluster.pass(Times.MINUTE);
        both(id -> reading(id, 25, 255));
        both(id -> reading(id, 65, 655));
        cluster.pass(4 * Times.SECOND);
        backfill(1, 20, true, () -> {});
        cluster.pass(24 * Times.SECOND);
        backfill(2, 60, true, () -> {
            both(id -> reading(id, 66, 666));
            cluster.pass(8 * Times.SECOND);
        });
        cluster.read(".*/0", ALL);
    }

    private void backfill(long id, int second, boolean allSeries, Runnable meanwhile) {
        long start = Harness.START + second * Times.SECOND;
        Interval range = new Interval(start, start + 20 * Times.SECOND);
        Pipeline pipeline = new Pipeline(config.pipelines().get(0), config.pipelines());
        BackfillCommands commands = new BackfillCommands(id);
        IntStream.range(0, HeapCluster.PARTITIONS)
                .forEach(partition -> cluster.command(partition, out -> commands.begin(out, pipeline, range)));
        cluster.read(".*", ALL);
        Recomputation results = new Recomputation(pipeline, range, new MemoryStore(), (row, shaped) -> {});
        cluster.topic("in/0").forEach((offset, item) -> {
            Message message = new Message("in", 0, offset, 0, 0, null, Fields.EMPTY, item.value(), null);
            results.accept(pipeline.intake().read(message, cluster.now()), cluster.now());
        });
        results.finish("the topic");
        Map<BackfillCommands.Source, Long> ends = Map.of(
                new BackfillCommands.Source("in", 0), cluster.topic("in/0").lastKey() + 1);
        meanwhile.run();
        results.export(
                part -> cluster.command(HeapCluster.partitionOf(part.series()), out -> commands.part(out, part)));
        results.pins().forEach(cluster::repin);
        BackfillCommands.Proposal ending = new BackfillCommands.Proposal(ends, results.range(), allSeries, false);
        cluster.command(BackfillCommands.COORDINATOR, out -> commands.propose(out, HeapCluster.PARTITIONS, ending));
    }

    /** The devices change sites. A backfill's pins are on their way, and so is a record that has yet to be pinned. */
    private void pins() {
        IntStream.range(0, 8).forEach(step -> both(id -> reading(id, 5L * step, step)));
        cluster.pass(20 * Times.SECOND);
        backfill(1, 0, true, () -> {
            both(id -> reading(id, 5, 100));
            both(id -> reading(id, 45, 200));
            cluster.read("in/0", ALL);
        });
    }

    /** Short episodes have expired, and so has the start of one that goes on for weeks. A late reading is about to split that. */
    private void episodes() {
        for (int step = 0; step < 120; step++) {
            String fields = (step % 5 == 4 && step < 20 ? 0 : 7 + step % 3) + ",\"w\":" + step * 130 % 1000
                    + (step == 0 ? ",\"mode\":\"a\"" : "");
            long second = 6L * 3600 * step;
            both(id -> reading(id, second, fields));
            if (step % 40 == 39) {
                cluster.pass(Times.MINUTE);
            }
        }
        both(id -> reading(id, 6L * 3600 * 110 + 1, "8,\"mode\":\"b\""));
        cluster.read("in/0", ALL);
    }

    /** Messages of both devices have come too late to change anything, and the notices of that are on their way. */
    private void superseded() {
        both(id -> reading(id, 10, 1));
        cluster.pass(12 * Times.SECOND);
        for (int second = 1; second <= 3; second++) {
            cluster.append("in/0", null, utf8("[" + reading(HERE, second, 2) + "," + reading(THERE, second, 2) + "]"));
        }
        cluster.read("in/0", ALL);
        both(id -> reading(id, 20, 3));
    }

    /** Each key has an open silence, which readings that are not worked off yet will end. */
    private void silences() {
        IntStream.range(0, 10).forEach(step -> both(id -> mixed(id, step)));
        cluster.pass(5 * Times.MINUTE);
        IntStream.range(10, 20).forEach(step -> both(id -> mixed(id, step)));
        cluster.read("in/0", ALL);
    }

    /** The keys had many separate rows, and are gone. */
    private void dropped() {
        IntStream.range(0, 60).forEach(step -> both(id -> reading(id, step * (step + 1L) / 2, step)));
        cluster.pass(Times.MINUTE);
        both(id -> reading(id, 6, "100,\"" + StoredFormatsTest.TOO_LATE + "\":true"));
        both(id -> reading(id, 5000, 200));
    }

    /** A reading has made more windows due than one turn sends. */
    private void turns() {
        List.of(reading(HERE, 0, 1), reading(HERE, 1005, 2), reading(HERE, 1008, 0))
                .forEach(message -> cluster.append("in/0", utf8(HERE), utf8(message)));
        cluster.read("in/0", ALL);
    }

    /** A backfill has covered one loss. Of another, only one partition has heard. */
    private void lost() {
        both(id -> reading(id, 5, 1));
        cluster.pass(12 * Times.SECOND);
        cluster.lose(2, 3);
        cluster.tick(0);
        both(id -> reading(id, 15, 2));
        cluster.pass(12 * Times.SECOND);
        backfill(1, 0, false, () -> {});
        cluster.pass(24 * Times.SECOND);
        cluster.lose(4, 5);
        cluster.tick(0);
        both(id -> reading(id, 35, 4));
    }

    /** Some readings have reached their windows, and the others wait in two blocks for each series. */
    private void deferred() {
        IntStream.range(0, 8).forEach(step -> both(id -> mixed(id, step)));
        cluster.pass(12 * Times.SECOND);
        cluster.defer();
        for (int step = 8; step < 20; step++) {
            int number = step;
            both(id -> mixed(id, number));
            if (step == 13 || step == 19) {
                cluster.read("in/0", ALL);
                cluster.tickBehind(5 * Times.SECOND);
                cluster.read(".*", ALL);
                cluster.commit();
            }
        }
    }

    /** A backlog comes in reverse. Large readings have filled a sorted run, and more wait for the next. */
    private void reordered() {
        for (int step = 300; step > 0; step--) {
            String note = step > 5 && step <= 25 ? ",\"note\":\"<" + "x".repeat(20_000) + ">\"" : "";
            cluster.append("in/0", utf8(HERE), utf8(reading(HERE, step, step * step + note)));
        }
        cluster.read("in/0", ALL);
    }

    /** One large value is stored in parts, and of another only the first fragment has arrived. */
    private void parts() {
        both(id -> reading(id, 1, "\"<" + "x".repeat(600_000) + ">\""));
        cluster.read("in/0", ALL);
        cluster.read(".*-routed/1", 1);
        both(id -> reading(id, 2, 1));
    }
}
