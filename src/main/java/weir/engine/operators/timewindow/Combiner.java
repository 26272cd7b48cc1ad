package weir.engine.operators.timewindow;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import weir.aggregate.SummaryTable;
import weir.engine.Engine;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowedSeries;
import weir.message.ReadingColumns;
import weir.time.Interval;
import weir.value.ByteWords;
import weir.value.SeriesKey;
import weir.window.WindowSpec;

/**
 * Adds up readings by series and window in flat arrays, and gives the engine a sum for each window instead of every reading.
 * It serves a pipeline that only summarises, in a run that emits at its end: nothing is then late or due, and order does not
 * matter.
 */
public final class Combiner {
    private static final int FIRST_ROWS = 256;

    private static final int MOST_BYTES = 96 << 20;

    // A row of "windows".
    private static final int START = 0;
    private static final int KEY_START = 1;
    private static final int KEY_END = 2;
    private static final int READINGS = 3;
    private static final int NEWEST = 4;
    private static final int UNQUOTED = 5;
    private static final int WIDTH = 6;

    private final Engine<WindowedSeries> engine;
    private final WindowSpec spec;
    private final SummaryTable summaries;
    private final long mostBytes;

    /** A hash table of rows, each raised by one, with linear probing. */
    private int[] index = {};

    private long[] windows = {};
    private byte[] keys = new byte[1];
    private int rows;
    private int keyBytes;
    private Interval window = Interval.at(0);
    private Interval windowBefore = window;

    /** @param heap about how many bytes it may take */
    public Combiner(Engine<WindowedSeries> engine, long heap) {
        this.engine = engine;
        spec = engine.context().pipeline().specOf(SeriesKey.EMPTY);
        summaries = new SummaryTable(engine.context().plan().aggregates());
        mostBytes = Math.min(heap, MOST_BYTES);
        resize(FIRST_ROWS);
    }

    /** @param isOwn tells by its hash whether a key is among the engine's */
    public void add(ReadingColumns readings, IntPredicate isOwn, long now) {
        for (int at = 0; at < readings.size(); at++) {
            if (isOwn.test(readings.hash(at))) {
                if (isFull() || keyBytes > mostBytes / 2) {
                    makeRoom(now);
                }
                add(readings, at, rowOf(readings, at, startOfWindow(readings.time(at))));
            }
        }
    }

    private void add(ReadingColumns readings, int at, int row) {
        windows[row * WIDTH + READINGS]++;
        windows[row * WIDTH + NEWEST] = Math.max(windows[row * WIDTH + NEWEST], readings.time(at));
        windows[row * WIDTH + UNQUOTED] &= readings.unquoted(at);
        for (int number = readings.firstNumber(at); number < readings.firstNumber(at + 1); number++) {
            summaries.add(row, readings.field(number), readings.number(number));
        }
    }

    private int rowOf(ReadingColumns readings, int at, long start) {
        int from = readings.keyStart(at);
        int to = readings.keyStart(at + 1);
        int slot = firstSlot(readings.hash(at), start);
        for (int row; (row = index[slot] - 1) >= 0; slot = nextSlot(slot)) {
            if (windows[row * WIDTH + START] == start
                    && Arrays.equals(readings.keys(), from, to, keys, keyStart(row), keyEnd(row))) {
                return row;
            }
        }
        index[slot] = rows + 1;
        return newRow(start, readings.keys(), from, to);
    }

    /** Around an edge, readings go back and forth between two windows. */
    private long startOfWindow(long time) {
        if (!window.holds(time)) {
            Interval other = windowBefore.holds(time) ? windowBefore : spec.windowOf(time);
            windowBefore = window;
            window = other;
        }
        return window.start();
    }

    private int firstSlot(int hashOfKey, long start) {
        return (int) ByteWords.mix(hashOfKey, Long.rotateLeft(start, Integer.SIZE)) & index.length - 1;
    }

    private int nextSlot(int slot) {
        return slot + 1 & index.length - 1;
    }

    private int newRow(long start, byte[] key, int from, int to) {
        int keyEnd = keyBytes + to - from;
        keys = keyEnd <= keys.length ? keys : Arrays.copyOf(keys, 2 * keyEnd);
        System.arraycopy(key, from, keys, keyBytes, to - from);
        int row = rows * WIDTH;
        windows[row + START] = start;
        windows[row + KEY_START] = keyBytes;
        windows[row + KEY_END] = keyEnd;
        windows[row + READINGS] = 0;
        windows[row + NEWEST] = start;
        windows[row + UNQUOTED] = -1;
        keyBytes = keyEnd;
        return rows++;
    }

    private int keyStart(int row) {
        return (int) windows[row * WIDTH + KEY_START];
    }

    private int keyEnd(int row) {
        return (int) windows[row * WIDTH + KEY_END];
    }

    private boolean isFull() {
        return rows * WIDTH == windows.length;
    }

    private void makeRoom(long now) {
        int more = 2 * index.length;
        if (keyBytes <= mostBytes / 2 && (long) more * (WIDTH * Long.BYTES + summaries.bytesPerRow()) <= mostBytes) {
            resize(more);
        } else {
            flush(now);
        }
    }

    private void resize(int capacity) {
        index = new int[2 * capacity];
        windows = Arrays.copyOf(windows, capacity * WIDTH);
        summaries.resize(capacity);
        for (int row = 0; row < rows; row++) {
            int slot = firstSlot(SeriesKey.hashOf(keys, keyStart(row), keyEnd(row)), windows[row * WIDTH + START]);
            while (index[slot] > 0) {
                slot = nextSlot(slot);
            }
            index[slot] = row + 1;
        }
    }

    /**
     * The input has ended. Finishes its series one by one, ahead of the engine's others, so that their windows are garbage before the
     * collector has to move them.
     */
    public void finish(long now) {
        Map<SeriesKey, IntStream.Builder> rowsByKey = new HashMap<>();
        for (int row = 0; row < rows; row++) {
            rowsByKey.computeIfAbsent(keyOf(row), first -> IntStream.builder()).add(row);
        }
        for (SeriesKey key : rowsByKey.keySet().stream().sorted().toList()) {
            IntStream own = Objects.requireNonNull(rowsByKey.get(key)).build();
            engine.finish(key, series -> own.forEach(row -> move(row, series, now)));
        }
    }

    private SeriesKey keyOf(int row) {
        return new SeriesKey(Arrays.copyOfRange(keys, keyStart(row), keyEnd(row)));
    }

    /** Moves all that it holds into the engine's windows. */
    public void flush(long now) {
        for (int next = 0; next < rows; next++) {
            int row = next;
            engine.update(keyOf(row), series -> move(row, series, now));
        }
        Arrays.fill(index, 0);
        rows = 0;
        keyBytes = 0;
    }

    private Window move(int row, WindowedSeries series, long now) {
        long readings = windows[row * WIDTH + READINGS];
        Interval interval = spec.windowOf(windows[row * WIDTH + START]);
        Window kept = series.fetch(interval);
        Window target = kept == null ? series.open(interval) : kept;
        target.addReadings(readings, windows[row * WIDTH + NEWEST], now);
        target.aggregate().addRecords(readings, (int) windows[row * WIDTH + UNQUOTED]);
        summaries.move(row, readings, target.aggregate().figures());
        return target;
    }
}
