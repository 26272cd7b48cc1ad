package weir.kafka;

/** Says how far one task has read its input, in wall time. */
interface InputProgress {
    /** All that reached the task's input partitions before this time has been processed. */
    long readBefore(Positions positions);

    /** How many offsets lie between the last message processed and the ends as last seen. */
    default long unread(Positions positions) {
        return 0;
    }
}
