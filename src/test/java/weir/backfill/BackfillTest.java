package weir.backfill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.backfill.BackfillReport.Stage;
import weir.codec.Encoder;
import weir.engine.EmitStrategy;
import weir.engine.state.StateKeys;
import weir.message.Message;
import weir.testing.Fleet;
import weir.testing.Fleet.Event;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.testing.Reference;
import weir.testing.Rows;
import weir.testing.Scenario;
import weir.testing.Scenario.Feature;
import weir.testing.Seeds;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.UserError;

class BackfillTest {
    private static final Interval EVERYTHING = new Interval(Harness.START - Times.HOUR, Harness.START + 2 * Times.HOUR);
    static final String SUMS = """
            input: {key: id, time: ts}
            window: {size: 10s, grace: 0s, corrections: 20s}
            aggregates: {total: sum(v)}
            output: {time_format: epoch_ms}
            """;
    static final String COUNTER = SUMS.replace("sum(v)", "increase(v)");

    static List<Message> messages(List<Event> events) {
        return events.stream().map(Event::message).toList();
    }

    @Test
    void eachReadingCountsOnceHoweverTheTwoInterleave() {
        Seeds.repeat(25, random -> interleave(random, scenario(random)));
    }

    @Test
    void readingsThatWaitToBeSortedCountOnce() {
        String yaml = SUMS.replace("{total:", "{x: increase(v), total:");
        List<Message> reversed = IntStream.range(0, 600)
                .mapToObj(at -> Messages.of(at, Messages.reading("a", -1 - at, 1)))
                .toList();
        Harness service = new Harness(yaml, EmitStrategy.LIVE);
        reversed.forEach(service::send);
        new BackfillRun(service, yaml, EVERYTHING, 1).fromTopic().read(reversed).end(600, false);
        assertThat(service.pass("10s").lastRows())
                .hasSize(60)
                .allMatch(row -> row.get("total").equals(Num.of(10)));
    }

    @Test
    void itIsInstalledThoughReadingsNeverStopComingOutOfOrder() {
        String yaml = SUMS.replace("{total:", "{x: increase(v), total:");
        Harness service = new Harness(yaml, EmitStrategy.LIVE);
        List<Message> first = List.of(Messages.of(0, Messages.reading("a", -1, 1)));
        first.forEach(service::send);
        new BackfillRun(service, yaml, EVERYTHING, 1).fromTopic().read(first).end(1, false);
        int offset = 1;
        for (int round = 0; round < 24; round++) {
            for (int at = 0; at < 300; at++) {
                service.send(Messages.of(offset++, Messages.reading("a", -1 - at, 1)));
            }
            service.skip("1s").engine().tick(service.now(), service.now() - 5 * Times.SECOND, 5000);
        }
        assertThat(service.backfill().isRunning()).isFalse();
        assertThat(service.finish().lastRows().stream()
                        .mapToDouble(row -> row.get("total").number().toDouble())
                        .sum())
                .isEqualTo(offset);
    }

    static Scenario scenario(Random random) {
        return random.nextInt(4) == 0
                ? Scenario.random(random, Feature.PREVIOUS, Feature.COMPUTE)
                : Scenario.random(random);
    }

    static void interleave(Random random, Scenario scenario) {
        boolean forgets = !scenario.has(Feature.ROLL_UP) && random.nextBoolean();
        String yaml = scenario.yaml(forgets ? "30s" : "1000d");
        List<Event> truth =
                Fleet.numbered(Fleet.disordered(random, Fleet.events(random, scenario, Fleet.Spacing.USUAL, 2, 60)));
        int read = truth.size() / 2 + random.nextInt(truth.size() / 2);
        int seen = random.nextInt(read);
        Harness service = new Harness(yaml, EmitStrategy.LIVE).skip("1d");
        List<Event> wrong = Fleet.events(random, scenario, Fleet.Spacing.USUAL, 3, 40);
        messages(wrong.stream().map(event -> event.at(0)).toList()).forEach(service::send);
        messages(truth.subList(0, seen)).forEach(service::send);
        service.pass("60s");

        int refused = service.rejections().size();
        BackfillRun backfill = new BackfillRun(service, yaml, EVERYTHING, 1);
        int ended = seen + random.nextInt(truth.size() - seen);
        messages(truth.subList(seen, ended)).forEach(service::send);
        backfill.fromTopic().read(messages(truth.subList(0, read))).end(read, false);
        service.restart();
        int installed = forgets ? truth.size() : Math.max(read, ended + random.nextInt(truth.size() - ended));
        messages(truth.subList(ended, installed)).forEach(service::send);
        service.pass("6s");
        assertThat(service.backfill().outbox().takeReport().stage()).isEqualTo(Stage.DONE);
        messages(truth.subList(installed, truth.size())).forEach(service.restart()::send);

        Rows.assertMatch(service.finish().lastRows(), Reference.rows(scenario, truth));
        assertThat(service.rejections()).hasSize(refused);
        assertThat(refusals(service)).isEmpty();
        assertThat(service.engine().context().dirtyWindows().count()).isZero();
        assertRevisionsOnlyRise(service);
    }

