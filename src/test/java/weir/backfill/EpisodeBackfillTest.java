package weir.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.engine.EmitStrategy;
import weir.row.Row;
import weir.testing.EpisodeOracle;
import weir.testing.EpisodeOracle.Event;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.testing.Seeds;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Value;

/** A backfill leaves subscribers with the episodes of the right readings, whether the service still has the wrong ones or not. */
class EpisodeBackfillTest {
    private static final long FOR_EVER = Long.MAX_VALUE / 2000;
    private static final String RUNS =
            "input: {key: id, time: ts}\nhold: 30s\nwindow: {while: v == 1, corrections: 10s}\naggregates: {n: count()}";

    private static Interval seconds(long from, long to) {
        return new Interval(Harness.START + from * Times.SECOND, Harness.START + to * Times.SECOND);
    }

    private static void play(Harness service, List<Event> events) {
        for (Event event : events) {
            service.pass(Math.max(0, Harness.START + event.time() * Times.SECOND - service.now()))
                    .send(event.message());
        }
    }

    /** With a restart between any two pieces of work. */
    private static void install(Harness service, Random random) {
        for (int ticks = 0; service.backfill().isRunning(); ticks++) {
            assertThat(ticks).isLessThan(10_000);
            service.skip("1s").engine().tick(service.now(), service.now(), random.nextBoolean() ? 2 : 1000);
            if (random.nextInt(3) == 0) {
                service.restart();
            }
            assertThat(service.engine().context().openEpisodes().count())
                    .isEqualTo(service.lastRows().stream()
                            .filter(row -> row.get(Row.OPEN) == Value.Bool.TRUE)
                            .count());
        }
    }

    /** The service has had other readings in the range than the topic has, and goes on getting some while the backfill runs. */
    @Test
    void fromTheTopic() {
        Seeds.repeat(25, random -> {
            EpisodeOracle oracle = EpisodeOracle.random(random);
            List<Event> right =
                    EpisodeOracle.events(random, 1, Seeds.pick(random, 60, 400, 900), Seeds.pick(random, 2, 20, 200));
            int readUntil = right.size() * 9 / 10;
            long from = right.get(random.nextInt(readUntil)).time();
            long to = Math.min(
                    from + 1 + random.nextInt(Seeds.pick(random, 30, 500)),
                    right.get(readUntil).time() + 1);
            List<Event> had = new ArrayList<>();
            for (Event event : right.subList(0, readUntil)) {
                Map<String, Integer> values = new TreeMap<>(event.values());
                boolean wrong = event.time() >= from && event.time() < to;
                values.computeIfPresent("a", (name, value) -> wrong ? 9 - Math.abs(value) : value);
                if (!wrong || event.time() / 20 % 3 > 0) {
                    had.add(new Event(event.id(), event.time(), event.offset(), values));
                }
            }
            String yaml = oracle.yaml(", corrections: " + Seeds.pick(random, "20s", "3m", "1d"));
            Harness service = new Harness(yaml, EmitStrategy.LIVE);
            play(service, had);
            BackfillRun run = new BackfillRun(service, yaml, seconds(from, to), 7).fromTopic();
            run.read(right.subList(0, readUntil).stream().map(Event::message).toList());
            right.subList(readUntil, readUntil + 3).forEach(event -> service.send(event.message()));
            service.skip(Math.max(0, Harness.START + right.get(readUntil + 2).time() * Times.SECOND - service.now())
                    + "us");
            run.end(readUntil, false);
            install(service, random);
            play(service, right.subList(readUntil + 3, right.size()));
            try {
                assertThat(service.finish().rejections()).isEmpty();
                Rows.assertMatch(service.lastRows(), oracle.rows(right, FOR_EVER));
                Rows.assertRevisionsGrow(service.sent());
            } catch (AssertionError e) {
                throw new AssertionError(yaml + "from " + from + " to " + to + ": " + e.getMessage(), e);
            }
        });
    }

    private static String readings(int from, int to, IntUnaryOperator value) {
        return IntStream.range(from, to)
                .mapToObj(second -> "{\"id\":1,\"ts\":%d,\"v\":%d}"
                        .formatted(Harness.START / Times.SECOND + second, value.applyAsInt(second)))
                .collect(Collectors.joining("\n"));
    }

    /** It runs in every other hundred seconds. */
    private static Harness serviceThatHasRun(String yaml, int from, int to) {
        Harness service = new Harness(yaml, EmitStrategy.LIVE).pass(from * Times.SECOND);
        readings(from, to, second -> second / 100 % 2)
                .lines()
                .forEach(line -> service.send(line).pass("1s"));
        service.pass("1m").takeSent();
        return service;
    }

    private static List<String> table(List<Fields> rows) {
        return Rows.table(rows, "window_start window_end n");
    }

