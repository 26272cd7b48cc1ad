package weir.engine.operators.episode;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.state.Clocks;
import weir.message.Reading;
import weir.time.Times;
import weir.window.EpisodeSettings;

/**
 * Works out a key's <i>horizon</i>: the time before which all of its readings are taken to have come. While they are on time, that is
 * the watermark by the key's own clock, less grace. A late one may be part of a backlog. The rows that it changes then wait until
 * the key is quiet, and if it is the key's newest, so does the wall clock.
 */
final class KeyClock {
    /** Rows wait for a backlog to end no longer than this, nor longer than its readings are late. */
    private static final long LONGEST_WAIT = 10 * Times.MINUTE;

    private static final int MOST_DOUBLINGS = 10;
    private static final long NONE = -Times.NEVER;

    private final long grace;
    private final long delayBelow;

    /** A reading that is no later than this is on time. */
    private final long tolerance;

    /** How far its records have got, and the length of the newest one's span. */
    private long time = NONE;

    private long span;

    /** How far its clock is ahead of the wall clock. */
    private long offset;

    private long horizon = NONE;

    /** The offset that late readings have shown steadily, and since which wall time. */
    private long lateOffset;

    private long lateOffsetSince = NONE;

    /** The wall clock says nothing about the key before this watermark. The wait doubles each time that it was too short. */
    private long wallClockFrom = NONE;

    private int doublings;

    /** While rows wait for a backlog to end: since when, for how long at most, until the key is quiet, and its horizon when that began. */
    private long waitingSince = NONE;

    private long longestWait;
    private long quietAt;
    private long horizonAtWait;

    /** Whether the last late reading had waited in the topic, so that the watermark vouches for the rest of its backlog. */
    private boolean replayed;

    KeyClock(long grace, long delayBelow) {
        this.grace = grace;
        this.delayBelow = delayBelow;
        tolerance = Math.max(grace, Clocks.QUIET);
    }

    /** Returns whether the reading is on time. */
    boolean onReading(Reading reading, long now, Clocks clocks) {
        long end = reading.end();
        boolean isNewest = end >= time;
        long shown = end + delayBelow - now;
        // It has not come late for the time that it has waited to be read.
        long lag = clocks.watermark() == NONE ? 0 : Math.max(0, now - clocks.watermark());
        long lateness = (isNewest ? Math.min(offset, 0) : offset) - shown - lag;
        boolean onTime = lateness <= tolerance;
        // A newest time that the wall clock has borne out is right, so all earlier ones are a backlog, whatever their
        // pace.
        boolean clockInDoubt = isNewest || Math.abs(offset) > tolerance;
        if (!onTime && clockInDoubt && !clocks.isBehind(now) && isSteady(shown, now)) {
            // Its clock runs behind, or its newest time was a wrong one.
            offset = shown;
            goBackTo(end);
            isNewest = true;
            onTime = true;
        }
        if (isNewest) {
            time = end;
            span = end - reading.time();
        }
        if (!onTime) {
            if (waitingSince == NONE) {
                startWaiting(now, now - lag);
            }
            longestWait = Math.max(longestWait, Math.min(lateness, LONGEST_WAIT));
            onLate(end, isNewest, now, clocks.isBehind(now));
            return false;
        }
        lateOffsetSince = NONE;
        if (isNewest) {
            offset = shown >= -tolerance ? Math.max(shown, 0) : Math.min(0, Math.max(offset, shown));
            wallClockFrom = NONE;
            doublings = 0;
        }
        return true;
    }

    /** Whether late readings have kept pace with the wall clock for a while, which a backlog does not. */
    private boolean isSteady(long shown, long now) {
        if (lateOffsetSince == NONE || Math.abs(shown - lateOffset) > tolerance) {
            lateOffset = shown;
            lateOffsetSince = now;
        }
        return now - lateOffsetSince >= 2 * tolerance;
    }

    private void startWaiting(long now, long watermark) {
        waitingSince = now;
        longestWait = 0;
        quietAt = now;
        horizonAtWait = horizonOf(watermark + offset - delayBelow);
    }

