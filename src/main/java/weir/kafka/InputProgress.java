package weir.kafka;

import java.util.List;
import java.util.OptionalLong;

/** Follows one task through the logs that it reads, and says how far it has got in wall time. */
interface InputProgress {
    /** All that reached the task's input partitions before this time has been processed. */
    long readBefore(Positions positions);

    /** Before anything else: has the task's consumer go on from these. */
    default void start(Positions positions) {}

    /** Moves the positions past what holds no record, and past any break in a log. Returns the breaks. */
    default List<Discontinuity> follow(Positions positions) {
        return List.of();
    }

    /** How many offsets lie between the last message processed and the ends as last seen. */
    default long unread(Positions positions) {
        return 0;
    }

    /** See {@link EndOffsets#appendedAfter}. */
    default OptionalLong appendedAfter(String topic, long offset) {
        return OptionalLong.empty();
    }
}
