package weir.query.archive;

import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.row.TimeStyle;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** One column of a block, as runs of equal cells. A cell that repeats its row's start or end is only marked so. */
final class Cells {
    private static final int ABSENT = 0;
    private static final int VALUE = 1;
    private static final int FIRST_STAND_IN = 2;

    /** This kind and the next: the start and the end as ISO text with an offset, whose seconds follow. */
    private static final int FIRST_WITH_OFFSET = 6;

    private static final int KINDS = 8;

    /** Stand-ins for the start and the end as ISO text, then for both in epoch milliseconds. Compared by identity. */
    private static final Value[] STAND_INS = {
        new Value.Text("\0start"), new Value.Text("\0end"), new Value.Text("\0start ms"), new Value.Text("\0end ms")
    };

    private Cells() {}

    static Fields withStandIns(Fields row, Interval time, TimeStyle style) {
        Value start = style.show(time.start());
        Value end = time.length() == 0 || time.end() == Times.NEVER ? start : style.show(time.end());

        Fields.Builder cells = new Fields.Builder();
        for (int at = 0; at < row.size(); at++) {
            Value value = row.value(at);
            cells.put(
                    row.name(at),
                    start.equals(value)
                            ? standIn(0, time.start(), style)
                            : end.equals(value) ? standIn(1, time.end(), style) : value);
        }
        return cells.build();
    }

    /** @param edge 0 for the start, 1 for the end */
    private static Value standIn(int edge, long time, TimeStyle style) {
        int offset = style.offsetAt(time).getTotalSeconds();
        return offset != 0 ? withOffset(edge, offset) : STAND_INS[style.equals(TimeStyle.EPOCH_MS) ? edge + 2 : edge];
    }

    private static Value withOffset(int edge, long seconds) {
        return new Value.Items(List.of(STAND_INS[edge], Num.of(seconds)));
    }

    private static int offsetOf(Value standIn) {
        return (int) ((Num) ((Value.Items) standIn).items().get(1)).toDouble();
    }

    /** What the cell is in a row of that start and end. */
    static Value shown(Value cell, long start, long end) {
        int kind = kind(cell);
        if (kind >= FIRST_WITH_OFFSET) {
            return new Value.Text(
                    Times.iso(kind == FIRST_WITH_OFFSET ? start : end, ZoneOffset.ofTotalSeconds(offsetOf(cell))));
        }
        int standIn = kind - FIRST_STAND_IN;
        return standIn < 0
                ? cell
                : (standIn < 2 ? TimeStyle.ISO : TimeStyle.EPOCH_MS).show(standIn % 2 == 0 ? start : end);
    }

    private static int kind(@Nullable Value cell) {
        for (int at = 0; at < STAND_INS.length; at++) {
            if (cell == STAND_INS[at]) {
                return FIRST_STAND_IN + at;
            }
        }
        if (cell instanceof Value.Items pair && pair.items().size() == 2) {
            int first = pair.items().get(0) instanceof Value.Text text ? kind(text) : VALUE;
            return first == FIRST_STAND_IN || first == FIRST_STAND_IN + 1
                    ? first - FIRST_STAND_IN + FIRST_WITH_OFFSET
                    : VALUE;
        }
        return cell == null ? ABSENT : VALUE;
    }

    /** @param cells null where a row lacks the column */
    static byte[] write(@Nullable Value[] cells) {
        Encoder out = new Encoder();
        for (int start = 0, end = 1; start < cells.length; start = end++) {
            Value cell = cells[start];
            int kind = kind(cell);
            while (end < cells.length && Objects.equals(cell, cells[end]) && kind(cells[end]) == kind) {
                end++;
            }
            out.count((long) (end - start - 1) * KINDS + kind);
            if (cell != null && kind == VALUE) {
                out.value(cell);
            } else if (cell != null && kind >= FIRST_WITH_OFFSET) {
                out.signed(offsetOf(cell));
            }
        }
        return out.toBytes();
    }

    static @Nullable Value[] read(byte[] stored, int rows) {
        @Nullable Value[] cells = new Value[rows];
        Decoder in = new Decoder(stored);
        for (int at = 0; at < rows; ) {
            int run = in.below((rows - at) * KINDS);
            int kind = run % KINDS;
            Value cell = switch (kind) {
                case ABSENT -> null;
                case VALUE -> in.value();
                case FIRST_WITH_OFFSET, FIRST_WITH_OFFSET + 1 -> withOffset(kind - FIRST_WITH_OFFSET, in.signed());
                default -> STAND_INS[kind - FIRST_STAND_IN];
            };
            int end = at + 1 + run / KINDS;
            Arrays.fill(cells, at, end, cell);
            at = end;
        }
        return cells;
    }
}
