package weir.query.archive;

import java.util.Arrays;
import weir.codec.Encoder;
import weir.value.SeriesKey;

/** Where an archive keeps what in its store. Every value starts with a format version. */
final class ArchiveKeys {
    static final byte[] CONTENTS = {'A'};
    static final byte[] COLUMNS = {'C'};

    /** Sorts after the bytes of every series. */
    static final byte[] AFTER_SERIES = {(byte) 0xFF};

    private ArchiveKeys() {}

    static byte[] extent(byte[] series) {
        return new Encoder().count('S').raw(series).toBytes();
    }

    static byte[] seriesOf(byte[] extentKey) {
        return Arrays.copyOfRange(extentKey, 1, extentKey.length);
    }

    /** A block holds the rows from its bound up to the next block's. A bound never moves. */
    static byte[] block(SeriesKey series, RowPosition bound) {
        return bound.write(new Encoder().count('B').raw(series.bytes())).toBytes();
    }

    static byte[] firstBlock(SeriesKey series) {
        return block(series, RowPosition.FIRST);
    }

    static byte[] blocksFrom(SeriesKey series, long start) {
        return block(series, new RowPosition(start, 0));
    }
}
