package weir.counter;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Verdict.Kind;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Num;

/**
 * Classifies one counter's readings, in time order. An ordinary step is decided by the next one. Anything else stays
 * undecided until the cheapest {@link ViterbiPath} has gone on from it for a few true readings. The state is small, and
 * depends only on the recent past.
 */
public final class Classifier {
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
    private @Nullable Anchor anchor;
    /** Of a fall since the anchor whose runs had to be decided for want of room. */
    private long deadline = Times.NEVER;

    private @Nullable ViterbiPath path;

    public Classifier(CounterRule rule) {
        this(rule, new Pace());
    }

    private Classifier(CounterRule rule, Pace pace) {
        this.rule = rule;
        this.pace = pace;
    }

    /**
     * Takes the next reading, and gives the verdicts that it makes final, in the order of their readings.
     *
     * @return true if the reading gets a verdict, now or later; false if it only follows the one before, and shares its
     *     fate without any growth
     */
    public boolean read(Moment at, Num value, BiConsumer<Moment, Verdict> out) {
        if (value.number() == null) {
            return false;
        }
        path = null;
        int last = undecided.size() - 1;
        if (last >= 0 && (undecided.get(last).value().compareTo(value) == 0 || isNoise(value.toDouble()))) {
            undecided.set(last, undecided.get(last).repeatedAt(at.time()));
            return false;
        }
        undecided.add(Run.of(at, value));
        decideOrdinary(out);
        if (undecided.size() > WITNESSES) {
            decideByPath(out);
            decideOrdinary(out);
        }
        return true;
    }

    /** Gives the verdicts that the undecided runs get if nothing more comes. */
    public void provisional(BiConsumer<Moment, Verdict> out) {
        Anchor from = anchor;
        if (from != null && undecided.size() == 1 && isOrdinary(from.run(), undecided.get(0))) {
            Run run = undecided.get(0);
            out.accept(run.at(), new Verdict(Kind.CLIMB, from.growth(Move.CLIMB, run, rule), run.contested()));
        } else if (!undecided.isEmpty()) {
            List<Verdict> verdicts =
                    path().verdicts(path().trueRuns(Stretch::atEnd, 0), Stretch::atEnd, undecided.size());
            for (int at = 0; at < verdicts.size(); at++) {
                tell(undecided.get(at), verdicts.get(at), out);
            }
        }
    }

    /** How many readings have yet to get their verdict. */
    public int undecided() {
        return undecided.size();
    }

    /** False if nothing is undecided but one ordinary step. */
    public boolean isInDoubt() {
        return !undecided.isEmpty()
                && (anchor == null || undecided.size() > 1 || !isOrdinary(anchor.run(), undecided.get(0)));
    }

    private ViterbiPath path() {
        if (path == null) {
            path = new ViterbiPath(anchor, deadline, undecided.toArray(new Run[0]), pace, rule);
        }
        return path;
    }

    private void decideOrdinary(BiConsumer<Moment, Verdict> out) {
        while (anchor != null
                && undecided.size() > 1
                && isOrdinary(anchor.run(), undecided.get(0))
                && undecided.get(0).isBelow(undecided.get(1))
                && (undecided.size() == 2 || undecided.get(1).isBelow(undecided.get(2)))) {
            Run run = undecided.remove(0);
            Num growth = anchor.growth(Move.CLIMB, run, rule);
            out.accept(run.at(), new Verdict(Kind.CLIMB, growth, run.contested()));
            advance(anchor.after(Move.CLIMB, run, rule), Move.CLIMB, growth);
        }
    }

    private boolean isOrdinary(Run from, Run to) {
        double step = Steps.size(from.value(), to.value());
        long elapsed = to.time() - from.until();
        boolean goesOn = !to.isBelow(from) && deadline == Times.NEVER;
        return goesOn && step <= ORDINARY * pace.usual(elapsed, 0) && rule.allows(step, elapsed);
    }

