package weir.backfill;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.message.Reading;
import weir.message.Rejection;
import weir.store.Store;
import weir.time.Interval;

/** Recomputes series from a backfill's source and writes them for a {@link SeriesInstaller}, for one kind of operator. */
interface SeriesExporter {
    /** As {@link Recomputation#includeDependents}. */
    void includeDependents(Store scratch);

    /** Returns why the reading does not count, if it does not. */
    @Nullable
    Rejection accept(Reading reading, long now);

    /** The source has ended, so the rows go to the sink. */
    void finish();

    /**
     * @param allSeries whether the source had all there is, so that a series without readings in the range has no rows there
     * @param earliest the time of the source's first reading
     */
    void export(Interval range, boolean allSeries, long earliest, Consumer<Recomputation.Part> parts);
}
