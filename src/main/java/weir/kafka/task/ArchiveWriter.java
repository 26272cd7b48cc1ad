package weir.kafka.task;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.kafka.store.Heartbeat;
import weir.plan.PipelineSettings;
import weir.query.archive.Archive;
import weir.row.Row;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;

/** Keeps what readers need from one task: its archive, if the pipeline has one, and its {@link Heartbeat}. */
final class ArchiveWriter {
    private final long run;
    private final List<Store> stores;
    private final @Nullable Archive archive;
    private final long retention;
    private long serial;
    private long time = -Times.NEVER;
    private long watermark = -Times.NEVER;
    private long readBefore;
    private long sentBefore;
    private @Nullable Interval sent;
    private @Nullable Interval unarchived;

    /** @param archiveStore null if the pipeline has no archive */
    ArchiveWriter(PipelineSettings pipeline, long run, Store state, @Nullable Store archiveStore) {
        this.run = run;
        retention = pipeline.archive() == null ? 0 : pipeline.archive().longest();
        Heartbeat last = Heartbeat.in(state);
        readBefore = last.readBefore();
        sentBefore = last.sentBefore();
        sent = last.sent();
        unarchived = last.unarchived();
        stores = archiveStore == null ? List.of(state) : List.of(state, archiveStore);
        archive = archiveStore == null
                ? null
                : new Archive(archiveStore, pipeline.output().timeStyle());
        if (archive != null) {
            Optional.ofNullable(archive.isNew() ? sent : unarchived).ifPresent(archive::missed);
            unarchived = null;
        }
    }

    /** @param shaped null withdraws the row */
    void published(Row row, @Nullable Fields shaped) {
        sent = widened(sent, row);
        if (archive != null) {
            archive.put(row, shaped);
        } else {
            unarchived = widened(unarchived, row);
        }
    }

    /** A row bears on the ranges that hold its start, and a closed episode on all that it reaches into. */
    private static Interval widened(@Nullable Interval times, Row row) {
        long start = row.time().start();
        long end = row.episode() && !row.isOpen() ? row.time().end() : start + 1;
        return times == null
                ? new Interval(start, end)
                : new Interval(Math.min(times.start(), start), Math.max(times.end(), end));
    }

    void sentAnew(Interval range) {
        if (archive != null) {
            archive.refilled(range);
        }
    }

    /** As of the last tick, or of the last commit before this run. */
    long readBefore() {
        return readBefore;
    }

    /** See {@link Heartbeat} for the three times. */
    void tick(long now, long reached, long read, long allSent) {
        time = now;
        watermark = reached;
        readBefore = read;
        sentBefore = allSent;
        if (archive != null) {
            archive.expire(now, retention);
        }
    }

    /** The wall time at which the archive is next looked through for old rows. */
    long nextExpiry() {
        return archive == null ? Times.NEVER : archive.nextExpiry();
    }

    void save() {
        if (archive != null) {
            archive.flush();
        }
        Heartbeat beat = new Heartbeat(run, ++serial, time, watermark, readBefore, sentBefore, sent, unarchived);
        stores.forEach(beat::putIn);
    }
}
