package weir.engine.state;

import java.util.Arrays;
import java.util.List;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.store.Store;
import weir.value.SeriesKey;

/**
 * Counts the episodes whose last emitted row is open, and lists their series. Both are stored, since finding them again would
 * read every series.
 */
public final class OpenEpisodes {
    private final Store store;
    private long count;
    private long saved;

    public OpenEpisodes(Store store) {
        this.store = store;
        count = countAt(StateKeys.OPEN_EPISODES);
        saved = count;
    }

    /**
     * A series can have two for a while: a new one is emitted at once, and the end of the last may wait for a backlog.
     *
     * @param episodes 1 for one that has been emitted as open, -1 for one that has since been closed or withdrawn
     */
    public void add(SeriesKey series, int episodes) {
        byte[] key = StateKeys.openEpisodesOf(series.bytes());
        save(key, countAt(key) + episodes);
        count += episodes;
    }

    public long count() {
        return count;
    }

    /** The first series between those bytes that have one. */
    public List<SeriesKey> series(byte[] from, byte[] to, int limit) {
        int prefix = StateKeys.openEpisodesOf(new byte[0]).length;
        return store.first(StateKeys.openEpisodesOf(from), StateKeys.openEpisodesOf(to), limit).stream()
                .map(entry -> new SeriesKey(Arrays.copyOfRange(entry.key(), prefix, entry.key().length)))
                .toList();
    }

    public void flush() {
        if (count != saved) {
            saved = count;
            save(StateKeys.OPEN_EPISODES, count);
        }
    }

    private long countAt(byte[] key) {
        Decoder in = store.open(key);
        return in == null ? 0 : in.count();
    }

    private void save(byte[] key, long episodes) {
        if (episodes > 0) {
            store.put(key, Encoder.extended(8).count(episodes).toBytes());
        } else {
            store.delete(key);
        }
    }
}
