package weir.registry;

/**
 * Limits the requests that find nothing: to about five a second after a first hundred, and to a tenth of the time, since a
 * pipeline stands still for each. Times are in nanoseconds.
 */
final class LookupBudget {
    private static final long LEAST_COST = 200_000_000;
    private static final long MOST_CREDIT = 100 * LEAST_COST;
    private static final int TIME_SHARE = 10;

    /** When the credit was, or will be, zero. */
    private long emptyAt;

    LookupBudget(long now) {
        emptyAt = now - MOST_CREDIT;
    }

    boolean allows(long now) {
        return now - emptyAt > 0;
    }

    void charge(long began, long ended) {
        long credit = Math.min(began - emptyAt, MOST_CREDIT);
        emptyAt = began - credit + Math.max(LEAST_COST, TIME_SHARE * (ended - began));
    }
}
