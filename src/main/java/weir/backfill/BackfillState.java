package weir.backfill;

import org.jspecify.annotations.Nullable;
import weir.backfill.BackfillCommands.Proposal;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.state.Clocks;
import weir.engine.state.StateKeys;
import weir.plan.Pipeline;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;

/** How far one partition has got with a backfill. Its {@link BackfillParticipant} changes it, and the gap guard reads it. */
public final class BackfillState {
    /** 0 while there is no backfill. */
    long id;

    /** The times of the readings that are staged while it runs. */
    Interval staged = new Interval(0, 0);

    long stagedReadings;

    /** The retention time of the command's last sign of life. */
    long heardAt;

    /** Null until this partition is prepared. From then on it neither gives up nor gives way. */
    @Nullable
    Proposal proposal;

    /** On the coordinator: how many partitions there are, and how many of them are prepared. */
    int partitions;

    int prepared;

    /** On the coordinator: when it was proposed, until all input from before then has been read and any loss of it is known. */
    long proposedAt = Times.NEVER;

    /** Whether input has been lost since it began, which it cannot have made up for. */
    boolean afterLoss;

    /** The wall time at which it heard that all are prepared. */
    long agreedAt = Times.NEVER;

    long lastAgreed;
    InstallCursor cursor = new InstallCursor();

    /** Where what earlier backfills staged is still to be deleted; null if nothing is. */
    byte @Nullable [] leftovers;

    private BackfillState() {}

    public static BackfillState in(Store store) {
        BackfillState state = new BackfillState();
        Decoder stored = store.open(StateKeys.BACKFILL);
        if (stored != null) {
            state.read(stored, store);
        }
        return state;
    }

    /** Whether some series, here or in another partition, may have their new rows for the range and others not yet. */
    public boolean isReplacing(Pipeline pipeline, Interval range) {
        return proposal != null && (pipeline.carries() || staged.overlaps(range));
    }

    /** The id of the last backfill that all partitions agreed to install; 0 if there was none. */
    public long lastAgreed() {
        return lastAgreed;
    }

    /** The backfill has ended, one way or the other. */
    void clear() {
        leftovers = id != 0 || leftovers != null ? StateKeys.FIRST_OF_BACKFILLS : null;
        id = 0;
        proposal = null;
        partitions = 0;
        prepared = 0;
        proposedAt = Times.NEVER;
        afterLoss = false;
        agreedAt = Times.NEVER;
        cursor = new InstallCursor();
    }

    void saveIn(Store store) {
        if (id == 0 && leftovers == null && lastAgreed == 0) {
            store.delete(StateKeys.BACKFILL);
            return;
        }
        Encoder out = Encoder.extended(128).fixed(id).interval(staged).count(stagedReadings);
        out.signed(agreedAt).count(cursor.part).count(cursor.installed);
        out.flag(leftovers != null).flag(cursor.done != null).flag(proposal != null);
        if (cursor.done != null) {
            out.bytes(cursor.done.bytes());
        }
        if (proposal != null) {
            proposal.write(out);
        }
        out.count(heardAt).count(partitions).count(prepared);
        out.fixed(lastAgreed).signed(proposedAt).flag(afterLoss);
        cursor.writePlaceInSeries(out);
        store.put(StateKeys.BACKFILL, out.toBytes());
    }

    private void read(Decoder in, Store store) {
        id = in.fixed();
        staged = in.interval();
        stagedReadings = in.count();
        agreedAt = in.signed();
        cursor.part = in.integer();
        cursor.installed = in.count();
        leftovers = in.flag() ? StateKeys.FIRST_OF_BACKFILLS : null;
        boolean anyDone = in.flag();
        boolean proposed = in.flag();
        cursor.done = anyDone ? in.series() : null;
        proposal = proposed ? Proposal.read(in) : null;
        if (in.isExtended()) {
            heardAt = in.count();
            partitions = in.integer();
            prepared = in.integer();
            lastAgreed = in.fixed();
            proposedAt = in.signed();
            afterLoss = in.flag();
            cursor.readPlaceInSeries(in);
        } else {
            heardAt = new Clocks(store).retentionTime();
            agreedAt = proposed ? agreedAt : Times.NEVER;
        }
    }
}
