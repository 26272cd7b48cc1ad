package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import weir.engine.state.Timers;
import weir.testing.Arrival;
import weir.testing.Harness;
import weir.time.Times;
import weir.value.Fields;

/** Readings that come far out of order in a file or a backlog are sorted first. A harness is behind until its first tick. */
class DisorderTest {
    private static final int READINGS = Integer.getInteger("weir.readings", 10_000);
    private static final String COUNTER = "window: {size: 100s}\naggregates: {x: increase(v)}";
    private static final String EPISODES = "window: {while: on == 1}\nhold: 1m\naggregates: {x: sum(v)}";

    static Stream<Arguments> cases() {
        return Stream.of(
                Arguments.of(COUNTER, Arrival.SHUFFLED),
                Arguments.of(COUNTER, Arrival.BLOCKS_SHUFFLED),
                Arguments.of("window: {size: 1h}\ncycles: {field: v}\naggregates: {x: increase(v)}", Arrival.REVERSED),
                Arguments.of("window: {size: 1d}\nhold: 1m\naggregates: {x: time_avg(v)}", Arrival.SHUFFLED),
                Arguments.of(
                        "window: {size: 100s}\nhold: 1m\naggregates: {'*_avg': time_avg(*)}",
                        Arrival.SHUFFLED_IN_BLOCKS),
                Arguments.of(
                        "window: {size: 100s}\nmerge: {}\nhold: 1m\nderive: {d: v - prev(v)}\naggregates: {x: sum(d)}",
                        Arrival.FEW_MISPLACED),
                Arguments.of(EPISODES, Arrival.SHUFFLED));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theRowsAreThoseOfSortedInputAtAFewTimesItsCost(String settings, Arrival order) {
        Harness sorted = backlog(settings, EmitStrategy.LIVE, Arrival.SORTED).finish();
        for (EmitStrategy strategy : List.of(EmitStrategy.LIVE, EmitStrategy.AT_END)) {
            Harness other = backlog(settings, strategy, order).finish();
            assertThat(figures(other)).isNotEmpty().isEqualTo(figures(sorted));
            assertThat(other.rejections()).isEmpty();
            assertThat(other.flush().store().keys()).noneMatch(DisorderTest::isOfReorderBuffer);
            assertThat(other.engine().context().dirtyWindows().count()).isZero();
            assertThat(other.store().traffic()).isLessThan(10 * sorted.store().traffic());
        }
    }

    @Test
    void cyclesInOrderLookAtNoEarlierWindowAgain() {
        String cycles = "window: {size: 1h}\ncycles: {field: v}\naggregates: {x: increase(v)}";
        Harness service = new Harness(Live.config(cycles), EmitStrategy.LIVE);
        long atStart = service.store().scans();
        for (int place = 0; place < 5 * 3600; place += 4) {
            send(service, place);
            if (place % 3600 == 1800) {
                service.flush();
            }
        }
        assertThat(service.sent()).hasSize(4);
        assertThat(service.store().scans()).isEqualTo(atStart);
    }

    @Test
    void liveReadingsThatOvertakeEachOtherCostWhatThoseInOrderDo() {
        long[] traffic = new long[2];
        for (int swapped = 0; swapped < 2; swapped++) {
            Live live = new Live("window: {size: 1h}\naggregates: {x: increase(v)}", "x");
            for (int second = 0; second < 1200; second += 4) {
                live.pass("4s")
                        .read(second + swapped, second + swapped)
                        .read(second + 1 - swapped, second + 1 - swapped);
                live.harness.flush();
            }
            traffic[swapped] = live.harness.store().traffic();
        }
        assertThat(traffic[1]).isLessThan(traffic[0] * 5 / 4);
    }

    @Test
    void nothingIsEmittedUntilTheBacklogIsRead() {
        Harness service = backlog(COUNTER, EmitStrategy.LIVE, Arrival.SHUFFLED).skip("1m");
        service.takeSent();
        assertThat(service.tick(Harness.START - 1).takeSent()).isEmpty();
        assertThat(service.tick(Harness.START).takeSent()).hasSizeGreaterThan(READINGS / 200);
    }

    @Test
    void answersAreStaleUntilTheRowsAreOutAndEachTurnMayBeTheLast() {
        for (String settings : List.of(COUNTER, EPISODES)) {
            Harness service = new Harness(Live.config(settings), EmitStrategy.LIVE).pass("1s");
            long complete = service.now();
            send(service.skip("1m"), Arrival.SHUFFLED.places(20_000));
            List<Fields> expected =
                    figures(send(new Harness(Live.config(settings), EmitStrategy.AT_END), Arrival.SORTED.places(20_000))
                            .finish());
            int turns = 0;
            for (; !figures(service).equals(expected); turns++) {
                Engine<?> engine = service.restart().skip("1s").engine();
                engine.context().clocks().inputCompleteBefore(service.now());
                assertThat(engine.emittedBefore()).isLessThanOrEqualTo(complete);
                assertThat(turns).isLessThan(20);
                engine.tick(service.now(), service.now(), 1);
            }
            assertThat(turns).isGreaterThan(2);
        }
    }

    @Test
    void rowsKeepComingWhileTheInputStaysBehindAndOutOfOrder() {
        String settings = "window: {size: 1s, grace: 0s}\naggregates: {x: increase(v)}";
        Harness service =
                new Harness(Live.config(settings), EmitStrategy.LIVE).pass("1s").skip("5s");
        for (int block = 1; block <= 40; block++) {
            int end = 500 * block;
            send(service, IntStream.rangeClosed(1, 500).map(at -> end - at).toArray());
            long watermark = service.skip("1s").now() - 5 * Times.SECOND;
            service.engine().context().clocks().inputCompleteBefore(watermark);
            service.engine().tick(service.now(), watermark, Timers.WORK_OF_TURN);
        }
        assertThat(service.engine().emittedBefore()).isGreaterThan(service.now() - 20 * Times.SECOND);
        Harness sorted = new Harness(Live.config(settings), EmitStrategy.AT_END);
        assertThat(figures(service.finish()))
                .isEqualTo(figures(send(sorted, Arrival.SORTED.places(20_000)).finish()));
    }

    @Test
    void aDeferredReadingKeepsItsWindowFromExpiringAndOneThatIsTooLateIsRejectedAtOnce() {
        String settings =
                "window: {size: 100s, grace: 0s, corrections: 5s}\nhold: 1s\naggregates: {n: count(), x: time_avg(v)}";
        Harness service = new Harness(Live.config(settings), EmitStrategy.LIVE).pass("1s");
        send(service, 0, 100).pass("20s");
        send(service, 200, 300, 400, 2000).pass("4s").skip("4s");
        send(service, IntStream.range(0, 1000).map(at -> 1999 - at).toArray());
        send(service, 1, 201);
        assertThat(service.reasons()).containsExactly("too_late");
        // Corrections run out before the backlog has been read.
        assertThat(service.tick(service.now() - Times.SECOND).pass("1m").lastRows())
                .extracting(row -> row.get("n").text())
                .startsWith("1", "1", "2", "1");
    }

    @Test
    void aFigureThatWasAddedMeanwhileIsUnknownForDeferredReadings() {
        Harness service = backlog(COUNTER, EmitStrategy.LIVE, Arrival.REVERSED);
        service.restart(Live.config(COUNTER.replace("x:", "y: count(on), x:"))).finish();
        assertThat(service.lastRows())
                .hasSize(READINGS / 100)
                .allMatch(row -> row.get("y").isNull());
    }

    private static Harness backlog(String settings, EmitStrategy strategy, Arrival order) {
        return send(new Harness(Live.config(settings), strategy), order.places(READINGS));
    }

    private static Harness send(Harness harness, int... places) {
        for (int at = 0; at < places.length; at++) {
            int place = places[at];
            long second = Harness.START / Times.SECOND - 86_400 + place;
            harness.send("{\"id\":1,\"ts\":" + second + ",\"v\":" + (3 * (place % 3600) + place * place % 7 % 3)
                    + ",\"on\":" + (place % 300 < 240 ? 1 : 0) + "}");
            if (at % 2500 == 2499) {
                harness.restart();
            }
        }
        return harness;
    }

    private static List<Fields> figures(Harness harness) {
        return harness.lastRows().stream().map(row -> row.without("revision")).toList();
    }

    /** The letter follows the series' key, which ends with a 0. */
    private static boolean isOfReorderBuffer(byte[] key) {
        return key[0] == 'P' && (key[4] == 'u' || key[4] == 'v');
    }
}
