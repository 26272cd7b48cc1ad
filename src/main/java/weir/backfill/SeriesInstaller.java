package weir.backfill;

import weir.engine.operators.window.DroppedSeries;
import weir.engine.state.Series;

/** Installs what a {@link SeriesExporter} has sent, for one kind of operator. It notes how far it has got in the {@link InstallCursor}. */
interface SeriesInstaller {
    /** Does a bounded piece of the work for the cursor's series, and returns whether all of its rows are out. */
    boolean step(Series series);

    /** The work of all steps so far. */
    int work();

    DroppedSeries dropped();
}