    private void onLate(long end, boolean isNewest, long now, boolean behind) {
        long wait = isNewest && !behind ? Math.min(tolerance, EpisodeSettings.DEFAULT_GRACE) : Clocks.QUIET;
        if (isNewest) {
            doublings += wallClockFrom != NONE && horizon > horizonOf(end) && doublings < MOST_DOUBLINGS ? 1 : 0;
            wallClockFrom = now + Math.max(wait, Clocks.QUIET << doublings);
            goBackTo(end);
        }
        quietAt = Math.max(quietAt, now + wait);
        if (wallClockFrom != NONE && horizon <= horizonOf(time)) {
            // The wall clock must not cut into a backlog that began with its newest reading.
            wallClockFrom = Math.max(wallClockFrom, quietAt);
        }
        replayed = behind;
    }

    private void goBackTo(long reached) {
        horizon = Math.min(horizon, horizonOf(reached));
    }

    /** A record's own time is known once it has come, but not the end of its span. */
    private long horizonOf(long reached) {
        return reached - grace + (span == 0 ? 1 : 0);
    }

    /** Without a wall clock, or for readings that a backfill has brought. */
    void advanceTo(long end, long spanLength) {
        if (end >= time) {
            time = end;
            span = spanLength;
        }
    }

    /** The horizon by the key's records alone. */
    long advanceByRecords() {
        horizon = Math.max(horizon, horizonOf(time));
        return horizon;
    }

    /** The horizon at that watermark. A record with a span comes only after its end, so the wall clock waits for one more. */
    long advanceByWatermark(long watermark) {
        long own = watermark + offset - delayBelow;
        long reached = Math.max(Math.min(time, own), followsWallClock(watermark) ? own - span : NONE);
        horizon = Math.max(horizon, horizonOf(reached));
        return horizon;
    }

    /** The watermark at which the horizon gets to that time, if no more readings come. */
    long watermarkFor(long due) {
        if (due <= horizon || due == Times.NEVER) {
            return due <= horizon ? NONE : due;
        }
        long needed = due - horizonOf(0);
        long watermark = needed - offset + delayBelow;
        return time >= needed ? watermark : Math.max(watermark + span, wallClockFrom);
    }

    boolean followsWallClock(long watermark) {
        return watermark >= wallClockFrom;
    }

    /** The watermark at which rows no longer wait for a backlog; long ago if they do not. */
    long waitsUntil() {
        return waitingSince == NONE ? NONE : Math.min(quietAt, waitingSince + longestWait);
    }

    void stopWaiting() {
        waitingSince = NONE;
    }

    /** What happens after this time is news, and owes nothing to the backlog. */
    long newsAfter() {
        return Math.max(horizonAtWait, horizon);
    }

    boolean isReplayed() {
        return replayed;
    }

    long horizon() {
        return horizon;
    }

    /** The end of its newest record that is believed. */
    long time() {
        return time;
    }

    void write(Encoder out) {
        out.signed(time).count(span).signed(offset).signed(time - horizon);
        boolean hasLate = lateOffsetSince != NONE || wallClockFrom != NONE || waitingSince != NONE;
        out.flag(hasLate);
        if (hasLate) {
            out.signed(lateOffset).signed(lateOffsetSince).signed(wallClockFrom).count(doublings);
            out.signed(waitingSince)
                    .count(longestWait)
                    .signed(quietAt)
                    .signed(horizonAtWait)
                    .flag(replayed);
        }
    }

    void read(Decoder in) {
        time = in.signed();
        span = in.count();
        offset = in.signed();
        horizon = time - in.signed();
        if (in.flag()) {
            lateOffset = in.signed();
            lateOffsetSince = in.signed();
            wallClockFrom = in.signed();
            doublings = in.below(MOST_DOUBLINGS + 1);
            waitingSince = in.signed();
            longestWait = in.count();
            quietAt = in.signed();
            horizonAtWait = in.signed();
            replayed = in.flag();
        }
    }
}
