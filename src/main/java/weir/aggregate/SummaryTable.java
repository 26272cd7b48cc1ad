package weir.aggregate;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;
import weir.value.Num;
import weir.value.Path;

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

    /** For each of {@link Aggregates#summarised}, its place among the summaries. */
    private final int[] places;

    /** That of {@code count()}; negative if there is none. */
    private final int placeOfRecords;

    private final int width;
    private double[] cells = {};

    public SummaryTable(Aggregates aggregates) {
        Path[] all = aggregates.layout().summarised;
        placeOfRecords = Arrays.asList(all).indexOf(Path.ROOT);
        places = IntStream.range(0, all.length)
                .filter(place -> place != placeOfRecords)
                .toArray();
        width = 2 * places.length * CELL;
    }

    public int bytesPerRow() {
        return width * Double.BYTES;
    }

    public void resize(int rows) {
        cells = Arrays.copyOf(cells, rows * width);
    }

    private int cellOf(int row, int field, boolean whole) {
        return row * width + (whole ? places.length + field : field) * CELL;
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
        if (placeOfRecords >= 0) {
            into.summary(placeOfRecords).countRecords(records);
        }
        for (int field = 0; field < places.length; field++) {
            move(row, field, false, into);
            move(row, field, true, into);
        }
        Arrays.fill(cells, row * width, (row + 1) * width, 0);
    }

    private void move(int row, int field, boolean whole, Accumulators into) {
        int cell = cellOf(row, field, whole);
        if (cells[cell + COUNT] > 0) {
            into.summary(places[field])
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
