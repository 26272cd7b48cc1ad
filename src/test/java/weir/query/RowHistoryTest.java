package weir.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.config.QueryFile;
import weir.engine.EmitStrategy;
import weir.plan.Pipeline;
import weir.query.archive.Archive;
import weir.query.archive.ArchiveReader;
import weir.row.TimeStyle;
import weir.store.Store;
import weir.testing.Harness;
import weir.testing.MemoryStore;
import weir.testing.Messages;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.SeriesKey;

class RowHistoryTest {
    private static final String INPUT = "input: {key: id, time: ts}\naggregates: {v: sum(v)}\n";
    private static final String ARCHIVE = "\narchive: {retention: 400d}";

    private Harness harness;

    private void start(String yaml) {
        harness = new Harness(INPUT + yaml, EmitStrategy.LIVE).skip("1d");
    }

    private void send(String id, int second, int value) {
        harness.send(Messages.reading(id, second, value));
    }

    /** The items as "key start value", with a * if not sent. Pages of each size must give the same. */
    private List<String> history(int from, int to) {
        OnePartition partition = new OnePartition(harness.flush());
        Selector all = new Selector(QueryFile.schemaOf(partition.pipeline().settings()), Map.of(), "");
        Interval range = new Interval(Harness.START + from * Times.SECOND, Harness.START + to * Times.SECOND);
        List<List<String>> results = new ArrayList<>();
        for (int limit : new int[] {1000, 70, 3, 1}) {
            List<String> found = new ArrayList<>();
            for (byte[] start = {}; start != null; ) {
                Page page = new RowHistory(new Browse(all, range, start, limit))
                        .question()
                        .ask()
                        .apply(partition);
                assertThat(page.items()).hasSizeLessThanOrEqualTo(limit);
                page.items().forEach(item -> found.add(text(item)));
                start = page.next();
            }
            results.add(found);
        }
        assertThat(results).containsOnly(results.get(0));
        return results.get(0);
    }

    private static String text(Fields item) {
        long start = (Times.of(Instant.parse(item.get("start").text())) - Harness.START) / Times.SECOND;
        return Path.parse("key.id").in(item).text() + " " + start + " "
                + Path.parse("row.v").in(item).text() + (item.get("sent").text().equals("true") ? "" : "*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ARCHIVE})
    void windowsThatTouchTheRangeComeNewestFirstAndAsTheyStand(String archive) {
        start("window: {size: 10s, grace: 1m}" + archive);
        for (int at = 0; at < 200; at++) {
            send("a", 10 * at, at);
        }
        send("b", 20, 7);
        send("a", 11, 100);
        assertThat(history(15, 40)).containsExactly("a 30 3", "a 20 2", "a 10 101*", "b 20 7*");
        assertThat(history(1910, 1950)).containsExactly("a 1940 194*", "a 1930 193*", "a 1920 192", "a 1910 191");
        assertThat(history(0, 5000)).hasSize(201).startsWith("a 1990 199*").endsWith("a 0 0", "b 20 7*");
    }

    @Test
    void rowsAreFoundBehindManyThatTheOutputDrops() {
        start("window: {size: 10s, grace: 0s}\noutput: {filter: [{field: v, op: lt, value: 2}]}");
        for (int at = 0; at < 200; at++) {
            send("a", 10 * at, at);
        }
        assertThat(history(0, 5000)).containsExactly("a 10 1", "a 0 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ARCHIVE})
    void everySlidingRowThatReachesIntoTheRangeIsThere(String archive) {
        start("window: {size: 30s, every: 10s, grace: 0s}" + archive);
        for (int at = 0; at < 10; at++) {
            send("a", 10 * at, 1);
        }
        assertThat(history(41, 42)).containsExactly("a 40 3", "a 30 3", "a 20 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ARCHIVE})
    void anEpisodeIsFoundHoweverLongBeforeItBegan(String archive) {
        start("hold: 30d\nwindow: {while: v > 80, grace: 0s}" + archive);
        for (int at = 0; at < 70; at++) {
            send("a", 10 * at, 90);
            send("a", 10 * at + 5, 0);
        }
        send("a", 1000, 81);
        harness.pass("1m");
        send("a", 1010, 82);
        assertThat(history(12, 21)).containsExactly("a 20 90", "a 10 90");
        assertThat(history(15, 20)).isEmpty();
        assertThat(history(5000, 6000)).containsExactly("a 1000 163*");
        assertThat(history(0, 6000)).hasSize(71);
    }

    /** A harness's state, with an archive of what it has sent. */
    private record OnePartition(Harness harness, ArchiveReader archive) implements PartitionView {
        OnePartition(Harness harness) {
            this(harness, new ArchiveReader(new MemoryStore()));
            Archive writer = new Archive(archive.store(), TimeStyle.ISO);
            harness.sent().forEach(sent -> writer.put(sent.row(), sent.shaped()));
            writer.flush();
        }

        @Override
        public Pipeline pipeline() {
            return harness.engine().context().pipeline();
        }

        @Override
        public Store store() {
            return harness.store();
        }

        @Override
        public boolean holds(SeriesKey series) {
            return true;
        }

        @Override
        public void requireCaughtUp() {}

        @Override
        public long readBefore() {
            return Times.NEVER;
        }

        @Override
        public long sentBefore() {
            return Times.NEVER;
        }
    }
}
