package weir.importer.init;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.time.Times;

/** Tells a sample that really is from before 2001 from one with clocks that were never set. */
final class OldTimes {
    /** The default of {@code input.not_before}. */
    static final long USUAL_LIMIT = startOf(2001);

    /** Where clocks start, give or take two days. */
    private static final List<Long> EPOCHS = Stream.of(1, 1601, 1900, 1904, 1970, 1980, 2000)
            .map(OldTimes::startOf)
            .toList();

    private static final long MONTH = 31 * Times.DAY;

    /** Of the times that are not those of an unset clock, the share that may be stray. */
    private static final double STRAY = 0.1;

    private OldTimes() {}

    /**
     * The start of the first year with true times, or the usual limit if that is earlier.
     *
     * @param times in order
     */
    static long notBefore(long[] times) {
        long[] dated = Arrays.stream(times).filter(time -> !isNearEpoch(time)).toArray();
        long sure = dated.length == 0 ? times[times.length / 2] : dated[(int) (STRAY * dated.length)];
        // A series that runs through January 2000 has no gap there, and an unset clock is far from all others.
        long[] distinct = Arrays.stream(times).distinct().toArray();
        List<Long> steps = IntStream.range(1, distinct.length)
                .mapToObj(at -> distinct[at] - distinct[at - 1])
                .toList();
        long widest = steps.size() < 4 ? MONTH : Math.max(MONTH, 3 * FieldTrend.quantile(steps, 0.5));
        int at = Arrays.binarySearch(distinct, sure);
        long widestOfDated = Math.max(widest, 12 * MONTH);
        while (at > 0 && steps.get(at - 1) <= (isNearEpoch(distinct[at - 1]) ? widest : widestOfDated)) {
            at--;
        }
        return Math.min(USUAL_LIMIT, startOf(Times.local(distinct[at]).getYear()));
    }

    static boolean areAllUnset(long[] times) {
        return Arrays.stream(times).allMatch(OldTimes::isNearEpoch);
    }

    /** A clock that started in 1970 may have run for years, since no other time is near. */
    private static boolean isNearEpoch(long time) {
        return EPOCHS.stream()
                .anyMatch(epoch -> time >= epoch - 2 * Times.DAY && time < epoch + (epoch == 0 ? 36 : 6) * MONTH);
    }

    private static long startOf(int year) {
        return LocalDate.of(year, 1, 1).toEpochDay() * Times.DAY;
    }
}
