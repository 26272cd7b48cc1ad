package weir.kafka.input;

import java.util.List;
import java.util.OptionalLong;

/** Follows one task through the logs that it reads, and says how far it has got in wall time. */
public interface InputProgress {
    /** All that reached the task's input partitions before this time has been processed. */
    long readBefore(Positions positions);

    /** The recent samples of the ends that {@link #readBefore} has found reached, the newest first. */
    List<EndOffsets.Snapshot> reached();

    /** Called first. Makes the task's consumer go on from these positions. */
    void start(Positions positions);

    /** Moves the positions past any break in a log, and returns the breaks. */
    List<Discontinuity> follow(Positions positions);

    /** Before a commit: moves the positions past transaction markers, as far as the group's offsets will go. */
    void skipMarkers(Positions positions);

    /** The task has closed. */
    void stop();

    /** How many offsets lie between the last message processed and the ends as last seen. */
    long unread(Positions positions);

    /** Whether records have been fetched for the task, and wait to be processed. */
    boolean hasBuffered(Positions positions);

    /** Whether it has processed all up to the ends as last seen, also of its routed topic. */
    boolean isAtEnds(Positions positions);

    /** See {@link EndOffsets#appendedAfter}. */
    OptionalLong appendedAfter(String topic, long offset);
}
