package weir.engine;

import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;

/** The rows of one series as they stand, with the changes that are not emitted yet. */
public interface SeriesView {
    /**
     * @param shaped null if there is no row, or {@code output} drops it
     * @param sent false if it has changed since it was last emitted
     */
    record CurrentRow(Interval time, @Nullable Fields shaped, boolean sent) {
        /** Whether it is an episode that has not ended. */
        public boolean isOpen() {
            return time.end() == Times.NEVER;
        }
    }

    /** @param moreBefore rows that start before this were not looked at; {@code -Times.NEVER} if there are none */
    record LastRows(List<CurrentRow> rows, long moreBefore) {
        static final LastRows NONE = new LastRows(List.of(), -Times.NEVER);
    }

    CurrentRow latest();

    /**
     * The rows of the last so many windows that touch the range and can still be revised.
     *
     * @param onlyUnsent whether it may leave out rows that were emitted as they stand
     */
    default LastRows lastRows(Interval range, int most, boolean onlyUnsent) {
        return LastRows.NONE;
    }

    /** The first so many that start in the range and can still be revised. */
    default List<CurrentRow> rows(Interval range, int most) {
        return List.of();
    }

    /** For each dirty window that affects the range, the wall time from which it makes the emitted rows stale. */
    default LongStream staleFrom(Interval range) {
        return LongStream.empty();
    }
}
