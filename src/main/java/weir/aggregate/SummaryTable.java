package weir.aggregate;

import java.math.BigDecimal;
import java.util.Arrays;
import weir.value.Num;

/**
 * The {@link Summary summaries} of many windows in one array, a row for each window. It takes only what a {@link weir.message.ColumnReader}
 * reads. Integers have a cell of their own, since their results stay integers.
 */
public final class SummaryTable {
    // A cell. Its sum is HIGH + LOW, as in Total.
    private static final int COUNT = 0;
    private static final int HIGH = 1;
    private static final int LOW = 2;
    private static final int LEAST = 3;
    private static final int MOST = 4;
    private static final int CELL = 5;

    private final int fields;
    private final int width;
    private double[] cells = {};

    public SummaryTable(Aggregates aggregates) {
        fields = aggregates.summarised().size();
        width = 2 * fields * CELL;
    }

    public int bytesPerRow() {
        return width * Double.BYTES;
    }

    public void resize(int rows) {
        cells = Arrays.copyOf(cells, rows * width);
    }

    private int cellOf(int row, int field, boolean whole) {
        return row * width + (whole ? fields + field : field) * CELL;
    }

    /** @param field its place among {@link Aggregates#summarised} */
    public void add(int row, int field, Num number) {
        double[] all = cells;
        int cell = cellOf(row, field, number instanceof Num.Whole);
        double value = number.toDouble();
        double sum = all[cell + HIGH] + value;
        boolean first = all[cell + COUNT]++ == 0;
        all[cell + LOW] += Total.errorOf(all[cell + HIGH], value, sum);
        all[cell + HIGH] = sum;
        all[cell + LEAST] = first ? value : Math.min(value, all[cell + LEAST]);
        all[cell + MOST] = first ? value : Math.max(value, all[cell + MOST]);
    }

    /** Moves a row into a window's accumulators, and leaves it empty. */
    public void move(int row, long records, Accumulators into) {
        into.countRecords(records);
        for (int field = 0; field < fields; field++) {
            move(row, field, false, into);
            move(row, field, true, into);
        }
        Arrays.fill(cells, row * width, (row + 1) * width, 0);
    }

    private void move(int row, int field, boolean whole, Accumulators into) {
        int cell = cellOf(row, field, whole);
        if (cells[cell + COUNT] > 0) {
            into.summaryOfField(field)
                    .takeAll(
                            (long) cells[cell + COUNT],
                            numberIn(cell + HIGH, whole),
                            numberIn(cell + LOW, whole),
                            numberIn(cell + LEAST, whole),
                            numberIn(cell + MOST, whole));
        }
    }

    private Num numberIn(int place, boolean whole) {
        double value = cells[place];
        if (!whole) {
            return Num.of(value);
        }
        return Math.abs(value) < 0x1p63 ? Num.of((long) value) : Num.of(new BigDecimal(value).toBigInteger());
    }
}
