package weir.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.engine.EmitStrategy;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.testing.Configs;
import weir.testing.Fleet;
import weir.testing.Fleet.Event;
import weir.testing.Harness;
import weir.testing.MemoryStore;
import weir.testing.Messages;
import weir.testing.Reference;
import weir.testing.Rows;
import weir.testing.Scenario;
import weir.testing.Scenario.Feature;
import weir.testing.Seeds;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;

class SlidingBackfillTest {
    private static final String SUMS = BackfillTest.SUMS.replace("size: 10s", "size: 30s, every: 10s");
    private static final Interval RANGE = new Interval(50 * Times.SECOND, 100 * Times.SECOND);

    private static Scenario sliding(Random random) {
        return BackfillTest.scenario(random).sliding(Seeds.pick(random, 5, 10), 2 + random.nextInt(7));
    }

    @Test
    void eachReadingCountsOnceHoweverTheTwoInterleave() {
        Seeds.repeat(10, random -> BackfillTest.interleave(random, sliding(random)));
    }

    /** The service has lacked some readings of the range, and may have forgotten all that is around it. */
    @Test
    void theRowsThatReachAcrossTheEndsOfARangeAreWholeToo() {
        Seeds.repeat(20, random -> {
            boolean files = random.nextInt(3) == 0;
            Scenario scenario = files
                    ? new Scenario(Set.of(Feature.COLLECT), 10, 10).sliding(10, 2 + random.nextInt(7))
                    : sliding(random);
            scenario.features().removeAll(Set.of(Feature.COUNTER, Feature.AMBIGUOUS));
            String yaml = scenario.yaml(Seeds.pick(random, "30s", "30s", "1d"));
            List<Event> events = Fleet.events(random, scenario, Fleet.Spacing.USUAL, 1, 120);
            Interval range = new Interval(
                    events.get(40).time() * Times.MILLISECOND, events.get(70).time() * Times.MILLISECOND + 1);
            Harness service = new Harness(yaml, EmitStrategy.LIVE).skip("1d");
            for (Event event : events) {
                if (!range.holds(event.time() * Times.MILLISECOND) || random.nextBoolean()) {
                    service.send(event.message());
                }
                service.pass(random.nextInt(3) * Times.SECOND / 2);
            }
            service.pass(random.nextInt(60) * Times.SECOND);

            BackfillRun backfill = new BackfillRun(service, yaml, range, 1);
            (files ? backfill : backfill.fromTopic())
                    .read(BackfillTest.messages(events))
                    .end(events.size(), files);
            Rows.assertMatch(service.pass("5s").finish().lastRows(), Reference.rows(scenario, events));
            BackfillTest.assertRevisionsOnlyRise(service);
        });
    }

    /** The service has shared one step among all the windows of the outage. They slide or, with a size of 10s, tumble. */
    @Test
    void anOutageOfACounterIsFilled() {
        Seeds.repeat(10, random -> {
            String yaml = SUMS.replace("sum(v)", "increase(v)")
                    .replace("30s", 10 * (1 + random.nextInt(9)) + "s")
                    .replace("corrections: 20s", "corrections: " + Seeds.pick(random, "20s", "1h"));
            Harness service = new Harness(yaml, EmitStrategy.LIVE);
            Harness whole = new Harness(yaml, EmitStrategy.AT_END);
            StringBuilder topic = new StringBuilder();
            for (int second = 0, value = 1000; second < 400; second += 1 + random.nextInt(25)) {
                value += 5 + random.nextInt(10);
                String line = "{\"id\":\"A\",\"ts\":%d,\"v\":%d}\n".formatted(second, value);
                topic.append(line);
                service.send(second >= 150 && second < 220 ? "" : line);
            }
            new BackfillRun(service.pass("60s"), yaml, new Interval(150 * Times.SECOND, 220 * Times.SECOND), 1)
                    .fromTopic()
                    .read(topic.toString())
                    .end(1000, false);
            Rows.assertMatch(
                    service.pass("10s").lastRows(),
                    Rows.withoutRevisions(whole.send(topic.toString()).finish().lastRows()));
        });
    }

