package weir.kafka.repartition;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.testing.Harness;
import weir.time.Times;

class UpstreamTaskTest {
    private static final long SECOND = Times.SECOND;

    private final UpstreamTask sender = new UpstreamTask();
    private long now = Harness.START;

    /** A mark whose sender is that many seconds behind its input, and which is read a second after it was appended. */
    private long lagAfter(long clockError, long lag, long producerDelay, boolean live) {
        now += SECOND;
        long sentAt = now - SECOND - producerDelay * SECOND + clockError * SECOND;
        Watermark mark = new Watermark(0, sentAt - lag * SECOND, sentAt - lag * SECOND, sentAt, null);
        sender.heard(mark, live ? OptionalLong.of(now - SECOND) : OptionalLong.empty(), now);
        return (now - sender.readBefore()) / SECOND;
    }

    @ParameterizedTest
    @ValueSource(longs = {-3600, -15, 0, 15, 3600})
    void aLagIsTheSameWhateverTheSendersClockSays(long clockError) {
        IntStream.range(0, 10).forEach(mark -> lagAfter(clockError, 30, 0, true));
        assertThat(lagAfter(clockError, 30, 0, true)).isEqualTo(31);
    }

    @Test
    void aClockThatIsAheadIsStillKnownToBeWhenItsMarksAreReadLate() {
        IntStream.range(0, 10).forEach(mark -> lagAfter(30, 0, 0, true));
        now += 100 * SECOND;
        assertThat(lagAfter(30, 0, 60, false)).isEqualTo(61);
    }

    @Test
    void oldMarksInABacklogOrFromAStalledProducerAreNotTakenForAWrongClock() {
        IntStream.range(0, 10)
                .forEach(mark -> assertThat(lagAfter(0, 0, 600, false)).isEqualTo(601));
        IntStream.range(0, 3)
                .forEach(mark -> assertThat(lagAfter(0, 0, 60, true)).isEqualTo(61));
    }
}
