package weir.kafka;

/** Says how far one task has read its input, in wall time. */
interface InputProgress {
    /** All that reached the task's input partitions before this time has been processed. */
    long readBefore(Positions positions);
}
