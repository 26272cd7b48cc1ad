package weir.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import org.junit.jupiter.api.Test;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.testing.Seeds;
import weir.time.Interval;

class RangesTest {
    @Test
    void holdsWhatWasAddedAndTheGapsThatItReports() {
        Seeds.repeat(20, random -> {
            Ranges ranges = new Ranges();
            BitSet model = new BitSet();
            for (int step = 0; step < 200; step++) {
                int start = random.nextInt(1000);
                int end = start + 1 + random.nextInt(6);
                model.set(start, end);
                Interval gap = ranges.add(new Interval(start, end));
                if (gap != null) {
                    model.set((int) gap.start(), (int) gap.end());
                }
                if (random.nextInt(60) == 0) {
                    model.clear(0, start);
                    ranges.cutBefore(start);
                }
                Encoder out = new Encoder();
                ranges.write(out);
                ranges = new Ranges().read(new Decoder(out.toBytes()));
            }
            for (int time = 0; time < 1010; time++) {
                assertThat(ranges.holds(time)).isEqualTo(model.get(time));
            }
        });
    }

    @Test
    void pastItsLimitItClosesTheNarrowestGap() {
        Ranges ranges = new Ranges();
        for (int at = 0; at < Ranges.LIMIT; at++) {
            assertThat(ranges.add(new Interval(at * 100, at * 100 + 10))).isNull();
        }
        assertThat(ranges.add(new Interval(580, 590))).isEqualTo(new Interval(590, 600));
    }
}
