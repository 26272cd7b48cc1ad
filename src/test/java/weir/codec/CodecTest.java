package weir.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import weir.filter.Ordering;
import weir.testing.Seeds;
import weir.testing.Values;
import weir.time.Moment;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.Value;

class CodecTest {
    @Test
    void allThatIsWrittenReadsBackAndNothingShorterDoes() {
        Seeds.repeat(500, random -> {
            Value value = Values.any(random);
            Path path = Path.of(Values.text(random)).then(Path.Step.item(-1)).then(Values.text(random));
            long number = random.nextLong() >> random.nextInt(64);
            Moment moment = new Moment(number, -1, 3, random.nextLong(Long.MAX_VALUE), 2);
            byte[] bytes = Encoder.versioned()
                    .path(path)
                    .moment(moment)
                    .sortable(number)
                    .value(value)
                    .toBytes();
            Decoder in = Decoder.versioned(bytes);
            assertThat(in.path()).isEqualTo(path);
            assertThat(in.moment()).isEqualTo(moment);
            assertThat(in.sortable()).isEqualTo(number);
            assertThat(in.value().text()).isEqualTo(value.text());
            assertThat(in.hasMore()).isFalse();
            byte[] alone = new Encoder().value(value).toBytes();
            assertThatThrownBy(new Decoder(Arrays.copyOf(alone, random.nextInt(alone.length)))::value)
                    .isInstanceOf(UnreadableState.class);
        });
    }

    @Test
    void keysSortAsWhatTheyStandFor() {
        Seeds.repeat(500, random -> {
            long left = random.nextLong() >> random.nextInt(64);
            long right = random.nextLong() >> random.nextInt(64);
            int bytes = Arrays.compareUnsigned(
                    new Encoder().sortable(left).toBytes(),
                    new Encoder().sortable(right).toBytes());
            assertThat(Integer.signum(bytes)).isEqualTo(Long.compare(left, right));
            Value one = new Value.Text(Values.text(random));
            Value other = new Value.Text(Values.text(random));
            assertThat(SeriesKey.of(one, Value.NULL, other).texts()).containsExactly(one, Value.NULL, other);
            assertThat(Integer.signum(SeriesKey.of(one, other).compareTo(SeriesKey.of(other, one))))
                    .isEqualTo(Integer.signum(Ordering.byCodePoint(one.text(), other.text())));
        });
    }

    @Test
    void aLaterFormatIsRefused() {
        assertThatThrownBy(() -> Decoder.versioned(new byte[] {Encoder.EXTENDED_FORMAT + 1}))
                .isInstanceOf(UnreadableState.class)
                .hasMessageContaining("run the release that wrote it");
    }
}
