package weir.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.codec.Encoder;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.engine.StateView;
import weir.engine.operators.Operators;
import weir.plan.Pipeline;
import weir.store.Store;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.value.Value;

/** Which rows the guard refuses for a loss from second 70 to 100. Times are seconds since 1970. */
class LostRowsTest {
    private static final String INPUT = "input: {key: id, time: ts}\nwindow: {size: 1m, grace: 0s}\n";
    private static final Loss LOSS = new Loss(1, "in", 0, seconds(70, 100));

    private String yaml;
    private Harness service;

    private static Interval seconds(long from, long to) {
        return new Interval(from * Times.SECOND, to * Times.SECOND);
    }

    private static String readings(String id, int... times) {
        return IntStream.of(times)
                .mapToObj(time -> "{\"id\":\"%s\",\"ts\":%d,\"v\":%d}\n".formatted(id, time, time))
                .collect(Collectors.joining());
    }

    private void start(String config, String lines) {
        yaml = config;
        service = new Harness(yaml, EmitStrategy.LIVE).send(lines).pass("10s");
    }

    private void backfill(long id, long from, long to, String lines) {
        new BackfillRun(service, yaml, seconds(from, to), id).read(lines).end(1000, true);
        service.pass("10s");
    }

    /** Of the minutes 0 to 5. */
    private List<Integer> refused(String id) {
        ServiceSettings settings = Configs.parse(yaml);
        Pipeline pipeline = new Pipeline(settings.pipelines().get(0), settings.pipelines());
        StateView state = new StateView(pipeline, service.flush().store(), Operators::of);
        SeriesKey key = SeriesKey.of(new Value.Text(id));
        List<Store.KeyValue> head = state.series(key.bytes(), Store.justAfter(key.bytes()), 1);
        return IntStream.range(0, 6)
                .filter(minute -> {
                    LostRows lost = new LostRows(pipeline, service.store(), seconds(60L * minute, 60L * minute + 60));
                    return lost.ofAllSeries() != null
                            || (head.isEmpty()
                                            ? lost.ofDropped(key)
                                            : lost.of(key, head.get(0).value()))
                                    != null;
                })
                .boxed()
                .toList();
    }

    @Test
    void aLostValueBearsOnAllOfItsHold() {
        start(INPUT + "hold: 2m\naggregates: {mean: time_avg(v)}", readings("a", 0, 300));
        service.backfill().onLoss(LOSS, false);
        assertThat(refused("a")).containsExactly(1, 2, 3);
        backfill(1, 60, 240, readings("a", 80));
        assertThat(refused("a")).isEmpty();
    }

    @Test
    void aLostChangeBearsOnTheWindowsUpToTheFieldsNextOne() {
        start(
                INPUT + "hold: {default: 10s, on_change: [v]}\naggregates: {mean: time_avg(v)}",
                readings("a", 0, 200) + readings("a", 115, 130, 190, 250, 310).replace("\"v\"", "\"other\""));
        service.backfill().onLoss(LOSS, false);
        assertThat(refused("a")).containsExactly(1, 2, 3);
    }

    @Test
    void aCountersLostReadingBearsOnTheWindowsUpToItsNextOne() {
        start(
                INPUT + "aggregates: {used: increase(v)}",
                readings("often", 0, 65, 110, 130, 190) + readings("seldom", 0, 250, 310));
        service.backfill().onLoss(LOSS, false);
        assertThat(refused("often")).containsExactly(1);
        assertThat(refused("seldom")).containsExactly(1, 2, 3, 4);
        backfill(1, 60, 120, readings("seldom", 80));
        assertThat(refused("seldom")).isEmpty();
        assertThat(refused("often")).containsExactly(1);
    }

    @Test
    void aDroppedSeriesNeedsABackfillOfItsOwn() {
        start(
                INPUT.replace("0s}", "0s, corrections: 10s}") + "forget: 10s\naggregates: {n: count()}",
                readings("a", 65) + readings("b", 65));
        service.pass("2m").backfill().onLoss(LOSS, false);
        backfill(1, 60, 120, readings("a", 65, 80));
        assertThat(refused("a")).isEmpty();
        assertThat(refused("b")).containsExactly(1);
    }

    @Test
    void aBackfillDoesNotCoverWhatIsLostAfterItWasAgreed() {
        start(INPUT + "aggregates: {n: count()}", readings("a", 65));
        new BackfillRun(service, yaml, seconds(60, 120), 1)
                .fromTopic()
                .read(readings("a", 65, 66))
                .end(1000, false);
        service.pass("1s").backfill().onLoss(LOSS, false);
        assertThat(Rows.table(service.pass("10s").lastRows(), "n")).containsExactly("2");
        assertThat(refused("a")).containsExactly(1);
    }

    @Test
    void aPreparedPartitionGivesUpWhenTheDecisionMayBeLost() {
        start(INPUT + "aggregates: {n: count()}", readings("a", 65));
        BackfillRun run = new BackfillRun(service, yaml, seconds(60, 120), 1).read(readings("a", 65, 66));
        run.tell(run.commands.prepare(
                new Encoder(), 2, new BackfillCommands.Proposal(Map.of(), seconds(60, 120), false, true)));
        service.backfill().onLoss(LOSS, true);
        backfill(2, 60, 120, readings("a", 65, 66, 80));
        assertThat(Rows.table(service.lastRows(), "n")).containsExactly("3");
        assertThat(refused("a")).isEmpty();
    }
}