    @Test
    void aDryRunHasEveryRowThatTouchesTheRange() {
        List<PipelineSettings> all = Configs.parse(SUMS).pipelines();
        Pipeline pipeline = new Pipeline(all.get(0), all);
        List<Fields> rows = new ArrayList<>();
        Recomputation results =
                new Recomputation(pipeline, RANGE, new MemoryStore(), (row, shaped) -> rows.add(shaped));
        readings(0, 300, 1)
                .lines()
                .forEach(line ->
                        results.accept(pipeline.intake().read(Messages.of(0, line), Harness.START), Harness.START));
        results.finish("the test");
        assertThat(Rows.table(rows, "window_start total"))
                .hasSize(7)
                .startsWith("30000 3")
                .endsWith("90000 3");
    }

    /** One reading in each pane. */
    private static String readings(int from, int to, int value) {
        return IntStream.range(from / 10, to / 10)
                .mapToObj(n -> "{\"id\":\"A\",\"ts\":%d,\"v\":%d}\n".formatted(10 * n, value))
                .collect(Collectors.joining());
    }

    private static Harness service(String corrections) {
        String yaml = SUMS.replace("20s", corrections);
        return new Harness(yaml, EmitStrategy.LIVE).send(readings(0, 300, 1)).pass("60s");
    }

    /** Of the rows that start from 20 to 100. */
    private static String totals(Harness service) {
        return String.join(
                " ", Rows.table(service.pass("8s").lastRows(), "total").subList(4, 13));
    }

    @Test
    void filesOfTheRangeAloneGoOnFromTheKeptPanesAroundIt() {
        Harness service = service("1h");
        new BackfillRun(service, SUMS, RANGE, 1).read(readings(50, 100, 10)).end(30, true);
        assertThat(totals(service)).isEqualTo("3 12 21 30 30 30 21 12 3");
    }

    @Test
    void aRowThatNeedsForgottenReadingsStaysUntilASourceHasThem() {
        Harness service = service("20s");
        new BackfillRun(service, SUMS, RANGE, 1).read(readings(50, 100, 10)).end(30, true);
        assertThat(totals(service)).isEqualTo("3 3 3 30 30 30 3 3 3");

        service.restart().send(readings(60, 80, 100));
        assertThat(service.reasons()).containsExactly("too_late");
        assertThat(totals(service)).isEqualTo("3 3 3 130 130 130 3 3 3");

        String all = readings(0, 50, 1) + readings(50, 100, 10) + readings(100, 300, 1);
        new BackfillRun(service, SUMS, RANGE, 2).read(all).end(32, true);
        assertThat(totals(service)).isEqualTo("3 12 21 30 30 30 21 12 3");
        BackfillTest.assertRevisionsOnlyRise(service);
    }

    @Test
    void aSeriesThatTheTopicLacksLosesEveryRowThatTouchesTheRange() {
        Harness service = new Harness(SUMS, EmitStrategy.LIVE)
                .send(readings(50, 100, 1) + readings(900, 910, 1))
                .pass("60s");
        new BackfillRun(service, SUMS, RANGE, 1)
                .fromTopic()
                .read(readings(70, 80, 5).replace("A", "B"))
                .end(6, false);
        assertThat(BackfillTest.totals(service.pass("5s")))
                .containsExactly("B 50000 5", "B 60000 5", "B 70000 5", "A 880000 1", "A 890000 1", "A 900000 1");
    }

    @Test
    void aSeriesOfManySlicesIsInstalledWhole() {
        String yaml = SUMS.replace("30s", "4h");
        Harness service = new Harness(yaml, EmitStrategy.LIVE)
                .send(readings(0, 12_000, 1) + readings(90_000, 90_010, 1))
                .pass("60s");
        new BackfillRun(service, yaml, new Interval(6000 * Times.SECOND, 12_000 * Times.SECOND), 1)
                .fromTopic()
                .read(readings(0, 6000, 1) + readings(6000, 12_000, 2))
                .end(1201, false);
        assertThat(BackfillTest.totals(service.pass("10s")))
                .contains("A -8400000 600", "A -8390000 602", "A 0 1800", "A 6000000 1200", "A 11990000 2");
    }
}
