package weir.message;

import java.util.Arrays;
import weir.value.Num;
import weir.value.SeriesKey;

/** A batch of readings of a few numbers each, in arrays. */
public final class ReadingColumns {
    private final long[] times;
    private final int[] unquoted;
    private final int[] hashes;

    /** Those of reading n lie from bound n to bound n + 1. */
    private final int[] keyBounds;

    private final int[] numberBounds;
    private byte[] keys;
    private int keyBytes;
    private int[] fields;
    private Num[] numbers;
    private int numberCount;
    private int size;

    ReadingColumns(int mostReadings) {
        times = new long[mostReadings];
        unquoted = new int[mostReadings];
        hashes = new int[mostReadings];
        keyBounds = new int[mostReadings + 1];
        numberBounds = new int[mostReadings + 1];
        keys = new byte[16 * mostReadings];
        fields = new int[mostReadings];
        numbers = new Num[mostReadings];
    }

    void addKeyField(byte[] utf8, int from, int to) {
        int needed = keyBytes + to - from + SeriesKey.BYTES_AROUND_FIELD;
        keys = needed <= keys.length ? keys : Arrays.copyOf(keys, 2 * needed);
        keyBytes = SeriesKey.writeField(utf8, from, to, keys, keyBytes);
    }

    void addNumber(int field, Num number) {
        if (numberCount == numbers.length) {
            fields = Arrays.copyOf(fields, 2 * numberCount + 1);
            numbers = Arrays.copyOf(numbers, 2 * numberCount + 1);
        }
        fields[numberCount] = field;
        numbers[numberCount++] = number;
    }

    /** Makes a reading of the key fields and the numbers that were added since the last. */
    void endReading(long time, int unquotedKey) {
        times[size] = time;
        unquoted[size] = unquotedKey;
        hashes[size] = SeriesKey.hashOf(keys, keyBounds[size], keyBytes);
        keyBounds[++size] = keyBytes;
        numberBounds[size] = numberCount;
    }

    public int size() {
        return size;
    }

    public long time(int reading) {
        return times[reading];
    }

    /** See {@link Reading#unquoted}. */
    public int unquoted(int reading) {
        return unquoted[reading];
    }

    /** That of its {@link SeriesKey}. */
    public int hash(int reading) {
        return hashes[reading];
    }

    public SeriesKey key(int reading) {
        return new SeriesKey(Arrays.copyOfRange(keys, keyBounds[reading], keyBounds[reading + 1]));
    }

    public boolean hasKey(int reading, SeriesKey key) {
        return key.hasBytes(keys, keyBounds[reading], keyBounds[reading + 1]);
    }

    /** The {@link SeriesKey#bytes} of all readings, one after another. */
    public byte[] keys() {
        return keys;
    }

    /** Where its key begins, and that of the reading before it ends. */
    public int keyStart(int reading) {
        return keyBounds[reading];
    }

    /** The same for its numbers. */
    public int firstNumber(int reading) {
        return numberBounds[reading];
    }

    /** The place of the number's field among those that the {@link ColumnReader} was given. */
    public int field(int number) {
        return fields[number];
    }

    public Num number(int number) {
        return numbers[number];
    }
}