    private void decideByPath(BiConsumer<Moment, Verdict> out) {
        int overflow = undecided.size() - MOST_UNDECIDED;
        List<TrellisNode> trueRuns = path().trueRuns(Stretch::soFar, overflow > 0 ? 0 : WITNESSES + 1);
        int sure = trueRuns.size() - WITNESSES;
        int count = Math.max(sure > 0 ? trueRuns.get(sure - 1).index() + 1 : 0, overflow);
        if (count == 0) {
            return;
        }
        List<Verdict> verdicts = path().verdicts(trueRuns, Stretch::soFar, count);
        if (verdicts.get(count - 1).doubtful()) {
            // The doubt may reach into the runs that stay undecided, which are marked below.
            verdicts = path().verdicts(trueRuns, Stretch::soFar, undecided.size());
        }
        int next = 0;
        for (int at = 0; at < count; at++) {
            Run run = undecided.get(at);
            tell(run, verdicts.get(at), out);
            if (next < trueRuns.size() && trueRuns.get(next).index() == at) {
                TrellisNode node = trueRuns.get(next++);
                advance(node.anchor(), node.move(), node.growth());
            } else if (anchor != null && verdicts.get(at).kind() == Kind.JITTER) {
                anchor = anchor.heldUntil(run.until());
            } else if (anchor != null) {
                deadline = Math.min(deadline, anchor.deadline(run, rule));
                // An error code owns up to being false, and so casts no doubt on other readings.
                if (!run.looksLikeErrorCode()) {
                    pace.noteFault(run.time());
                }
            }
        }
        // The other explanation is lost with the runs that are decided, so the rest of its stretch is marked now.
        for (int at = count;
                at < verdicts.size()
                        && verdicts.get(at - 1).doubtful()
                        && verdicts.get(at).doubtful();
                at++) {
            undecided.set(at, undecided.get(at).asContested());
        }
        undecided.subList(0, count).clear();
        path = null;
    }

    private static void tell(Run run, Verdict verdict, BiConsumer<Moment, Verdict> out) {
        out.accept(run.at(), run.contested() ? new Verdict(verdict.kind(), verdict.growth(), true) : verdict);
    }

    private void advance(Anchor next, Move move, Num growth) {
        if (anchor != null && move.isStep()) {
            long time = next.run().time();
            pace.learn(growth.toDouble(), time - anchor.run().until(), time);
        }
        anchor = next;
        deadline = Times.NEVER;
    }

    /**
     * Whether the counter has fallen to zero and flickers there, and this is more of the same. Were each flicker a run,
     * there would be no room to wait for the end of a long dropout.
     */
    private boolean isNoise(double height) {
        if (anchor == null) {
            return false;
        }
        double band = 0;
        int flickers = 0;
        for (int at = undecided.size() - 1; at >= 0; at--) {
            Run run = undecided.get(at);
            Run before = at > 0 ? undecided.get(at - 1) : anchor.run();
            band = Math.max(band, Math.abs(run.height()));
            if (flickers >= FLICKERS && Math.min(before.height(), anchor.run().height()) > NOISE_BELOW * band) {
                return Math.abs(height) <= 2 * band;
            }
            flickers += run.isBelow(before) && before.count() <= FLICKERS ? 1 : 0;
        }
        return false;
    }

    public void write(Encoder out) {
        pace.write(out);
        out.optional(anchor, Anchor::write).flag(deadline != Times.NEVER);
        if (deadline != Times.NEVER) {
            out.signed(deadline);
        }
        out.list(undecided, Run::write);
    }

    public static Classifier read(Decoder in, CounterRule rule) {
        Classifier classifier = new Classifier(rule, Pace.read(in));
        classifier.anchor = in.optional(Anchor::read);
        classifier.deadline = in.flag() ? in.signed() : Times.NEVER;
        for (int left = in.below(MOST_UNDECIDED + 1); left > 0; left--) {
            classifier.undecided.add(Run.read(in));
        }
        return classifier;
    }
}
