package weir.backfill;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.backfill.BackfillTest.COUNTER;
import static weir.backfill.BackfillTest.SUMS;
import static weir.backfill.BackfillTest.assertRevisionsOnlyRise;
import static weir.backfill.BackfillTest.counter;
import static weir.backfill.BackfillTest.messages;
import static weir.backfill.BackfillTest.totals;
import static weir.backfill.BackfillTest.withForgottenWindows;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.engine.EmitStrategy;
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

/** A backfill revises or withdraws forgotten rows too. */
class StaleRowsTest {
    /** The service had other readings in the range, so the forgotten rows after it have inherited wrong values. */
    @Test
    void forgottenRowsAfterTheRangeFollowIt() {
        Seeds.repeat(40, random -> {
            Scenario scenario = Scenario.random(
                    random,
                    Seeds.pick(random, Feature.MERGE, Feature.WEIGHTED, Feature.COUNTER, Feature.FILL, Feature.CYCLES));
            scenario.features().remove(Feature.ROLL_UP);
            String yaml = scenario.yaml("30s");
            List<Event> events = Fleet.events(random, scenario, Fleet.Spacing.USUAL, 2, 150).stream()
                    .map(StaleRowsTest::withSteadyCounter)
                    .toList();
            long size = scenario.size() * 1000L;
            long from = events.get(80).time() / size * size;
            long to = (events.get(80 + random.nextInt(100)).time() / size + 1) * size;
            boolean outage = random.nextBoolean();
            Harness service = new Harness(yaml, EmitStrategy.LIVE).skip("1d");
            events.stream()
                    .filter(event -> event.time() < from || event.time() >= to || (!outage && random.nextBoolean()))
                    .forEach(event -> service.send(event.message()));
            service.pass("90s");

            new BackfillRun(service, yaml, new Interval(from * Times.MILLISECOND, to * Times.MILLISECOND), 1)
                    .fromTopic()
                    .read(messages(events))
                    .end(events.size(), false);

            Rows.assertMatch(service.pass("10s").lastRows(), Reference.rows(scenario, events));
            assertRevisionsOnlyRise(service);
        });
    }

    /** How a counter's faults were judged outside the range stays as it was, so this one has none. */
    private static Event withSteadyCounter(Event event) {
        Fields values = event.values();
        if (values == null || !values.has("c")) {
            return event;
        }
        Num level = Num.of((event.time() - Harness.START / Times.MILLISECOND) / 100);
        return new Event(event.id(), event.time(), event.length(), event.offset(), values.with("c", level));
    }

    @Test
    void aCycleAfterTheRangeStartsWhereTheLastOneInItNowEnds() {
        String yaml = COUNTER.replace("10s", "1m") + "cycles: {field: v, drift: 15s}";
        List<String> topic = IntStream.range(0, 120)
                .mapToObj(n -> "{\"id\":\"A\",\"ts\":%d,\"v\":%d}".formatted(5 * n, (5 * n + 10) % 60))
                .toList();
        Harness whole = new Harness(yaml, EmitStrategy.LIVE)
                .send(String.join("\n", topic))
                .pass("2m");
        Harness service = new Harness(yaml, EmitStrategy.LIVE);
        IntStream.range(0, 120).filter(n -> n < 40 || n >= 48).forEach(n -> service.send(topic.get(n)));
        assertThat(totals(service.pass("2m"))).isNotEqualTo(totals(whole));

        new BackfillRun(service, yaml, new Interval(3 * Times.MINUTE, 4 * Times.MINUTE), 1)
                .fromTopic()
                .read(String.join("\n", topic))
                .end(0, false);

        Rows.assertMatch(service.pass("5s").lastRows(), Rows.withoutRevisions(whole.lastRows()));
    }

    @Test
    void rowsThatDoNotDependOnTheRangeAreLeftAlone() {
        Harness service = new Harness(COUNTER, EmitStrategy.LIVE)
                .send(counter(0, 20) + counter(40, 200))
                .pass("60s");
        service.takeSent();
        new BackfillRun(service, COUNTER, new Interval(20 * Times.SECOND, 40 * Times.SECOND), 1)
                .fromTopic()
                .read(counter(0, 200))
                .end(0, false);
        assertThat(service.pass("5s").takeSent())
                .extracting(sent -> sent.row().time().start() / Times.SECOND)
                .containsExactly(10L, 20L, 30L, 40L);
        assertThat(totals(service).subList(0, 19)).allMatch(row -> row.endsWith(" 10"));
    }

