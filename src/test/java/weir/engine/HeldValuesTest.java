package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import weir.message.Parsed;
import weir.testing.Harness;
import weir.testing.Messages;

/** What ends or renews a held value, when it comes late. */
class HeldValuesTest {
    private static final String AREA = """
            input: {key: id, time: ts, invalid_when: v < 0}
            window: {size: 10s, grace: 0s, corrections: %s, fill: %s}
            hold: %s
            aggregates: {area: "integral(v, 1s)"}
            """;

    @Test
    void aLateEndWithdrawsTheRowsThatTheValueHadFilled() {
        Live live =
                new Live(AREA.formatted("1h", true, "30s"), "area").read(0, 1).pass("1m");
        assertThat(live.lastRows()).hasSize(3);
        assertThat(live.read(5, -1).pass("1m").lastRows()).containsExactly("0 5.0");
    }

    @Test
    void anInvalidRecordCountsAsFiltered() {
        Harness harness = new Harness(AREA.formatted("1h", true, "30s"), EmitStrategy.AT_END);
        Parsed parsed = harness.send(Messages.of(0, Messages.reading("a", 0, -1)));
        assertThat(parsed.readings()).hasSize(1);
        assertThat(parsed.outcome()).isEqualTo(Parsed.Outcome.FILTERED);
    }

    @Test
    void eachIsTooLateOnlyIfItReachesAnExpiredRow() {
        Live live = new Live(AREA.formatted("5s", false, "{default: 15s, fields: {v: 30s}}"), "area");
        live.read(0, 1).read(10, 1).read(20, 1).pass("2m");
        assertThat(live.read(-100, -1).read(-35, 1).reasons()).isEmpty();
        assertThat(live.read(-20, -1).read(-20, 1).reasons()).containsExactly("too_late", "too_late");
    }

    @Test
    void aChangeReachesAnExpiredRowFromAnyDistanceAndARecordWithinTheHold() {
        Live live = new Live(AREA.formatted("5s", false, "{default: 15s, on_change: [v]}"), "area");
        live.read(0, 1).read(10, 1).read(20, 1).pass("2m");
        assertThat(live.read(-1000, 1).read("pump", -5, "other", 1).reasons()).containsExactly("too_late", "too_late");
        assertThat(live.read("pump", -50, "other", 1).reasons()).hasSize(2);
    }
}
