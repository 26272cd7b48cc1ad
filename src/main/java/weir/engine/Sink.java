package weir.engine;

import org.jspecify.annotations.Nullable;
import weir.row.Row;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.SeriesKey;

/** Where an engine's rows go, and word of the values that are in none. */
public interface Sink {
    /** For an engine whose state is all that matters. */
    Sink NOWHERE = new Sink() {
        @Override
        public void row(Row row, boolean withdrawn) {}

        @Override
        public void publish(Row row, @Nullable Fields shaped) {}
    };

    /** A new or revised row before {@code output} sees it, or the withdrawal of one: what a roll-up reads. */
    void row(Row row, boolean withdrawn);

    /** @param shaped what {@code output} made of the row; null withdraws the one that was published before */
    void publish(Row row, @Nullable Fields shaped);

    /** The reading that the engine is being given is late, and changes nothing in a merge without a window. */
    default void superseded() {}

    /** The span with that start was sent with two values, of which only the later counts. Never a revised row. */
    default void spanReplaced(SeriesKey series, long start) {}

    /** A backfill has published again every row, of every series, that starts in the range. */
    default void sentAnew(Interval range) {}
}
