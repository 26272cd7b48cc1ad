package weir.query.archive;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.row.Row;
import weir.row.TimeStyle;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;

/**
 * Keeps the latest revision of each of one partition's rows in a store. It is not thread-safe and reads no clock. Changes
 * wait on the heap until {@link #flush}, or until there are many, so that a burst rewrites each block once.
 */
public final class Archive {
    private static final int BLOCK_ROWS = 96;
    private static final long BLOCK_WEIGHT = 96 << 10;

    /** These bound the heap, and the work that a commit has to wait for. */
    private static final long WAITING_WEIGHT = 8 << 20;

    private static final int WAITING_SERIES = 5000;

    private final Store store;
    private final TimeStyle style;
    private final SeenColumns columns;
    private final Retention retention;

    /** A null withdraws the row at that place. */
    private final Map<SeriesKey, NavigableMap<RowPosition, @Nullable ArchivedRow>> waiting = new HashMap<>();

    private long waitingWeight;
    private boolean newColumns;
    private @Nullable Contents saved;
    private List<Interval> missed;
    private long serial;

    /** @param style how the rows show their times */
    public Archive(Store store, TimeStyle style) {
        this.store = store;
        this.style = style;
        columns = new SeenColumns(store.get(ArchiveKeys.COLUMNS));
        byte[] stored = store.get(ArchiveKeys.CONTENTS);
        Contents contents = Contents.read(stored);
        saved = stored == null ? null : contents;
        missed = contents.missed();
        serial = contents.serial();
        retention = new Retention(store, contents.cutBefore());
    }

    /** Whether it has never been flushed. */
    public boolean isNew() {
        return saved == null;
    }

    /** Notes that rows which start in the range may have been sent without it. */
    public void missed(Interval range) {
        missed = Stream.concat(missed.stream(), Stream.of(range)).sorted().toList();
    }

    /** Notes that every row which starts in the range has now been put. */
    public void refilled(Interval range) {
        missed = missed.stream()
                .flatMap(stretch -> Stream.of(
                        new Interval(stretch.start(), Math.min(stretch.end(), range.start())),
                        new Interval(Math.max(stretch.start(), range.end()), stretch.end())))
                .filter(rest -> rest.length() > 0)
                .toList();
    }

    /** @param shaped what {@code output} made of the row; null withdraws it */
    public void put(Row row, @Nullable Fields shaped) {
        RowKind kind = row.episode() ? RowKind.EPISODE : row.hasWindow() ? RowKind.SPAN : RowKind.RECORD;
        long rank = switch (kind) {
            case RECORD -> serial++;
            case SPAN -> row.time().length();
            case EPISODE -> 0;
        };
        RowPosition place = new RowPosition(row.time().start(), rank);
        ArchivedRow kept = null;
        if (shaped != null) {
            newColumns |= columns.add(shaped);
            kept = new ArchivedRow(
                    kind, place, row.time().end(), isWhole(row), Cells.withStandIns(shaped, row.time(), style));
        }
        waiting.computeIfAbsent(row.series(), first -> new TreeMap<>()).put(place, kept);
        waitingWeight += 100 + (shaped == null ? 0 : shaped.weight());
        if (waitingWeight > WAITING_WEIGHT || waiting.size() > WAITING_SERIES) {
            flush();
        }
    }

    private static boolean isWhole(Row row) {
        Interval span = row.cycle() != null ? row.cycle() : row.time();
        boolean covered = !(row.figures().get(Row.COVERED) instanceof Num seconds)
                || seconds.compareTo(Times.seconds(span.length())) >= 0;
        return covered && !row.estimated();
    }

    /** Removes some of the rows that ended longer ago than they are kept. Call it often: each call does little. */
    public void expire(long now, long keptFor) {
        retention.advance(now, keptFor);
    }

    /** {@link #expire} has nothing to do before this time. */
    public long nextExpiry() {
        return retention.restsUntil();
    }

    public void flush() {
        waiting.forEach(this::write);
        waiting.clear();
        waitingWeight = 0;
        if (newColumns) {
            newColumns = false;
            store.put(ArchiveKeys.COLUMNS, columns.toBytes());
        }
        Contents contents = new Contents(retention.cutBefore(), missed, serial);
        if (!contents.equals(saved)) {
            saved = contents;
            store.put(ArchiveKeys.CONTENTS, contents.toBytes());
        }
    }

    private void write(SeriesKey series, NavigableMap<RowPosition, @Nullable ArchivedRow> changes) {
        byte[] extentKey = ArchiveKeys.extent(series.bytes());
        Extent before = Extent.read(store.get(extentKey));
        Extent extent = before;
        for (ArchivedRow row : changes.values()) {
            extent = row == null ? extent : extent.with(row);
        }
        if (!extent.equals(before)) {
            store.put(extentKey, extent.toBytes());
        }
        // Working backwards, a block's changes are simply all that remain from its bound on.
        while (!changes.isEmpty()) {
            Store.KeyValue block = store.last(
                    ArchiveKeys.firstBlock(series), Store.justAfter(ArchiveKeys.block(series, changes.lastKey())));
            RowPosition bound = block == null ? RowPosition.FIRST : RowPosition.atEndOf(block.key());
            List<ArchivedRow> rows = block == null ? new ArrayList<>() : Block.read(block.value());
            NavigableMap<RowPosition, @Nullable ArchivedRow> own = changes.tailMap(bound, true);
            boolean appends =
                    rows.isEmpty() || rows.get(rows.size() - 1).place().compareTo(own.firstKey()) < 0;
            writeBlocks(series, bound, merged(rows, own), appends);
            own.clear();
        }
    }

    private static List<ArchivedRow> merged(
            List<ArchivedRow> rows, NavigableMap<RowPosition, @Nullable ArchivedRow> changes) {
        List<ArchivedRow> merged = new ArrayList<>(rows);
        RowPosition firstChange = changes.firstKey();
        merged.removeIf(row -> row.place().compareTo(firstChange) >= 0 && changes.containsKey(row.place()));
        for (ArchivedRow row : changes.values()) {
            if (row != null) {
                merged.add(row);
            }
        }
        merged.sort(Comparator.comparing(ArchivedRow::place));
        return merged;
    }

    /** Appended rows fill their blocks. An insert halves a block, or each later insert would split off one row. */
    private void writeBlocks(SeriesKey series, RowPosition bound, List<ArchivedRow> rows, boolean appends) {
        if (rows.isEmpty()) {
            store.delete(ArchiveKeys.block(series, bound));
            return;
        }
        int share = appends || fitting(rows, 0, 1) == rows.size() ? 1 : 2;
        for (int from = 0, to; from < rows.size(); from = to) {
            to = fitting(rows, from, share);
            store.put(
                    ArchiveKeys.block(series, from == 0 ? bound : rows.get(from).place()),
                    Block.write(rows.subList(from, to)));
        }
    }

    /** The end of the rows that fit into that share of a block: at least one. */
    private static int fitting(List<ArchivedRow> rows, int from, int share) {
        int to = from + 1;
        long weight = rows.get(from).cells().weight();
        while (to < rows.size() && to - from < BLOCK_ROWS / share) {
            weight += rows.get(to).cells().weight();
            if (weight > BLOCK_WEIGHT / share) {
                break;
            }
            to++;
        }
        return to;
    }
}
