package weir.query;

import weir.engine.StateView;
import weir.engine.operators.Operators;
import weir.plan.Pipeline;
import weir.query.archive.ArchiveReader;
import weir.store.Store;
import weir.value.SeriesKey;

/** One partition of a running pipeline, as far as it has committed. Any method may throw {@link Unavailable}. */
public interface PartitionView {
    Pipeline pipeline();

    /** The state store, for reading only. */
    Store store();

    default StateView state() {
        return new StateView(pipeline(), store(), Operators::of);
    }

    /** Has every row that the state, as read so far, counts as emitted. */
    ArchiveReader archive();

    /** Whether the series hashes to this partition, even if it has never been seen. */
    boolean holds(SeriesKey series);

    void requireCaughtUp();

    /** The state has every reading that reached Kafka before this wall time. */
    long readBefore();

    /** The archive has every reading that reached Kafka before this wall time, unless its window was not due. */
    long sentBefore();
}
