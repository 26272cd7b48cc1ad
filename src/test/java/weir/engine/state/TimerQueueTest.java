package weir.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.store.HeapBudget;
import weir.testing.MemoryStore;
import weir.value.SeriesKey;
import weir.value.Value;

class TimerQueueTest {
    private static final int FLEET = 30_011;
    private static final List<SeriesKey> KEYS = IntStream.range(0, FLEET)
            .mapToObj(n -> SeriesKey.of(new Value.Text("dev-" + n * 7919 % FLEET)))
            .toList();

    private final MemoryStore store = new MemoryStore();
    private final Clocks clocks = new Clocks(store);

    private TimerQueue queue(long heapBytes) {
        return new TimerQueue(store, 'T', Timer.TimerKind.EMIT, 1, clocks, new HeapBudget(() -> heapBytes));
    }

    private static List<SeriesKey> takeAll(TimerQueue queue, long now) {
        List<SeriesKey> taken = new ArrayList<>();
        for (List<Timer> due; !(due = queue.takeDue(now)).isEmpty(); ) {
            due.forEach(timer -> taken.add(timer.series()));
        }
        return taken;
    }

    @Test
    void aFleetsTimersFireInOrderOfTheirKeysAndOnceEachAcrossARestart() {
        TimerQueue queue = queue(64 << 20);
        KEYS.forEach(key -> queue.add(10, key, null));
        SeriesKey later = SeriesKey.of(new Value.Text("a"));
        queue.add(11, later, null);

        List<SeriesKey> taken = new ArrayList<>();
        queue.takeDue(10).forEach(timer -> taken.add(timer.series()));
        TimerQueue restarted = queue(64 << 20);
        taken.addAll(takeAll(restarted, 10));

        assertThat(taken).isEqualTo(KEYS.stream().sorted().toList());
        assertThat(takeAll(restarted, 11)).containsExactly(later);
        assertThat(store.keys()).isEmpty();
    }

    @Test
    void aSmallHeapSortsThemInPartsAndRewritesEachOnce() {
        TimerQueue queue = queue(1 << 20);
        KEYS.forEach(key -> queue.add(10, key, null));
        queue.flush();
        long stored = store.bytes();

        List<SeriesKey> taken = takeAll(queue, 10);

        List<SeriesKey> sorted = KEYS.stream().sorted().toList();
        assertThat(taken).isNotEqualTo(sorted);
        assertThat(taken.stream().sorted().toList()).isEqualTo(sorted);
        assertThat(store.traffic()).isLessThan(5 * stored);
    }
}
