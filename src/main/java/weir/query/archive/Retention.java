package weir.query.archive;

import java.util.List;
import weir.store.Store;
import weir.time.Times;
import weir.value.SeriesKey;

/** Walks the list of series again and again, a little at a time, and removes their old rows. */
final class Retention {
    /** Series looked at in one call, and blocks removed or shortened. */
    private static final int MOST_SERIES = 500;

    private static final int MOST_BLOCKS = 100;

    /** A series is left alone until it is this share of the retention overdue, so that no block is rewritten often. */
    private static final int SLACK = 32;

    private final Store store;
    private byte[] next = {};
    private long restsUntil = -Times.NEVER;
    private long cutBefore;

    Retention(Store store, long cutBefore) {
        this.store = store;
        this.cutBefore = cutBefore;
    }

    /** No removed row started at or after this, and no removed episode ended after it. */
    long cutBefore() {
        return cutBefore;
    }

    long restsUntil() {
        return restsUntil;
    }

    void advance(long now, long keptFor) {
        if (now < restsUntil) {
            return;
        }
        long limit = now - keptFor;
        List<Store.KeyValue> page =
                store.first(ArchiveKeys.extent(next), ArchiveKeys.extent(ArchiveKeys.AFTER_SERIES), MOST_SERIES);
        int blocksLeft = MOST_BLOCKS;
        for (Store.KeyValue entry : page) {
            next = ArchiveKeys.seriesOf(entry.key());
            Extent extent = Extent.read(entry.value());
            if (extent.oldest() <= limit - keptFor / SLACK) {
                blocksLeft = trim(new SeriesKey(next), extent, now, limit, blocksLeft);
                if (blocksLeft == 0) {
                    return;
                }
            }
        }
        if (page.size() < MOST_SERIES) {
            next = new byte[0];
            restsUntil = now + Math.max(Times.SECOND, Math.min(keptFor / SLACK, Times.MINUTE * 10));
        }
    }

    /** Returns how many more blocks may be touched; 0 if the series may not be done. */
    private int trim(SeriesKey series, Extent extent, long now, long limit, int most) {
        byte[] extentKey = ArchiveKeys.extent(series.bytes());
        byte[] from = ArchiveKeys.firstBlock(series);
        for (int left = most - 1; left >= 0; left--) {
            List<Store.KeyValue> first = store.first(from, ArchiveKeys.blocksFrom(series, Times.NEVER), 1);
            if (first.isEmpty()) {
                store.delete(extentKey);
                return left;
            }
            from = first.get(0).key();
            List<ArchivedRow> rows = Block.read(first.get(0).value());
            int old = 0;
            while (old < rows.size() && rows.get(old).agesFrom() <= limit) {
                cutBefore = Math.max(cutBefore, rows.get(old++).neededBefore());
            }
            if (old < rows.size()) {
                store.put(from, Block.write(rows.subList(old, rows.size())));
                store.put(
                        extentKey,
                        new Extent(extent.longest(), Math.min(now, rows.get(old).agesFrom())).toBytes());
                return left;
            }
            store.delete(from);
        }
        return 0;
    }
}
