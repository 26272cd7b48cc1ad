package weir.engine.state;

import java.util.Arrays;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.SeriesKey;

/** Where an engine keeps what in its store. The layout is described in docs/formats.md. */
public final class StateKeys {
    static final byte[] ENGINE = {'E'};
    public static final byte[] CONFIGS = {'c'};
    static final byte[] FIRST_HEAD = {'H'};
    static final byte[] AFTER_HEADS = {'I'};
    public static final byte[] REPLAY = {'R'};
    static final byte[] DIRTY_WINDOWS = {'W'};
    static final byte[] OPEN_EPISODES = {'o'};
    static final char EMIT_TIMERS = 'T';
    static final char EXPIRY_TIMERS = 'U';
    static final char TURNS = 'V';

    public static final byte[] BACKFILL = {'A'};
    public static final byte[] FIRST_OF_BACKFILLS = {'B'};
    public static final byte[] AFTER_BACKFILLS = {'C'};

    private StateKeys() {}

    /** Starts the keys of what a backfill has sent (p) or of the readings that came while it ran (j). */
    public static Encoder ofBackfill(long id, char letter) {
        return new Encoder().raw(FIRST_OF_BACKFILLS).fixed(id).count(letter);
    }

    public static byte[] head(SeriesKey series) {
        return new Encoder().raw(FIRST_HEAD).raw(series.bytes()).toBytes();
    }

    public static SeriesKey seriesOfHead(byte[] key) {
        return new SeriesKey(Arrays.copyOfRange(key, 1, key.length));
    }

    /** Starts the keys of what outlasts a series. */
    private static Encoder lasting(char letter) {
        return new Encoder().count('S').count(letter);
    }

    public static byte[] droppedSummary() {
        return lasting('a').toBytes();
    }

    public static byte[] droppedAt(long serial) {
        return lasting('n').sortable(serial).toBytes();
    }

    public static long serialOfDropped(byte[] key) {
        return new Decoder(Arrays.copyOfRange(key, 2, key.length)).sortable();
    }

    public static byte[] expiredRows(SeriesKey series, long page) {
        return lasting('r').raw(series.bytes()).sortable(page).toBytes();
    }

    public static byte[] dropped(SeriesKey series) {
        return lasting('s').raw(series.bytes()).toBytes();
    }

    public static byte[] afterDropped() {
        return lasting('t').toBytes();
    }

    public static SeriesKey seriesOfDropped(byte[] key) {
        return new SeriesKey(Arrays.copyOfRange(key, 2, key.length));
    }

    /** Starts the keys of all that the series stores apart from its head. A small letter follows. */
    public static Encoder partsOf(SeriesKey series) {
        return new Encoder().count('P').raw(series.bytes());
    }

    public static byte[] windowsOf(SeriesKey series) {
        return partsOf(series).count('w').toBytes();
    }

    public static byte[] panesOf(SeriesKey series) {
        return partsOf(series).count('p').toBytes();
    }

    public static byte[] episodesOf(SeriesKey series) {
        return partsOf(series).count('r').toBytes();
    }

    static byte[] openEpisodesOf(byte[] series) {
        return new Encoder().raw(OPEN_EPISODES).count('s').raw(series).toBytes();
    }

    public static byte[] seenFieldsOf(SeriesKey series, long time) {
        return partsOf(series).count('c').sortable(time).toBytes();
    }

    static byte[] afterPartsOf(SeriesKey series) {
        return partsOf(series).count('z' + 1).toBytes();
    }
}
