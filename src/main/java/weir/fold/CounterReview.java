package weir.fold;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.Classifier;
import weir.counter.Steps;
import weir.counter.Verdict;
import weir.counter.Verdict.Kind;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;
import weir.value.Num;
import weir.value.Value;
import weir.window.WindowSpec;

/**
 * The {@link Review}'s part for one counter. It has the {@link Classifier} judge the readings, and tells the last true one in each
 * window which is the next.
 */
final class CounterReview {
    interface Findings {
        /** @param verdict null for a reading that repeats the one before, and shares its fate */
        void verdict(Counter counter, Moment reading, @Nullable Verdict verdict);

        /** @param next null if there is none so far */
        void next(Counter counter, Moment reading, @Nullable NextReading next);

        /** Whether {@link #next} is also for the steps that stay within a window. */
        boolean wantsEveryStep();
    }

    private static final Verdict STOOD_STILL = new Verdict(Kind.CLIMB, Num.ZERO);

    /**
     * A reading without a final verdict, and those that repeat it.
     *
     * @param last null if a released format has not stored it
     */
    private record OpenRun(long readAt, @Nullable Moment last) {}

    private final Counter counter;
    private final WindowSpec spec;
    private final Classifier classifier;
    private final boolean interpolates;

    private final List<OpenRun> open = new ArrayList<>(2);

    /** The last reading of the last run that is decided to be true. */
    private @Nullable Moment lastTrue;

    /** Only of a signed counter. */
    private @Nullable Num lastValue;

    private Interval lastWindow = Interval.at(0);

    CounterReview(AggregationPlan plan, WindowSpec spec, Counter counter, Classifier classifier) {
        this.counter = counter;
        this.spec = spec;
        this.classifier = classifier;
        interpolates = plan.interpolates(counter);
        open.addAll(Collections.nCopies(classifier.undecided(), new OpenRun(0, null)));
    }

    void read(Entry entry, Num value, Findings findings) {
        open.add(new OpenRun(entry.readAt(), entry.moment));
        if (counter.isSigned()) {
            Num before = lastValue;
            lastValue = value;
            decide(
                    entry.moment,
                    before == null
                            ? new Verdict(Kind.BASELINE, Num.ZERO)
                            : new Verdict(Kind.CLIMB, Steps.minus(value, before)),
                    findings);
        } else if (!classifier.read(entry.moment, value, (reading, verdict) -> decide(reading, verdict, findings))) {
            open.remove(open.size() - 1);
            OpenRun run = open.get(open.size() - 1);
            open.set(open.size() - 1, new OpenRun(run.readAt, entry.moment));
            findings.verdict(counter, entry.moment, null);
            link(run.last, entry.moment, entry.readAt(), STOOD_STILL, findings);
        }
    }

    private void decide(Moment reading, Verdict verdict, Findings findings) {
        lastTrue = report(lastTrue, open.remove(0), reading, verdict, findings);
    }

    /** Returns the last true reading after the run. */
    private @Nullable Moment report(
            @Nullable Moment before, OpenRun run, Moment reading, Verdict verdict, Findings findings) {
        findings.verdict(counter, reading, verdict);
        if (verdict.kind() == Kind.GLITCH) {
            return before;
        }
        link(before, reading, Math.max(reading.time(), run.readAt), verdict, findings);
        return run.last;
    }

    private void link(@Nullable Moment from, Moment to, long readAt, Verdict verdict, Findings findings) {
        if (from != null && interpolates) {
            lastWindow = lastWindow.holds(from.time()) ? lastWindow : spec.windowOf(from.time());
            if (findings.wantsEveryStep() || !lastWindow.holds(to.time())) {
                findings.next(counter, from, new NextReading(readAt, verdict));
            }
        }
    }

    /**
     * Reports what stands if nothing more comes, and changes nothing.
     *
     * @param atEnd whether no reading follows, and not just none that this review may go on to
     */
    void conclude(Findings findings, boolean atEnd) {
        List<Map.Entry<Moment, Verdict>> verdicts = new ArrayList<>(open.size());
        classifier.provisional((reading, verdict) -> verdicts.add(Map.entry(reading, verdict)));
        Moment last = lastTrue;
        for (int at = 0; at < verdicts.size(); at++) {
            last = report(
                    last,
                    open.get(at),
                    verdicts.get(at).getKey(),
                    verdicts.get(at).getValue(),
                    findings);
        }
        if (last != null && atEnd && interpolates) {
            findings.next(counter, last, null);
        }
    }

    private @Nullable Moment lastReading() {
        return open.isEmpty() ? lastTrue : open.get(open.size() - 1).last;
    }

    boolean isSilentAt(long time, long forget) {
        Moment last = lastReading();
        return last != null && time - last.time() > forget;
    }

    /** The time of the true reading whose next one is still in doubt; never, if there is none. */
    long undecidedAfter() {
        return lastTrue == null || open.isEmpty() || !interpolates ? Times.NEVER : lastTrue.time();
    }

    /** The time from which its next step is likely to run; never, if its steps are not shared. */
    long stepFrom() {
        Moment from = classifier.isInDoubt() && lastTrue != null ? lastTrue : lastReading();
        return from == null || !interpolates ? Times.NEVER : from.time();
    }

    void writeClassifier(Encoder out) {
        classifier.write(out);
    }

    /** The readings that steps run from. The released formats lack them. */
    void writeReadings(Encoder out) {
        open.forEach(run -> out.signed(run.readAt).optional(run.last, (moment, same) -> out.moment(moment)));
        out.optional(lastTrue, (moment, same) -> out.moment(moment))
                .value(Objects.requireNonNullElse(lastValue, Value.NULL));
    }

    void readReadings(Decoder in) {
        open.replaceAll(unknown -> new OpenRun(in.signed(), in.optional(Decoder::moment)));
        lastTrue = in.optional(Decoder::moment);
        lastValue = in.value().number();
    }
}
