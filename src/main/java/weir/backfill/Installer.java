package weir.backfill;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.backfill.BackfillCommands.Proposal;
import weir.engine.Engine;
import weir.engine.OperatorContext;
import weir.engine.operators.episode.EpisodeOperator;
import weir.engine.operators.window.WindowOperator;
import weir.engine.state.Series;
import weir.time.Interval;
import weir.value.SeriesKey;

/**
 * Installs a backfill that all partitions have agreed on, series by series, for the length of one tick. */
final class Installer {

    private final Engine<?> engine;
    private final OperatorContext context;
    private final SeriesInstaller installer;
    private final BackfillState state;
    private final InstallCursor cursor;
    private final Proposal proposal;
    private final Staging staging;
    private final Losses losses;
    private final BackfillOutbox outbox;
    private final long now;

    /** A pipeline without windows or spans has no fingerprint that a backfill could have, and never gets here. */
    Installer(Engine<?> engine, BackfillState state, Proposal proposal, BackfillOutbox outbox, long now) {
        this.engine = engine;
        this.state = state;
        this.proposal = proposal;
        this.outbox = outbox;
        this.now = now;
        context = engine.context();
        installer = engine.operator() instanceof EpisodeOperator episodes
                ? new EpisodeInstaller(context, episodes, state, outbox, now)
                : new WindowInstaller(context, (WindowOperator) engine.operator(), state, outbox, now);
        cursor = state.cursor;
        staging = new Staging(context.store(), state.id);
        losses = new Losses(context);
    }

    /** Does about that much work at most, and returns how much it did. */
    int run(int most) {
        // Series that are only on the heap so far must be found in the store.
        engine.cache().flush();
        List<Losses.Known> lost = losses.all();
        for (; installer.work < most; installer.work += 10) {
            SeriesKey key = cursor.series != null ? cursor.series : nextSeries();
            if (key == null) {
                finish();
                return installer.work;
            }
            cursor.series = key;
            if (step(engine, key)) {
                if (cursor.part > 0 && !proposal.allSeries() && !state.afterLoss) {
                    losses.backfilled(lost, key, context.pipeline().widen(key, proposal.range()));
                }
                cursor.finishSeries();
                engine.dropOrKeep(key, now);
            }
        }
        outbox.report(state.id, BackfillReport.Stage.INSTALLING, cursor.installed);
        return installer.work;
    }

    /** Deferred readings go first. They would count twice if they came on top of what replaces them. */
    private <S extends Series> boolean step(Engine<S> typed, SeriesKey key) {
        return typed.update(key, series -> {
            installer.work += typed.operator().addDeferredNow(series, now);
            return !series.hasDeferredReadings() && installer.step(series);
        });
    }

    private @Nullable SeriesKey nextSeries() {
        SeriesKey staged = staging.seriesAfter(cursor.done);
        if (!proposal.allSeries() || cursor.part > 0) {
            return staged;
        }
        SeriesKey stored = engine.cache().storedAfter(cursor.done);
        SeriesKey dropped = installer.dropped().after(cursor.done);
        return Stream.of(staged, stored, dropped)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private void finish() {
        outbox.report(state.id, BackfillReport.Stage.DONE, cursor.installed);
        Interval range = context.pipeline().widenForAll(proposal.range(), 0);
        if (!state.afterLoss) {
            losses.backfilled(range, proposal.allSeries());
        }
        if (proposal.allSeries()) {
            context.sink().sentAnew(range);
        }
        state.clear();
    }
}