    @Test
    void aRangeAmidForgottenWindowsGetsItsBaselinesFromTheSource() {
        Seeds.repeat(25, random -> {
            Scenario scenario = Scenario.random(
                    random,
                    Seeds.pick(
                            random,
                            Feature.MERGE,
                            Feature.WEIGHTED,
                            Feature.COUNTER,
                            Feature.CYCLES,
                            Feature.PREVIOUS));
            scenario.features().remove(Feature.ROLL_UP);
            String yaml = scenario.yaml("30s");
            List<Event> events = Fleet.numbered(Fleet.events(random, scenario, Fleet.Spacing.USUAL, 2, 150));
            Harness service = new Harness(yaml, EmitStrategy.LIVE).skip("1d");
            messages(events).forEach(service::send);
            List<Fields> before = Rows.withoutRevisions(service.pass("90s").lastRows());
            service.takeSent();
            Interval range = new Interval(
                    events.get(100).time() * Times.MILLISECOND, events.get(200).time() * Times.MILLISECOND + 1);

            new BackfillRun(service, yaml, range, 1)
                    .fromTopic()
                    .read(messages(events))
                    .end(events.size(), false);

            assertThat(service.pass("10s").takeSent()).isNotEmpty();
            Rows.assertMatch(service.lastRows(), before);
            assertRevisionsOnlyRise(service);
        });
    }

    /** A counter that is at its time in seconds, read every five. */
    static String counter(int from, int to) {
        return IntStream.range(from / 5, to / 5)
                .mapToObj(n -> "{\"id\":\"A\",\"ts\":%d,\"v\":%<d}\n".formatted(5 * n))
                .collect(Collectors.joining());
    }

    /** The times in seconds of the readings that waited for a backfill in vain. */
    private static List<Long> refusals(Harness service) {
        List<Long> times = new ArrayList<>();
        service.backfill().outbox().takeRefusals((reading, why) -> times.add(reading.time() / Times.SECOND));
        return times;
    }

    @Test
    void aReadingThatIsTooLateDuringABackfillCountsOrIsReported() {
        Harness service =
                withForgottenWindows().send("{\"id\":\"B\",\"ts\":100,\"v\":1}").pass("60s");
        BackfillRun backfill = new BackfillRun(service, SUMS, new Interval(0, 10 * Times.SECOND), 1);
        service.send("{\"id\":\"A\",\"ts\":3,\"v\":100}\n{\"id\":\"B\",\"ts\":4,\"v\":100}")
                .restart();
        backfill.read("{\"id\":\"A\",\"ts\":2,\"v\":10}").end(5, true);

        assertThat(totals(service.pass("5s"))).startsWith("A 0 110", "B 0 5");
        assertThat(service.reasons()).isEmpty();
        assertThat(refusals(service)).containsExactly(4L);
    }

