package weir.query.archive;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/** Reads what an {@link Archive} wrote. The store may change between two reads: no row is then skipped or seen twice. */
public record ArchiveReader(Store store) {
    private static final int BLOCKS_AT_ONCE = 16;

    public interface RowVisitor {
        /** Returns whether to go on. */
        boolean visit(Block block, int at);
    }

    /** Call this after reading rows, since retention may remove some meanwhile. */
    public Contents contents() {
        return Contents.read(store.get(ArchiveKeys.CONTENTS));
    }

    public SeenColumns columns() {
        return new SeenColumns(store.get(ArchiveKeys.COLUMNS));
    }

    /** The first series between those bytes, each with what {@link #reaching} reads. */
    public List<Store.KeyValue> series(byte[] from, byte[] to, int limit) {
        return store.first(ArchiveKeys.extent(from), ArchiveKeys.extent(to), limit).stream()
                .map(entry -> new Store.KeyValue(ArchiveKeys.seriesOf(entry.key()), entry.value()))
                .toList();
    }

    /** Widens the range to the earliest start from which one of the series' rows could reach into it. */
    public static Interval reaching(Interval range, byte[] listed) {
        return new Interval(
                Math.max(-Times.NEVER, range.start() - Extent.read(listed).longest()), range.end());
    }

    /**
     * Visits in order the last row that starts before the range, and those that start in it.
     *
     * @param needed which columns to decode
     */
    public void scan(SeriesKey series, Interval range, Predicate<String> needed, RowVisitor visitor) {
        byte[] from = ArchiveKeys.blocksFrom(series, range.start());
        RowPosition seen = RowPosition.FIRST;
        Store.KeyValue entry = store.last(ArchiveKeys.firstBlock(series), from);
        while (entry != null) {
            Block block = new Block(entry.value(), needed);
            from = entry.key();
            if (block.start(0) < range.start()) {
                seen = visit(block, seen, range, visitor);
                from = Store.justAfter(from);
                break;
            }
            entry = store.last(ArchiveKeys.firstBlock(series), from);
        }
        byte[] to = ArchiveKeys.blocksFrom(series, range.end());
        for (boolean more = true; more && seen != null; ) {
            List<Store.KeyValue> page = store.first(from, to, BLOCKS_AT_ONCE);
            for (int at = 0; at < page.size() && seen != null; at++) {
                seen = visit(new Block(page.get(at).value(), needed), seen, range, visitor);
                from = Store.justAfter(page.get(at).key());
            }
            more = page.size() == BLOCKS_AT_ONCE;
        }
    }

    /** Visits the same rows as {@link #scan}, the last one first. One that is put anew meanwhile may be seen twice. */
    public void scanBackwards(SeriesKey series, Interval range, RowVisitor visitor) {
        byte[] first = ArchiveKeys.firstBlock(series);
        for (Store.KeyValue entry = store.last(first, ArchiveKeys.blocksFrom(series, range.end()));
                entry != null;
                entry = store.last(first, entry.key())) {
            Block block = new Block(entry.value(), name -> true);
            for (int at = block.size() - 1; at >= 0; at--) {
                if (block.start(at) < range.end() && (!visitor.visit(block, at) || block.start(at) < range.start())) {
                    return;
                }
            }
        }
    }

    /** Returns the last place seen, or null at the end. Rows up to {@code seen} were in a block that has since split. */
    private static @Nullable RowPosition visit(Block block, RowPosition seen, Interval range, RowVisitor visitor) {
        int at = 0;
        while (at < block.size() && block.place(at).compareTo(seen) <= 0) {
            at++;
        }
        if (at == block.size()) {
            return seen;
        }
        while (at + 1 < block.size() && block.start(at + 1) < range.start()) {
            at++;
        }
        for (; at < block.size(); at++) {
            if (block.start(at) >= range.end() || !visitor.visit(block, at)) {
                return null;
            }
        }
        return block.place(at - 1);
    }
}
