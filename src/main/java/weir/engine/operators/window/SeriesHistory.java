package weir.engine.operators.window;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.window.Ranges;

/**
 * What backfills must know about a series' past. It outlasts the windows, and the series too.
 *
 * @param reopened may have had a row that is now withdrawn, and of which no window tells
 * @param imported was last backfilled from files, so the topic may lack its readings
 */
public record SeriesHistory(ExpiredRows rows, Ranges reopened, Ranges imported) {
    public void write(Encoder out) {
        rows.write(out);
        reopened.write(out);
        imported.write(out);
    }

    public void read(Decoder in) {
        rows.read(in);
        reopened.read(in);
        imported.read(in);
    }
}