    private static void backfillFromFiles(Harness service, String yaml, int from, int to, String files) {
        new BackfillRun(service, yaml, seconds(from, to), 7).read(files).end(0, true);
        install(service, new Random(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"10s", "1d"})
    void filesReplaceTheEpisodesOfTheirRange(String corrections) {
        String yaml = RUNS.replace("10s", corrections);
        Harness service = serviceThatHasRun(yaml, 0, 1000);
        backfillFromFiles(
                service,
                yaml,
                200,
                650,
                readings(200, 650, second -> (second >= 250 && second < 260) || second / 100 == 5 ? 1 : 0));
        assertThat(table(service.takeSent().stream().map(Harness.Sent::shaped).toList()))
                .containsExactlyInAnyOrder("250 260 10", "withdrawn", "500 600 100");
        assertThat(table(service.lastRows()))
                .containsExactly("100 200 100", "250 260 10", "500 600 100", "700 800 100", "900 1029 100");
        Rows.assertRevisionsGrow(service.sent());
    }

    @Test
    void anExpiredEpisodeThatBeganBeforeTheFilesStays() {
        Harness service = serviceThatHasRun(RUNS, 0, 1000);
        backfillFromFiles(service, RUNS, 150, 290, readings(150, 290, second -> second < 170 || second == 250 ? 1 : 0));
        assertThat(table(service.lastRows())).startsWith("100 200 100", "250 251 1", "300 400 100");
    }

    @ParameterizedTest
    @ValueSource(strings = {"10s", "1d"})
    void historyFromFilesJoinsTheFirstEpisodeOfTheService(String corrections) {
        String yaml = RUNS.replace("10s", corrections);
        Harness service = serviceThatHasRun(yaml, 350, 390);
        backfillFromFiles(service, yaml, 150, 350, readings(0, 350, second -> second / 100 % 2));
        assertThat(table(service.lastRows())).containsExactly("100 200 100", "300 419 90");
    }

    @Test
    void theEpisodesOfASeriesThatTheTopicLacksAreWithdrawnEvenAfterItWasDropped() {
        String yaml = RUNS + "\nforget: 1m";
        Harness service = serviceThatHasRun(yaml, 0, 400).pass("3m");
        assertThat(service.flush().store().keys()).noneMatch(key -> key[0] == 'H');
        new BackfillRun(service, yaml, seconds(0, 250), 7)
                .fromTopic()
                .read(readings(0, 10, second -> 0).replace("\"id\":1", "\"id\":2"))
                .end(1000, false);
        install(service, new Random(1));
        assertThat(table(service.lastRows())).containsExactly("300 429 100");
    }

    @Test
    void aReadingThatIsTooLateWhileItRunsCountsOrIsReported() {
        Harness service = serviceThatHasRun(RUNS, 0, 1000);
        BackfillRun run = new BackfillRun(service, RUNS, seconds(100, 1000), 7)
                .fromTopic()
                .read(readings(0, 1000, second -> second / 100 % 2));
        service.send(readings(50, 51, second -> 1)).send(readings(350, 351, second -> 1));
        run.end(1000, false);
        List<Long> refused = new ArrayList<>();
        service.pass("5s")
                .backfill()
                .outbox()
                .takeRefusals((reading, rejection) -> refused.add((reading.time() - Harness.START) / Times.SECOND));
        assertThat(table(service.lastRows())).startsWith("100 200 100", "300 400 101");
        assertThat(refused).containsExactly(50L);
    }

    @Test
    void itReachesIntoTheExpiredPartOfAnEpisodeThatGoesOn() {
        String yaml =
                "input: {key: id, time: ts}\nhold: 2h\nwindow: {while: v > 0, corrections: 1s}\naggregates: {n: sum(v)}";
        IntFunction<String> hour = at -> readings(3600 * at, 3600 * at + 1, second -> 1);
        Harness service = new Harness(yaml, EmitStrategy.LIVE);
        for (int at = 0; at < 600; at++) {
            service.send(hour.apply(at)).pass("2s").skip("3598s").tick(service.now());
        }
        assertThat(service.send(hour.apply(200)).reasons()).containsExactly("too_late");
        String topic = IntStream.range(0, 600)
                .mapToObj(at -> at == 200 ? hour.apply(at).replace("\"v\":1", "\"v\":1001") : hour.apply(at))
                .collect(Collectors.joining("\n"));
        new BackfillRun(service, yaml, seconds(3600 * 199, 3600 * 201), 7)
                .fromTopic()
                .read(topic)
                .end(1000, false);
        install(service, new Random(1));
        assertThat(table(service.finish().lastRows())).containsExactly("0 " + 3600 * 601 + " 1600");
    }

    @Test
    void itGivesTheFiguresOfANewAggregate() {
        Harness service = serviceThatHasRun(RUNS.replace("n: count()", "other: max(x)"), 0, 450)
                .restart(RUNS);
        new BackfillRun(service, RUNS, seconds(0, 450), 7)
                .fromTopic()
                .read(readings(0, 450, second -> second / 100 % 2))
                .end(450, false);
        install(service, new Random(1));
        assertThat(table(service.lastRows())).containsExactly("100 200 100", "300 400 100");
    }
}
