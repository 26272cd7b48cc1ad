package weir.query.archive;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.value.Fields;
import weir.value.Value;

/**
 * Some consecutive rows of one series, column by column, so that a reader decodes only the columns that it needs. Stored,
 * it is the format version, the rows' places, each column's name and {@link Cells}, and a checksum.
 */
public final class Block {
    private record StoredColumn(String name, @Nullable Value[] cells) {}

    private final RowKind kind;
    private final long[] starts;

    /** The lengths or, of rows that have only a time, their ranks. */
    private final long[] sizes;

    private final boolean[] whole;
    private final List<StoredColumn> columns = new ArrayList<>();

    Block(byte[] stored, Predicate<String> needed) {
        Decoder in = Decoder.versioned(stored);
        // A very large value is read in parts, and a commit may come between two of them.
        int length = stored.length - Long.BYTES;
        if (length < 0 || ByteBuffer.wrap(stored).getLong(length) != checksum(stored, length)) {
            throw new UnreadableState("a block of the archive does not match its checksum");
        }
        kind = RowKind.values()[in.below(RowKind.values().length)];
        int rows = in.size();
        starts = new long[rows];
        sizes = new long[rows];
        whole = new boolean[rows];
        long start = 0;
        long step = 0;
        long size = 0;
        for (int at = 0; at < rows; at++) {
            step += in.signed();
            start += step;
            size += in.signed();
            starts[at] = start;
            sizes[at] = size;
            whole[at] = in.flag();
        }
        for (int left = in.size(); left > 0; left--) {
            String name = in.text();
            byte[] cells = in.bytes();
            if (needed.test(name)) {
                columns.add(new StoredColumn(name, Cells.read(cells, rows)));
            }
        }
    }

    /** @param rows in order, and at least one */
    static byte[] write(List<ArchivedRow> rows) {
        RowKind kind = rows.get(0).kind();
        Encoder out = kind == RowKind.EPISODE ? Encoder.extended(256) : Encoder.versioned();
        out.count(kind.ordinal()).count(rows.size());
        Map<String, StoredColumn> columns = new LinkedHashMap<>();
        long lastStart = 0;
        long lastSize = 0;
        long lastStep = 0;
        for (int at = 0; at < rows.size(); at++) {
            ArchivedRow row = rows.get(at);
            long start = row.place().start();
            long step = start - lastStart;
            long size = kind == RowKind.RECORD ? row.place().rank() : row.end() - start;
            out.signed(step - lastStep).signed(size - lastSize).flag(row.whole());
            lastStart = start;
            lastSize = size;
            lastStep = step;
            for (int cell = 0; cell < row.cells().size(); cell++) {
                StoredColumn column = columns.computeIfAbsent(
                        row.cells().name(cell), name -> new StoredColumn(name, new Value[rows.size()]));
                column.cells[at] = row.cells().value(cell);
            }
        }
        out.count(columns.size());
        columns.forEach((name, column) -> out.text(name).bytes(Cells.write(column.cells)));
        return out.fixed(checksum(out.toBytes(), out.size())).toBytes();
    }

    static List<ArchivedRow> read(byte[] stored) {
        Block block = new Block(stored, name -> true);
        List<ArchivedRow> rows = new ArrayList<>();
        for (int at = 0; at < block.size(); at++) {
            rows.add(new ArchivedRow(
                    block.kind, block.place(at), block.end(at), block.whole[at], block.fields(at, false)));
        }
        return rows;
    }

    private static long checksum(byte[] bytes, int length) {
        CRC32C sum = new CRC32C();
        sum.update(bytes, 0, length);
        return sum.getValue();
    }

    public int size() {
        return starts.length;
    }

    public RowPosition place(int at) {
        return new RowPosition(starts[at], kind == RowKind.EPISODE ? 0 : sizes[at]);
    }

    public long start(int at) {
        return starts[at];
    }

    /** For a row that has only a time, its start. For an open episode, {@link Times#NEVER}. */
    public long end(int at) {
        return kind == RowKind.RECORD ? starts[at] : starts[at] + sizes[at];
    }

    /** False if the row is estimated, or its {@code covered} falls short of its span. */
    public boolean isWhole(int at) {
        return whole[at];
    }

    /** With the columns that were asked for. */
    public Fields row(int at) {
        return fields(at, true);
    }

    private Fields fields(int at, boolean shown) {
        Fields.Builder row = new Fields.Builder();
        for (int index = 0; index < columns.size(); index++) {
            StoredColumn column = columns.get(index);
            Value cell = column.cells[at];
            if (cell != null) {
                row.put(column.name, shown ? Cells.shown(cell, starts[at], end(at)) : cell);
            }
        }
        return row.build();
    }
}