    @Test
    void theRestOfABacklogThatWasTooLateIsNotCountedTwice() {
        String topic = counter(0, 20) + counter(80, 200) + counter(20, 80);
        Harness service = new Harness(COUNTER, EmitStrategy.LIVE)
                .send(counter(0, 20) + counter(80, 200))
                .pass("60s");
        new BackfillRun(service, COUNTER, new Interval(20 * Times.SECOND, 40 * Times.SECOND), 1)
                .fromTopic()
                .read(topic)
                .end(0, false);
        assertThat(totals(service.pass("5s")))
                .hasSize(20)
                .filteredOn(row -> !row.endsWith(" 10"))
                .containsExactly("A 190000 5");
    }

    @Test
    void filesThatFillAHoleInACounterReviseTheWindowAfterIt() {
        Harness service = new Harness(COUNTER, EmitStrategy.LIVE)
                .send(counter(0, 20) + counter(40, 200))
                .pass("60s");
        new BackfillRun(service, COUNTER, new Interval(20 * Times.SECOND, 40 * Times.SECOND), 1)
                .read(counter(20, 45))
                .end(0, true);
        assertThat(totals(service.pass("5s")))
                .hasSize(20)
                .filteredOn(row -> !row.endsWith(" 10"))
                .containsExactly("A 190000 5");
    }

    /** The windows of the outage have had their shares, and have expired. */
    @Test
    void filesThatFillAnOutageLeaveTheTotalWhole() {
        String yaml = "input: {key: id, time: ts}\naggregates: {grew: increase(v)}\n"
                + "window: {size: 10s, corrections: 20s}";
        IntFunction<String> line = second ->
                "{\"id\":1,\"ts\":%d,\"v\":%d}\n".formatted(second, 1000 + 10 * second + (second / 20 == 2 ? 20 : 0));
        Harness service = new Harness(yaml, EmitStrategy.LIVE);
        IntStream.iterate(3, second -> second < 120, second -> second + 5)
                .filter(second -> second < 30 || second >= 70)
                .mapToObj(line)
                .forEach(service::send);
        service.pass("2m");

        new BackfillRun(service, yaml, new Interval(30 * Times.SECOND, 70 * Times.SECOND), 1)
                .read(IntStream.iterate(33, second -> second < 70, second -> second + 5)
                        .mapToObj(line)
                        .collect(Collectors.joining()))
                .end(0, true);

        assertThat(Rows.table(service.pass("10s").lastRows(), "grew").subList(1, 11))
                .containsExactly("100", "100", "108", "112", "92", "88", "100", "100", "100", "100");
    }

    @Test
    void rowsFromFilesAreNotTakenForDependents() {
        String topic = counter(0, 20) + counter(40, 200);
        Harness service = new Harness(COUNTER, EmitStrategy.LIVE).send(topic).pass("60s");
        new BackfillRun(service, COUNTER, new Interval(20 * Times.SECOND, 40 * Times.SECOND), 1)
                .read(counter(20, 40))
                .end(0, true);
        List<String> before = totals(service.pass("60s"));
        new BackfillRun(service, COUNTER, new Interval(0, 20 * Times.SECOND), 2)
                .fromTopic()
                .read(topic)
                .end(0, false);
        assertThat(totals(service.pass("5s"))).isEqualTo(before);
    }

