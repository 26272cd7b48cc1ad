package weir.engine.state;

import java.util.Map;
import java.util.TreeMap;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.store.Store;
import weir.time.Times;

/**
 * Counts the windows with changes that are not emitted yet, by the second from which each makes answers stale. The counts are
 * stored, since finding them again would read every series.
 */
public final class DirtyWindows {
    private final Store store;
    private final TreeMap<Long, Long> bySecond = new TreeMap<>();
    private long count;
    private boolean changed;

    public DirtyWindows(Store store) {
        this.store = store;
        Decoder in = store.open(StateKeys.DIRTY_WINDOWS);
        if (in != null) {
            count = in.count();
            for (long second = 0; in.hasMore(); ) {
                second += in.signed();
                bySecond.put(second, in.count());
            }
        }
    }

    /** @param windows 1 for one that has become dirty, -1 for one that no longer is */
    public void add(long staleFrom, long windows) {
        count += windows;
        changed = true;
        if (staleFrom != Times.NEVER) {
            long second = Math.floorDiv(staleFrom, Times.SECOND);
            bySecond.merge(second, windows, (had, added) -> had + added == 0 ? null : had + added);
        }
    }

    public long count() {
        return count;
    }

    /** The earliest of all, cut to the second. */
    public long staleFrom() {
        return bySecond.isEmpty() ? Times.NEVER : Math.max(-Times.NEVER, bySecond.firstKey() * Times.SECOND);
    }

    public void flush() {
        if (changed && count == 0) {
            store.delete(StateKeys.DIRTY_WINDOWS);
        } else if (changed) {
            Encoder out = Encoder.extended(64).count(count);
            long last = 0;
            for (Map.Entry<Long, Long> second : bySecond.entrySet()) {
                out.signed(second.getKey() - last).count(second.getValue());
                last = second.getKey();
            }
            store.put(StateKeys.DIRTY_WINDOWS, out.toBytes());
        }
        changed = false;
    }
}
