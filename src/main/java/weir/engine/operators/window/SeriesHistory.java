package weir.engine.operators.window;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.store.Store;
import weir.value.SeriesKey;
import weir.window.Ranges;

/** What backfills must know about a series' past. It outlasts the windows, and the series too. */
public final class SeriesHistory {
    private final ExpiredRows rows;
    private Ranges reopened = new Ranges();
    private Ranges imported = new Ranges();

    SeriesHistory(Store store, SeriesKey series) {
        rows = new ExpiredRows(store, series);
    }

    public ExpiredRows rows() {
        return rows;
    }

    /** Had expired until a backfill made it whole. A window there may have had a row, which is now withdrawn. */
    public Ranges reopened() {
        return reopened;
    }

    /** Was last backfilled from files, so the topic may lack its readings. */
    public Ranges imported() {
        return imported;
    }

    void write(Encoder out) {
        rows.write(out);
        reopened.write(out);
        imported.write(out);
    }

    void read(Decoder in) {
        rows.read(in);
        reopened = Ranges.read(in);
        imported = Ranges.read(in);
    }
}
