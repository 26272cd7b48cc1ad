package weir.pipeline;

import java.util.Map;
import java.util.TreeMap;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;
import weir.value.Times;

/**
 * Counts the windows with unsent changes, by {@link Window#unsentFrom}. The counts are stored, since finding them again
 * would read every series.
 */
final class OpenWindows {
    private final Store store;
    private final TreeMap<Long, Long> byUnsentFrom = new TreeMap<>();
    private long count;
    private boolean changed;

    OpenWindows(Store store) {
        this.store = store;
        byte[] stored = store.get(Keys.OPEN_WINDOWS);
        if (stored != null) {
            Decoder in = Decoder.versioned(stored);
            count = in.count();
            for (long second = 0; in.hasMore(); ) {
                second += in.signed();
                byUnsentFrom.put(second, in.count());
            }
        }
    }

    void opened(Window window) {
        add(window, 1);
    }

    void closed(Window window) {
        add(window, -1);
    }

    private void add(Window window, long more) {
        count += more;
        changed = true;
        if (window.unsentFrom != Times.NEVER) {
            byUnsentFrom.merge(
                    Math.floorDiv(window.unsentFrom, Times.SECOND),
                    more,
                    (had, added) -> had + added == 0 ? null : had + added);
        }
    }

    long count() {
        return count;
    }

    /** The least of all, cut to the second. */
    long unsentFrom() {
        return byUnsentFrom.isEmpty() ? Times.NEVER : Math.max(-Times.NEVER, byUnsentFrom.firstKey() * Times.SECOND);
    }

    void flush() {
        if (changed && count == 0) {
            store.delete(Keys.OPEN_WINDOWS);
        } else if (changed) {
            Encoder out = Encoder.extended(64).count(count);
            long last = 0;
            for (Map.Entry<Long, Long> second : byUnsentFrom.entrySet()) {
                out.signed(second.getKey() - last).count(second.getValue());
                last = second.getKey();
            }
            store.put(Keys.OPEN_WINDOWS, out.toBytes());
        }
        changed = false;
    }
}
