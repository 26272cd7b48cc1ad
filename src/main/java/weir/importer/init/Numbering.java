package weir.importer.init;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import weir.value.Path;

/** Tells the fields that number a sample's rows or a device's messages from those that name a device. */
final class Numbering {
    /** Some frames are lost or repeated, and a device that joins anew starts again. */
    private static final double MOSTLY = 0.75;

    private static final int LAST_OF_A_BYTE = 255;

    private Numbering() {}

    /**
     * Whether the field counts along in the series of some other key. Devices that are polled in turn do that too, but
     * each of their numbers comes back all through the sample.
     */
    static boolean countsRecords(SeenField field, List<List<Path>> keys, List<Timed> records) {
        if (!field.isNumeric() || field.name.namesEquipment()) {
            return false;
        }
        double lifetime = meanLifetime(Timed.series(records, List.of(field.path)));
        DoubleStream numbers = records.stream().mapToDouble(record -> record.number(field.path));
        boolean wraps = numbers.filter(Double::isFinite).max().orElse(0) == LAST_OF_A_BYTE;
        return keys.stream()
                .map(key -> Timed.series(records, key))
                .anyMatch(series -> runsOneWay(field.path, series, wraps)
                        && (wraps || 2 * lifetime < meanLifetime(series) || restarts(field.path, series)));
    }

    /** Whether it is the number of its row in the file. */
    static boolean countsRows(SeenField field) {
        double[] numbers = field.numbers().toArray();
        return field.name.mayNumberRows()
                && numbers.length == field.values.size()
                && numbers.length > 2
                && (numbers[0] == 0 || numbers[0] == 1)
                && IntStream.range(1, numbers.length).allMatch(at -> numbers[at] == numbers[0] + at);
    }

    private static boolean runsOneWay(Path path, Collection<List<Timed>> series, boolean byOne) {
        double[] steps = Timed.pairs(series)
                .filter(pair -> pair.duration() > 0)
                .mapToDouble(pair -> pair.later().number(path) - pair.earlier().number(path))
                .filter(Double::isFinite)
                .toArray();
        long rises = Arrays.stream(steps)
                .filter(step -> byOne ? step == 1 : step > 0)
                .count();
        long falls = Arrays.stream(steps).filter(step -> step < 0).count();
        return steps.length >= 2 && Math.max(rises, byOne ? 0 : falls) >= MOSTLY * steps.length;
    }

    /** Whether it goes back after runs of quite different lengths, unlike a round of polling. */
    private static boolean restarts(Path path, Collection<List<Timed>> series) {
        List<Long> peaks = Timed.pairs(series)
                .filter(pair -> pair.later().number(path) <= 1 && pair.earlier().number(path) > 1)
                .map(pair -> (long) pair.earlier().number(path))
                .toList();
        return series.size() > 1 && !peaks.isEmpty() && 2 * Set.copyOf(peaks).size() > peaks.size() + 1;
    }

    /** The time from a series' first record to its last. */
    private static double meanLifetime(Collection<List<Timed>> series) {
        return series.stream()
                .mapToLong(one -> one.get(one.size() - 1).time() - one.get(0).time())
                .average()
                .orElse(0);
    }
}
