package weir.counter;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Num;
import weir.value.Times;

/**
 * Where a counter stands after a true reading.
 *
 * @param lost how much more it would show if its last restart or swap was a long dip after all
 * @param lostUntil how long it may still turn out so
 */
record Footing(Run run, Num lost, long lostUntil) {
    private static final long LONGEST_DIP = 7 * Times.DAY;
    /** A climb this many times smaller than what was lost is noise at the bottom of the same dip. */
    private static final int NOISE = 16;

    static Footing first(Run run) {
        return new Footing(run, Num.ZERO, 0);
    }

    boolean mayReturnAt(Run next) {
        return lost.toDouble() > 0 && next.time() <= lostUntil;
    }

    Footing after(Move move, Run next, CounterRule rule) {
        boolean open = mayReturnAt(next);
        if (move == Move.RESTART || move == Move.SWAP) {
            Num fall = move == Move.RESTART ? run.value() : Steps.rise(next.value(), run.value());
            if (!open || fall.toDouble() * NOISE > lost.toDouble()) {
                return new Footing(next, fall, Math.min(rule.deadline(next.time()), next.time() + LONGEST_DIP));
            }
        }
        return open && move != Move.RETURN ? new Footing(next, lost, lostUntil) : first(next);
    }

    Num growth(Move move, Run next, CounterRule rule) {
        Num wrap = rule.wrap();
        return switch (move) {
            case CLIMB -> Steps.rise(run.value(), next.value());
            case WRAP -> wrap == null ? Num.ZERO : Steps.rise(Steps.minus(run.value(), wrap), next.value());
            case RESTART -> Steps.rise(Num.ZERO, next.value());
            case RETURN -> Steps.rise(lost, Steps.rise(run.value(), next.value()));
            case SWAP -> Num.ZERO;
        };
    }

    void write(Encoder out) {
        run.write(out);
        out.value(lost).signed(lostUntil);
    }

    static Footing read(Decoder in) {
        return new Footing(Run.read(in), in.number(), in.signed());
    }
}
