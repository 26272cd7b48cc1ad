package weir.counter;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict.Kind;
import weir.value.Moment;
import weir.value.Num;
import weir.value.Times;

/**
 * Judges one counter's readings, in time order. An ordinary step is decided by the next one. Anything else stays
 * undecided until the cheapest {@link Story} has gone on from it for a few true readings. The state is small, and
 * depends only on the recent past.
 */
public final class Judge {
    private static final int MOST_UNDECIDED = 24;
    /** How many true runs must follow one that was in doubt. */
    private static final int WITNESSES = 8;
    /** An ordinary step is at most this many times the usual one. */
    private static final int ORDINARY = 4;
    /** Noise has fallen back this often, each time within as many readings. */
    private static final int FLICKERS = 3;
    /** Noise is this many times smaller than the level before it. */
    private static final int NOISE_BELOW = 50;

    private final CounterRule rule;
    private final Pace pace;
    private final List<Run> undecided = new ArrayList<>();
    private @Nullable Footing footing;
    /** Of a fall since the footing whose runs had to be decided for want of room. */
    private long deadline = Times.NEVER;

    private @Nullable Story story;

    public Judge(CounterRule rule) {
        this(rule, new Pace());
    }

    private Judge(CounterRule rule, Pace pace) {
        this.rule = rule;
        this.pace = pace;
    }

    /**
     * Takes the next reading, and gives the verdicts that it makes final.
     *
     * @return true if the reading gets a verdict, now or later; false if it only follows the one before, and shares its
     *     fate without any growth
     */
    public boolean read(Moment at, Num value, Verdicts out) {
        if (value.number() == null) {
            return false;
        }
        story = null;
        int last = undecided.size() - 1;
        if (last >= 0 && (undecided.get(last).value().compareTo(value) == 0 || isNoise(value.toDouble()))) {
            undecided.set(last, undecided.get(last).repeatedAt(at.time()));
            return false;
        }
        undecided.add(Run.of(at, value));
        decideOrdinary(out);
        if (undecided.size() > WITNESSES) {
            decideByStory(out);
            decideOrdinary(out);
        }
        return true;
    }

    /** Gives the verdicts that the undecided runs get if nothing more comes. */
    public void provisional(Verdicts out) {
        Footing from = footing;
        if (from != null && undecided.size() == 1 && isOrdinary(from.run(), undecided.get(0))) {
            Run run = undecided.get(0);
            out.accept(run.at(), new Verdict(Kind.CLIMB, from.growth(Move.CLIMB, run, rule)));
        } else if (!undecided.isEmpty()) {
            List<Verdict> verdicts = story().verdicts(story().trueRuns(Stretch::atEnd));
            for (int at = 0; at < verdicts.size(); at++) {
                out.accept(undecided.get(at).at(), verdicts.get(at));
            }
        }
    }

    private Story story() {
        if (story == null) {
            story = new Story(footing, deadline, undecided, pace, rule);
        }
        return story;
    }

    private void decideOrdinary(Verdicts out) {
        while (footing != null
                && undecided.size() > 1
                && isOrdinary(footing.run(), undecided.get(0))
                && undecided.get(0).isBelow(undecided.get(1))
                && (undecided.size() == 2 || undecided.get(1).isBelow(undecided.get(2)))) {
            Run run = undecided.remove(0);
            Num growth = footing.growth(Move.CLIMB, run, rule);
            out.accept(run.at(), new Verdict(Kind.CLIMB, growth));
            advance(footing.after(Move.CLIMB, run, rule), Move.CLIMB, growth);
        }
    }

    private boolean isOrdinary(Run from, Run to) {
        return !to.isBelow(from)
                && deadline == Times.NEVER
                && Steps.size(from.value(), to.value()) <= ORDINARY * pace.usual(to.time() - from.until(), 0);
    }

    private void decideByStory(Verdicts out) {
        List<Link> trueRuns = story().trueRuns(Stretch::soFar);
        int sure = trueRuns.size() - WITNESSES;
        int count = Math.max(sure > 0 ? trueRuns.get(sure - 1).index() + 1 : 0, undecided.size() - MOST_UNDECIDED);
        if (count == 0) {
            return;
        }
        List<Verdict> verdicts = story().verdicts(trueRuns);
        int next = 0;
        for (int at = 0; at < count; at++) {
            Run run = undecided.get(at);
            out.accept(run.at(), verdicts.get(at));
            if (next < trueRuns.size() && trueRuns.get(next).index() == at) {
                Link link = trueRuns.get(next++);
                advance(link.footing(), link.move(), link.growth());
            } else if (footing != null && verdicts.get(at).kind() == Kind.JITTER) {
                footing = footing.heldUntil(run.until());
            } else if (footing != null) {
                deadline = Math.min(deadline, footing.deadline(run, rule));
                pace.noteFault(run.time());
            }
        }
        undecided.subList(0, count).clear();
        story = null;
    }

    private void advance(Footing next, Move move, Num growth) {
        if (footing != null && move.isStep()) {
            long time = next.run().time();
            pace.learn(growth.toDouble(), time - footing.run().until(), time);
        }
        footing = next;
        deadline = Times.NEVER;
    }

    /**
     * Whether the counter has fallen to zero and flickers there, and this is more of the same. Were each flicker a run,
     * there would be no room to wait for the end of a long dropout.
     */
    private boolean isNoise(double height) {
        if (footing == null) {
            return false;
        }
        double band = 0;
        int flickers = 0;
        for (int at = undecided.size() - 1; at >= 0; at--) {
            Run run = undecided.get(at);
            Run before = at > 0 ? undecided.get(at - 1) : footing.run();
            band = Math.max(band, Math.abs(run.height()));
            if (flickers >= FLICKERS && Math.min(before.height(), footing.run().height()) > NOISE_BELOW * band) {
                return Math.abs(height) <= 2 * band;
            }
            flickers += run.isBelow(before) && before.count() <= FLICKERS ? 1 : 0;
        }
        return false;
    }

    public void write(Encoder out) {
        pace.write(out);
        out.flag(footing != null);
        if (footing != null) {
            footing.write(out);
        }
        out.flag(deadline != Times.NEVER);
        if (deadline != Times.NEVER) {
            out.signed(deadline);
        }
        out.count(undecided.size());
        undecided.forEach(run -> run.write(out));
    }

    public static Judge read(Decoder in, CounterRule rule) {
        Judge judge = new Judge(rule, Pace.read(in));
        judge.footing = in.flag() ? Footing.read(in) : null;
        judge.deadline = in.flag() ? in.signed() : Times.NEVER;
        for (int left = in.below(MOST_UNDECIDED + 1); left > 0; left--) {
            judge.undecided.add(Run.read(in));
        }
        return judge;
    }
}
