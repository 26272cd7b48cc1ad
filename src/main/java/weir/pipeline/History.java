package weir.pipeline;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;
import weir.value.SeriesKey;
import weir.window.Ranges;

/** What backfills must know about a series' past. It outlasts the windows, and the series too. */
final class History {
    final ForgottenRows rows;

    /** Was forgotten until a backfill made it whole. A window there may have had a row, which is now withdrawn. */
    Ranges reopened = new Ranges();

    /** Was last backfilled from files, so the topic may lack its readings. */
    Ranges imported = new Ranges();

    History(Store store, SeriesKey series) {
        rows = new ForgottenRows(store, series);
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
