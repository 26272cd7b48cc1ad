package weir.backfill;

import java.util.Objects;
import weir.engine.OperatorContext;
import weir.engine.operators.window.DroppedSeries;
import weir.engine.state.Series;

/** Installs what a {@link SeriesExporter} has sent, for one kind of operator and for the length of one tick. */
abstract class SeriesInstaller {
    final OperatorContext context;
    final InstallCursor cursor;
    final BackfillCommands.Proposal proposal;
    final Staging staging;
    final BackfillOutbox outbox;
    final long now;

    /** That of all steps so far. */
    int work;

    SeriesInstaller(OperatorContext context, BackfillState state, BackfillOutbox outbox, long now) {
        this.context = context;
        this.outbox = outbox;
        this.now = now;
        cursor = state.cursor;
        proposal = Objects.requireNonNull(state.proposal);
        staging = new Staging(context.store(), state.id);
    }

    /** Does a bounded piece of the work for the cursor's series, and returns whether all of its rows are out. */
    abstract boolean step(Series series);

    abstract DroppedSeries dropped();
}
