package weir.counter;

/** What a counter did between two true readings. */
enum Move {
    CLIMB,
    WRAP,
    /** Went to zero, and counted up from there. */
    RESTART,
    /** Was replaced by another meter, or read for the first time. */
    SWAP,
    /** Came back from a dip so long that it was taken for a restart or a swap. */
    RETURN
}
