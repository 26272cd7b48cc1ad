package weir.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.store.HeapBudget;
import weir.testing.MemoryStore;
import weir.value.Num;
import weir.value.SeriesKey;

/** A fleet that reports in turn, with a heap for about a quarter of it. */
class SeriesCacheTest {
    private static final int FLEET = 4000;

    private long share = 500_000;
    private final HeapBudget budget = new HeapBudget(() -> share);
    private final SeriesCache<Counted> cache = new SeriesCache<>(new MemoryStore(), budget, Counted::new);
    private int reads;

    private final class Counted extends Series {
        long visits;

        Counted(SeriesKey key) {
            super(key);
        }

        @Override
        protected void writeState(Encoder out) {
            out.count(visits);
        }

        @Override
        protected void readState(Decoder in) {
            visits = in.count();
            reads++;
        }

        @Override
        protected void readReleased(Decoder in) {}
    }

    private long visit(int device) {
        SeriesKey key = SeriesKey.of(Num.of(device));
        Counted series = cache.find(key);
        if (series == null) {
            series = new Counted(key);
            cache.add(series);
        }
        series.visits++;
        cache.changed(series);
        return series.visits;
    }

    private void round(int devices, int number) {
        for (int device = 0; device < devices; device++) {
            assertThat(visit(device)).isEqualTo(number);
        }
    }

    @BeforeEach
    void fill() {
        round(FLEET, 1);
        round(FLEET, 2);
        reads = 0;
    }

    @Test
    void thoseThatAreOnTheHeapStayUntilTheirTurn() {
        round(FLEET, 3);
        assertThat(FLEET - reads).isGreaterThan(FLEET / 8);
    }

    @Test
    void itIsNoLongerFullOnceItHasBeenGivenMoreHeap() {
        assertThat(cache.isFull()).isTrue();
        share *= 10;
        budget.askAgain();
        round(FLEET, 3);
        cache.flush();
        assertThat(cache.isFull()).isFalse();
    }

    @Test
    void aFewBusySeriesGetIn() {
        for (int number = 3; number < 200; number++) {
            reads = 0;
            round(100, number);
        }
        assertThat(reads).isZero();
    }

    @Test
    void aRunOfOneSeriesReadsItAtMostTwice() {
        for (int device = 0; device < 100; device++) {
            reads = 0;
            for (int reading = 0; reading < 20; reading++) {
                visit(device);
            }
            assertThat(reads).isLessThanOrEqualTo(2);
        }
    }
}
