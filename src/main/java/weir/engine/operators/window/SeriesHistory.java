package weir.engine.operators.window;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.window.Ranges;

/**
 * What backfills must know about a series' past. It outlasts the windows, and the series too.
 *
 * @param reopened had expired until a backfill made it whole. A window there may have had a row, which is now withdrawn
 * @param imported was last backfilled from files, so the topic may lack its readings
 */
public record SeriesHistory(ExpiredRows rows, Ranges reopened, Ranges imported) {
    void write(Encoder out) {
        rows.write(out);
        reopened.write(out);
        imported.write(out);
    }

    void read(Decoder in) {
        rows.read(in);
        reopened.read(in);
        imported.read(in);
    }
}