    @Test
    void oneThatIsAbandonedReportsTheReadingsThatWaitedForIt() {
        Harness service = withForgottenWindows();
        BackfillRun backfill = new BackfillRun(service, SUMS, new Interval(0, 10 * Times.SECOND), 1);
        service.send("{\"id\":\"A\",\"ts\":3,\"v\":100}").pass("100s");
        backfill.tell(backfill.commands.alive(new Encoder()));
        assertThat(refusals(service.pass("100s"))).isEmpty();
        assertThat(refusals(service.restart().pass("30s"))).containsExactly(3L);
        assertThat(service.backfill().outbox().takeReport()).isEqualTo(new BackfillReport(1, Stage.DROPPED, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"20s", "1h"})
    void withdrawingALongSeriesTakesManyTicks(String corrections) {
        String yaml = SUMS.replace("20s", corrections);
        Harness service =
                new Harness(yaml, EmitStrategy.LIVE).send(counter(0, 100_000)).pass("60s");
        service.takeSent();
        new BackfillRun(service, yaml, new Interval(0, Times.DAY * 2), 1)
                .read("{\"id\":\"A\",\"ts\":2,\"v\":10}")
                .end(0, true);
        for (int tick = 0; tick < 40; tick++) {
            service.restart().skip("1s").engine().tick(service.now(), service.now(), 1000);
            assertThat(service.takeSent()).hasSizeLessThan(2500);
        }
        assertThat(totals(service)).containsExactly("A 0 10");
    }

    static void assertRevisionsOnlyRise(Harness service) {
        Map<Object, Long> last = new HashMap<>();
        service.sent().stream()
                .filter(sent -> sent.shaped() != null)
                .map(Harness.Sent::row)
                .forEach(row -> {
                    Long before = last.put(List.of(row.series(), row.time()), row.revision());
                    assertThat(row.revision()).isGreaterThan(before == null ? -1 : before);
                });
    }

    static Harness withForgottenWindows() {
        return new Harness(SUMS, EmitStrategy.LIVE).send("""
                {"id":"A","ts":1,"v":1}
                {"id":"A","ts":11,"v":2}
                {"id":"B","ts":1,"v":5}
                {"id":"A","ts":100,"v":4}
                """).pass("60s");
    }

    static List<String> totals(Harness service) {
        return service.lastRows().stream()
                .map(row -> row.get("id").text() + " " + row.get("window_start").text() + " "
                        + row.get("total").text())
                .toList();
    }

    @Test
    void filesReplaceTheirSeriesAndALateReadingThenCorrectsTheNewRow() {
        Harness service = withForgottenWindows();
        new BackfillRun(service, SUMS, new Interval(0, 20 * Times.SECOND), 1)
                .read("{\"id\":\"A\",\"ts\":2,\"v\":10}")
                .end(4, true);
        service.pass("3s").send("{\"id\":\"A\",\"ts\":3,\"v\":100}").pass("10s");

        assertThat(service.reasons()).isEmpty();
        assertThat(totals(service)).containsExactly("A 0 110", "B 0 5", "A 100000 4");
    }

    @Test
    void oneThatStopsHalfwayChangesNothingAndLeavesNothingBehind() {
        Harness service = withForgottenWindows();
        Interval range = new Interval(0, 10 * Times.SECOND);
        BackfillRun stopped = new BackfillRun(service, SUMS, range, 1).read("{\"id\":\"A\",\"ts\":2,\"v\":666}");
        assertThat(totals(service.pass("10s"))).containsExactly("A 0 1", "B 0 5", "A 10000 2", "A 100000 4");

        new BackfillRun(service, SUMS, range, 2)
                .read("{\"id\":\"A\",\"ts\":2,\"v\":10}")
                .end(4, true);
        stopped.end(4, true);
        assertThat(service.backfill().outbox().takeReport()).isEqualTo(new BackfillReport(1, Stage.DROPPED, 0));

        assertThat(totals(service.pass("10s").flush())).containsExactly("A 0 10", "B 0 5", "A 10000 2", "A 100000 4");
        assertThat(service.store().first(StateKeys.FIRST_OF_BACKFILLS, StateKeys.AFTER_BACKFILLS, 1))
                .isEmpty();
    }

    @Test
    void aServiceWithOtherAggregatesRefuses() {
        Harness service = withForgottenWindows();
        new BackfillRun(service, SUMS.replace("sum(v)", "max(v)"), EVERYTHING, 1);
        assertThat(service.backfill().outbox().takeReport().stage()).isEqualTo(Stage.OTHER_CONFIG);
    }

    @Test
    void aSourceWithNothingInTheRangeIsRefused() {
        BackfillRun backfill = new BackfillRun(withForgottenWindows(), SUMS, new Interval(0, 10 * Times.SECOND), 1);
        assertThatThrownBy(() -> backfill.read("{\"id\":\"A\",\"ts\":50,\"v\":1}"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("no reading from 1970-01-01T00:00:00Z");
    }

    @Test
    void aSeriesOfManySlicesIsInstalledWhole() {
        Harness service = new Harness(COUNTER, EmitStrategy.LIVE);
        List<Message> source = IntStream.range(0, 5000)
                .mapToObj(n -> Messages.of(n, "{\"id\":\"A\",\"ts\":%d,\"v\":%d}".formatted(5 * n, n)))
                .toList();

        new BackfillRun(service, COUNTER, new Interval(10 * Times.SECOND, Times.DAY), 1)
                .read(source)
                .end(0, true);

        assertThat(service.pass("5s").lastRows())
                .hasSize(2499)
                .filteredOn(row -> !row.get("total").equals(Num.of(2)))
                .singleElement()
                .matches(last -> last.get("total").equals(Num.of(1)));
    }
}
