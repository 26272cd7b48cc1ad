package weir.counter;

/** What a counter did between two true readings. */
enum Move {
    CLIMB,
    WRAP,
    /** Went to zero, and counted up from there. */
    RESTART,
    /** Took a new baseline: was replaced by another meter, fell back, or was read for the first time. */
    SWAP,
    /** Came back from a dip so long that it had been decided as a restart or a swap. */
    RETURN;

    /** Whether its growth shows how fast the counter climbs. */
    boolean isStep() {
        return this == CLIMB || this == WRAP;
    }
}
