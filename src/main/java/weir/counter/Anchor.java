package weir.counter;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;
import weir.value.Num;

/** Where a counter stands after a true reading, and its last fall while that may yet turn out to be a long dip. */
record Anchor(Run run, @Nullable Fall fall) {
    private static final long LONGEST_DIP = 7 * Times.DAY;
    /** A climb this many times smaller than a fall is noise at the bottom of it. */
    private static final int NOISE = 16;

    /**
     * A restart or a swap.
     *
     * @param lost how much more the counter would show without it
     * @param until how long the counter may still come back from it
     */
    record Fall(Num lost, boolean swap, long time, long until) {}

    /** Jitter shows that the counter was still at its level. */
    Anchor heldUntil(long time) {
        return new Anchor(run.repeatedAt(time), fall);
    }

    /** Whether a reset is due at that time, and has not come yet. */
    boolean expectsReset(long time, CounterRule rule) {
        long deadline = rule.deadline(time);
        return deadline != Times.NEVER && (fall == null || fall.until() != deadline);
    }

    /**
     * When a fall to that run becomes a reset by the schedule. A shallow one or an error code never does. Once the reset
     * has come, only a fall that could end its cycle does: any other is judged like one at any time of day.
     */
    long deadline(Run low, CounterRule rule) {
        if (low.height() < 0 || low.height() >= run.height() / 2) {
            return Times.NEVER;
        }
        long deadline = rule.deadline(low.time());
        if (fall == null || fall.until() != deadline) {
            return deadline;
        }
        double bottom = rule.threshold() * Math.max(fall.lost().toDouble(), run.height());
        return run.height() > bottom && low.height() <= bottom ? deadline : Times.NEVER;
    }

    /** Since when the counter may have grown unseen, if its fall was a dip. Not while it climbed from a restart. */
    long unseenSince() {
        return fall != null && (fall.swap() || isAtBottomOf(fall)) ? fall.time() : run.until();
    }

    /** The level from which it last restarted; zero if no restart is on record. */
    double lastPeak() {
        return fall == null || fall.swap() ? 0 : fall.lost().toDouble();
    }

    /** Whether it fell within the hour, and has hardly left the bottom, and not for long. */
    boolean isJustAfterFall(long time) {
        return fall != null && time - fall.time() <= Times.HOUR && run.count() <= 2 && isAtBottomOf(fall);
    }

    private boolean isAtBottomOf(Fall last) {
        return run.height() * NOISE < last.lost().toDouble();
    }

    Anchor after(Move move, Run next, CounterRule rule) {
        Fall open = fall != null && move != Move.RETURN && next.time() <= fall.until() ? fall : null;
        if (move == Move.RESTART || move == Move.SWAP) {
            Num lost = move == Move.RESTART ? run.value() : Steps.rise(next.value(), run.value());
            if (lost.toDouble() * NOISE > (open == null ? 0 : open.lost().toDouble())) {
                long until = Math.min(rule.deadline(next.time()), next.time() + LONGEST_DIP);
                open = new Fall(lost, move == Move.SWAP, run.until(), until);
            }
        }
        return new Anchor(next, open);
    }

    Num growth(Move move, Run next, CounterRule rule) {
        Num wrap = rule.wrap();
        return switch (move) {
            case CLIMB -> Steps.rise(run.value(), next.value());
            case WRAP -> wrap == null ? Num.ZERO : Steps.rise(Steps.minus(run.value(), wrap), next.value());
            case RESTART -> Steps.rise(Num.ZERO, next.value());
            case RETURN -> Steps.rise(fall == null ? Num.ZERO : fall.lost(), Steps.rise(run.value(), next.value()));
            case SWAP -> Num.ZERO;
        };
    }

    void write(Encoder out) {
        run.write(out);
        out.flag(fall != null);
        if (fall != null) {
            out.value(fall.lost()).flag(fall.swap()).signed(fall.time()).signed(fall.until());
        }
    }

    static Anchor read(Decoder in) {
        return new Anchor(Run.read(in), in.flag() ? new Fall(in.number(), in.flag(), in.signed(), in.signed()) : null);
    }
}
