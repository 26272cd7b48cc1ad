package weir.pipeline;

import java.util.Arrays;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.SeriesKey;

/** Where an engine keeps what in its store. The layout is described in docs/formats.md. */
final class Keys {
    static final byte[] ENGINE = {'E'};
    static final byte[] CONFIGS = {'c'};
    static final byte[] FIRST_HEAD = {'H'};
    static final byte[] AFTER_HEADS = {'I'};
    static final byte[] REPLAY = {'R'};
    static final byte[] OPEN_WINDOWS = {'W'};
    static final char SEND_TIMERS = 'T';
    static final char FORGET_TIMERS = 'U';
    static final char TURNS = 'V';

    static final byte[] BACKFILL = {'A'};
    static final byte[] FIRST_OF_BACKFILLS = {'B'};
    static final byte[] AFTER_BACKFILLS = {'C'};

    private Keys() {}

    /** Starts the keys of what a backfill has sent (p) or of the readings that came while it ran (j). */
    static Encoder ofBackfill(long id, char letter) {
        return new Encoder().raw(FIRST_OF_BACKFILLS).fixed(id).count(letter);
    }

    static byte[] head(SeriesKey series) {
        return new Encoder().raw(FIRST_HEAD).raw(series.bytes()).toBytes();
    }

    static SeriesKey seriesOfHead(byte[] key) {
        return new SeriesKey(Arrays.copyOfRange(key, 1, key.length));
    }

    /** Starts the keys of what outlasts a series. */
    private static Encoder lasting(char letter) {
        return new Encoder().count('S').count(letter);
    }

    static byte[] droppedSummary() {
        return lasting('a').toBytes();
    }

    static byte[] droppedAt(long serial) {
        return lasting('n').sortable(serial).toBytes();
    }

    static long serialOfDropped(byte[] key) {
        return new Decoder(Arrays.copyOfRange(key, 2, key.length)).sortable();
    }

    static byte[] forgottenRows(SeriesKey series, long page) {
        return lasting('r').raw(series.bytes()).sortable(page).toBytes();
    }

    static byte[] dropped(SeriesKey series) {
        return lasting('s').raw(series.bytes()).toBytes();
    }

    static byte[] afterDropped() {
        return lasting('t').toBytes();
    }

    static SeriesKey seriesOfDropped(byte[] key) {
        return new SeriesKey(Arrays.copyOfRange(key, 2, key.length));
    }

    /** Starts the keys of all that the series stores apart from its head. A small letter follows. */
    static Encoder partsOf(SeriesKey series) {
        return new Encoder().count('P').raw(series.bytes());
    }

    static byte[] windowsOf(SeriesKey series) {
        return partsOf(series).count('w').toBytes();
    }

    static byte[] claimsOf(SeriesKey series, long time) {
        return partsOf(series).count('c').sortable(time).toBytes();
    }

    static byte[] afterPartsOf(SeriesKey series) {
        return partsOf(series).count('z' + 1).toBytes();
    }
}