    /** Whether rows are dense or sparse, windows or records, and their key kept or dropped. */
    @Test
    void exactlyTheRowsThatTheSourceLacksAreWithdrawn() {
        Seeds.repeat(6, random -> {
            boolean records = random.nextBoolean();
            String yaml = (records ? "input: {key: id, time: ts, end: until}\noutput: {time_format: epoch_ms}\n" : SUMS)
                    + "forget: " + Seeds.pick(random, "30s", "400d");
            Harness service = new Harness(yaml, EmitStrategy.LIVE);
            List<String> lines = new ArrayList<>();
            Set<String> expected = new HashSet<>();
            Set<String> gone = new HashSet<>();
            List<String> source = new ArrayList<>();
            int widest = Seeds.pick(random, 1, 3, 5000);
            long second = 0;
            for (int count = 0; count < 300; count++) {
                second += 10L * (1 + random.nextInt(widest));
                String id = count % 100 < 70 ? "A" : "B";
                long until = second + (records ? Seeds.pick(random, 10, 10, 10, 25) : 10);
                lines.add("{\"id\":\"%s\",\"ts\":%d,\"until\":%d,\"v\":1}".formatted(id, second, until));
                boolean stays = count < 20 || count >= 280 || count == 20 || (id.equals("A") && random.nextInt(9) == 0);
                (stays ? expected : gone).add(id + " " + second * 1000 + " " + until * 1000);
                source.add(stays ? lines.get(count) : "");
            }
            lines.forEach(service::send);
            // Records keep their rows for 35 days, which pass only while the pipeline is caught up.
            for (int tick = 0; tick < (records ? 36 * 8640 : 20); tick++) {
                service.skip("10s").tick(service.now());
            }
            service.restart().takeSent();
            source.removeIf(String::isEmpty);

            new BackfillRun(service, yaml, new Interval(timeOf(lines.get(20)), timeOf(lines.get(280))), 1)
                    .fromTopic()
                    .read(String.join("\n", source))
                    .end(0, false);

            assertThat(service.pass("5s").takeSent())
                    .filteredOn(sent -> sent.shaped() == null)
                    .hasSameSizeAs(gone);
            assertThat(service.lastRows())
                    .extracting(row ->
                            row.get("id").text() + " " + row.get("window_start").text() + " "
                                    + row.get("window_end").text())
                    .containsExactlyInAnyOrderElementsOf(expected);
            assertRevisionsOnlyRise(service);
        });
    }

    private static long timeOf(String line) {
        return Long.parseLong(((Fields) Messages.json(line)).get("ts").text()) * Times.SECOND;
    }

    @Test
    void aForgottenRowLeavesTheGroupOfOneRollUpAndStaysInAnother() {
        String yaml = """
                pipelines:
                  - name: first
                    input: {key: id, time: ts}
                    window: {size: 10s, grace: 0s, corrections: 20s}
                    aggregates: {site: last(site), total: sum(v)}
                  - name: second
                    input: {pipeline: first, key: site}
                    window: {size: 1m}
                    aggregates: {total: sum(total)}
                """;
        String byDevice = """
                  - name: third
                    input: {pipeline: first}
                    window: {size: 1m}
                    aggregates: {total: sum(total)}
                """;
        assertThat(afterMovingToAnotherSite(yaml)).containsExactly("new 1", "old 1");
        assertThat(afterMovingToAnotherSite(yaml + byDevice)).containsExactly("null 2");
    }

    private static List<String> afterMovingToAnotherSite(String yaml) {
        String line = "{\"id\":\"A\",\"ts\":%d,\"site\":\"%s\",\"v\":1}\n";
        Harness service = new Harness(yaml, EmitStrategy.LIVE)
                .send(line.formatted(1, "old") + line.formatted(11, "old") + line.formatted(21, "old"))
                .pass("60s");
        new BackfillRun(service, yaml, new Interval(0, 20 * Times.SECOND), 1)
                .read(line.formatted(1, "new"))
                .end(0, true);
        return Rows.table(service.pass("60s").lastRows(), "site total");
    }

    @Test
    void aWindowWhoseRowWasWithdrawnGoesOnWithItsRevisions() {
        Harness service = withForgottenWindows();
        new BackfillRun(service, SUMS, new Interval(0, 20 * Times.SECOND), 1)
                .read("{\"id\":\"A\",\"ts\":2,\"v\":10}")
                .end(4, true);
        service.pass("60s").send("{\"id\":\"A\",\"ts\":12,\"v\":7}").pass("10s");
        assertThat(totals(service)).contains("A 10000 7");
        assertRevisionsOnlyRise(service);
    }
}
