package weir.kafka.task;

import java.util.List;
import java.util.OptionalLong;
import weir.kafka.input.Discontinuity;
import weir.kafka.input.EndOffsets;
import weir.kafka.input.InputProgress;
import weir.kafka.input.Positions;

/** The progress of a task without a cluster, of which a test says only how far it has read. */
interface UnbrokenInput extends InputProgress {
    @Override
    default boolean isAtEnds(Positions positions) {
        return true;
    }

    @Override
    default boolean hasBuffered(Positions positions) {
        return false;
    }

    @Override
    default List<EndOffsets.Snapshot> reached() {
        return List.of();
    }

    @Override
    default void start(Positions positions) {}

    @Override
    default List<Discontinuity> follow(Positions positions) {
        return List.of();
    }

    @Override
    default void skipMarkers(Positions positions) {}

    @Override
    default void stop() {}

    @Override
    default long unread(Positions positions) {
        return 0;
    }

    @Override
    default OptionalLong appendedAfter(String topic, long offset) {
        return OptionalLong.empty();
    }
}
