package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import weir.testing.Harness;

/**
 * Awkward orders cost no more for each reading as they grow. The measure is rows sent and the store's traffic, with a
 * restart now and then so that nothing hides on the heap. {@code -Dweir.readings=100000} tries larger inputs.
 */
class CostTest {
    private static final int READINGS = Integer.getInteger("weir.readings", 4000);

    enum Order {
        ONE_IN_EACH_WINDOW,
        REVERSED_WINDOWS,
        REVERSED_IN_ONE_WINDOW,
        TWO_FILES_WITH_DIFFERENT_FIELDS,
        STUCK_CLOCK;

        String message(int at, int count) {
            int place = switch (this) {
                case REVERSED_WINDOWS, REVERSED_IN_ONE_WINDOW -> count - at;
                case TWO_FILES_WITH_DIFFERENT_FIELDS -> at % (count / 2);
                default -> at;
            };
            long millis = this == STUCK_CLOCK ? 0 : this == REVERSED_IN_ONE_WINDOW ? place : place * 3_600_000L;
            String field = this == TWO_FILES_WITH_DIFFERENT_FIELDS && at >= count / 2 ? "b" : "a";
            return "{\"id\":1,\"ts\":" + (1_080_000_000_000L + millis) + ",\"" + field + "\":" + 3 * place + "}";
        }
    }

    static Stream<Arguments> cases() {
        return Stream.of(
                        "merge: {}\naggregates: {x: sum(a)}",
                        "hold: 2h\naggregates: {x: time_avg(a), y: time_avg(b)}",
                        "cycles: {field: a}\naggregates: {x: increase(a), y: increase(b)}")
                .flatMap(settings -> Stream.of(Order.values()).map(order -> Arguments.of(settings, order)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void fourTimesTheReadingsCostAboutFourTimesAsMuch(String settings, Order order) {
        assertThat(cost(settings, order, READINGS)).isLessThan(8 * cost(settings, order, READINGS / 4));
    }

    @Test
    void aCounterThatComesInOrderIsProcessedOnceForEachWindow() {
        String settings = "window: {size: 1m, grace: 10s}\naggregates: {x: increase(a)}";
        Harness harness = new Harness(Live.config(settings), EmitStrategy.LIVE);
        for (int at = 0; at < 3000; at++) {
            harness.send("{\"id\":1,\"ts\":" + (1_080_000_000_500L + 2000L * at) + ",\"a\":" + 3 * at + "}");
        }
        assertThat(harness.sent()).hasSize(99);
        assertThat(harness.store().traffic()).isLessThan(2000 * 99);
    }

    @Test
    void aReviewGoesOnWhereItStoppedAndReadsNoEarlierSegment() {
        String settings = "window: {size: 1m, grace: 10s}\naggregates: {x: increase(a)}";
        Harness harness = new Harness(Live.config(settings), EmitStrategy.LIVE);
        long atStart = harness.store().lookups();
        for (int at = 0; at < 3000; at++) {
            harness.send("{\"id\":1,\"ts\":" + (1_080_000_000_500L + 2000L * at) + ",\"a\":" + 3 * at + "}");
        }
        assertThat(harness.store().lookups() - atStart).isLessThan(10);
    }

    @Test
    void aFewReadingsThatWaitForTheirTimelineHaveNoKeysOfTheirOwn() {
        Live live = new Live("window: {size: 1h}\naggregates: {x: increase(v)}", "x");
        live.read(0, 0).harness.flush();

        for (int second = 1; second <= 20; second++) {
            live.read(second, second).harness.restart();
        }
        assertThat(live.harness.store().keys()).noneMatch(key -> key[0] == 'P');
        assertThat(live.pass("2h").lastRows()).containsExactly("0 20");
    }

    private static long cost(String settings, Order order, int count) {
        Harness harness = new Harness(Live.config("window: {size: 1h}\n" + settings), EmitStrategy.LIVE);
        for (int at = 0; at < count; at++) {
            harness.send(order.message(at, count));
            if (at % 100 == 0) {
                harness.restart();
            }
        }
        assertThat(harness.finish().flush().rejections()).isEmpty();
        return harness.store().traffic() + 100L * harness.sent().size();
    }
}
