package weir.pipeline;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;

/** Counts the windows with unsent changes. The count is stored, since finding them again would read every series. */
final class OpenWindows {
    private final Store store;
    private long count;
    private long saved;

    OpenWindows(Store store) {
        this.store = store;
        byte[] stored = store.get(Keys.OPEN_WINDOWS);
        count = stored == null ? 0 : Decoder.versioned(stored).count();
        saved = count;
    }

    void opened() {
        count++;
    }

    void closed() {
        count--;
    }

    long count() {
        return count;
    }

    void flush() {
        if (count != saved && count == 0) {
            store.delete(Keys.OPEN_WINDOWS);
        } else if (count != saved) {
            store.put(Keys.OPEN_WINDOWS, Encoder.versioned().count(count).toBytes());
        }
        saved = count;
    }
}
