package weir.kafka.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import weir.backfill.Loss;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.Message;
import weir.message.Reading;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.SeriesKey;
import weir.value.Value;

/** Which times a loss is taken to bear on. Times are minutes. */
class ReadingTimesTest {
    private static final long NOW = 9000;

    private ReadingTimes times = new ReadingTimes(8000 * Times.MINUTE);
    private long offset;

    private void read(String id, long minute) {
        Message message = Message.ofLine(0, offset, null);
        times.add(
                new Reading(
                        SeriesKey.of(new Value.Text(id)),
                        0,
                        message.moment(minute * Times.MINUTE, 0),
                        null,
                        Fields.EMPTY,
                        0,
                        message),
                offset++);
        Encoder out = Encoder.extended(64);
        times.write(out);
        times = ReadingTimes.read(Decoder.versioned(out.toBytes()));
    }

    private void lose(long count) {
        TopicPartition partition = new TopicPartition("in", 0);
        times.lost(
                new Discontinuity(Discontinuity.Cause.DELETED, partition, offset, offset + count),
                0,
                NOW * Times.MINUTE);
        offset += count;
    }

    private String news() {
        Loss loss = times.takeUpdate();
        return loss == null
                ? "none"
                : loss.times().start() / Times.MINUTE + " to " + loss.times().end() / Times.MINUTE;
    }

    @Test
    void aLossLastsUntilNowAndThenUntilEachDeviceHasGoneOn() {
        read("a", 100);
        read("b", 40);
        lose(10);
        assertThat(news()).isEqualTo("40 to 9000");
        read("a", 7);
        assertThat(news()).as("after a late reading").isEqualTo("none");
        read("b", 50);
        assertThat(news()).isEqualTo("40 to 100");
        read("a", 110);
        assertThat(news()).isEqualTo("40 to 110");
        read("a", 111);
        assertThat(news()).isEqualTo("none");
    }

    @Test
    void devicesFarFromItDoNotWidenIt() {
        read("a", 1);
        LongStream.range(0, 1500).forEach(minute -> read("b", minute));
        lose(10);
        LongStream.range(1510, 3000).forEach(minute -> read("b", minute));
        read("a", 3000);
        assertThat(news()).isEqualTo("1499 to 1510");
    }

    @Test
    void aNewDeviceDoesNotWidenItAndNoReadingTakesItPastItsDiscovery() {
        read("a", 100);
        read("b", 100);
        lose(10);
        read("a", 110);
        read("c", 5000);
        assertThat(news()).isEqualTo("100 to 110");
        read("b", 20_000);
        assertThat(news()).isEqualTo("100 to 9000");
    }

    @Test
    void withoutAReadingBeforeItTheWallClockDatesItUnlessHistoryFollows() {
        lose(10);
        assertThat(news()).isEqualTo("8000 to 9000");
        read("a", 110);
        assertThat(times.takeUpdate().times()).isEqualTo(new Interval(-Times.NEVER, 110 * Times.MINUTE + 1));
    }

    @Test
    void lossesWithoutAReadingBetweenThemAreOne() {
        read("a", 100);
        lose(10);
        long id = times.takeUpdate().id();
        lose(10);
        read("a", 130);
        assertThat(times.takeUpdate())
                .isEqualTo(new Loss(id, "in", 0, new Interval(100 * Times.MINUTE, 130 * Times.MINUTE + 1)));
    }
}
