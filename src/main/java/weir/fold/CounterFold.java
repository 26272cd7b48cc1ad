package weir.fold;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.aggregate.Counter;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.counter.CounterSettings;
import weir.counter.Verdict;
import weir.counter.Verdict.Kind;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Num;
import weir.window.WindowSpec;

/**
 * The {@link Fold}'s part for one counter whose steps are shared. A step that leaves its window is known from its first reading
 * on, by the {@link NextReading} there, so each window can take its share without looking ahead.
 */
final class CounterFold {
    /** A step across more edges counts whole at its later reading, so that one reading cannot make rows without end. */
    static final int MOST_EDGES = 10_000;

    private static final long UNREAD = -Times.NEVER;

    private final AggregationPlan plan;
    private final WindowSpec spec;
    private final Counter counter;
    private final CounterSettings settings;

    /** When its last true reading was taken. */
    private long lastRead = UNREAD;

    private boolean allWhole = true;
    private @Nullable NextReading next;

    /** Steps to readings with a span, which are taken at its end and so may lie beyond their window. */
    private List<CounterStep> stepsBeyondWindow = List.of();

    CounterFold(AggregationPlan plan, WindowSpec spec, Counter counter) {
        this.plan = plan;
        this.spec = spec;
        this.counter = counter;
        settings = plan.settingsOf(counter);
    }

    /** Returns the verdict with as much of its growth as the reading's own window is to count now. */
    Verdict add(Entry entry, Interval window, Num value, Verdict verdict, PartialAggregate into) {
        allWhole = allWhole && isWhole(value);
        if (verdict.kind() == Kind.GLITCH) {
            return verdict;
        }
        long readAt = Math.max(lastRead, entry.readAt());
        if (lastRead == UNREAD || verdict.kind() == Kind.BASELINE) {
            long sureFrom = readAt - settings.toleranceFor(spec.rowOf(window));
            into.markEstimated(window.start() < sureFrom);
            into.markSureFrom(sureFrom);
        }
        CounterStep step = next == null && readAt <= window.end() ? null : stepInto(window, readAt, verdict, into);
        if (!stepsBeyondWindow.isEmpty()) {
            stepsBeyondWindow = stepsBeyondWindow.stream()
                    .filter(earlier -> earlier.to() > window.start())
                    .toList();
        }
        lastRead = readAt;
        next = entry.next(counter);
        if (step == null) {
            return verdict;
        }
        if (step.to() > window.end()) {
            stepsBeyondWindow = with(stepsBeyondWindow, step);
        }
        return new Verdict(verdict.kind(), step.to() > window.end() ? Num.ZERO : step.shareOf(window));
    }

    /** The step to a reading, as far as earlier windows have not had it. Null if it counts whole in the reading's window. */
    private @Nullable CounterStep stepInto(Interval window, long readAt, Verdict verdict, PartialAggregate into) {
        CounterStep announced = announcedStep();
        if (announced == null || announced.from() >= window.start()) {
            long from = Math.max(lastRead, window.start());
            return readAt > window.end() && isShared(from, readAt, verdict)
                    ? step(from, readAt, verdict.growth())
                    : null;
        }
        if (announced.to() == readAt && announced.growth().equals(verdict.growth())) {
            return announced;
        }
        // The earlier windows are final, and have had their shares of another step than it has turned out to be.
        BigDecimal rest = verdict.growth()
                .toDecimal()
                .subtract(announced
                        .shareOf(new Interval(-Times.NEVER, window.start()))
                        .toDecimal());
        if (rest.signum() < 0 && !counter.isSigned()) {
            into.markEstimated(true);
            rest = BigDecimal.ZERO;
        }
        return step(
                window.start(),
                Math.max(readAt, window.start() + 1),
                verdict.growth() instanceof Num.Real || !announced.whole()
                        ? Num.of(rest.doubleValue())
                        : Num.of(rest.toBigInteger()));
    }

    private @Nullable CounterStep announcedStep() {
        long to = next == null ? UNREAD : Math.max(lastRead, next.time());
        return next != null && isShared(lastRead, to, next.verdict())
                ? step(lastRead, to, next.verdict().growth())
                : null;
    }

    private CounterStep step(long from, long to, Num growth) {
        return new CounterStep(from, to, growth, allWhole && isWhole(growth));
    }

    private boolean isShared(long from, long to, Verdict verdict) {
        boolean ordinary = verdict.kind() == Kind.CLIMB || verdict.kind() == Kind.WRAP || verdict.kind() == Kind.JITTER;
        return ordinary && plan.cycles() == null && spec.grid().edgesBetween(from, to) <= MOST_EDGES;
    }

    private static boolean isWhole(Num number) {
        return !(number instanceof Num.Real real) || real.value() == Math.rint(real.value());
    }

    private List<CounterStep> openSteps() {
        CounterStep announced = announcedStep();
        if (announced == null) {
            return stepsBeyondWindow;
        }
        return stepsBeyondWindow.isEmpty() ? List.of(announced) : with(stepsBeyondWindow, announced);
    }

    private static List<CounterStep> with(List<CounterStep> steps, CounterStep next) {
        List<CounterStep> all = new ArrayList<>(steps);
        all.add(next);
        return all;
    }

    /** After all readings of the window: adds its shares of the steps that no reading there has completed. */
    void addShares(Interval window, PartialAggregate into) {
        for (CounterStep step : openSteps()) {
            if (step.spans(window)) {
                into.addShare(counter, step.shareOf(window), step.spansAllOf(window));
            }
        }
    }

    /** After all readings of the row. */
    boolean spansAllOf(Interval row) {
        return openSteps().stream().anyMatch(step -> step.spansAllOf(row));
    }

    /** After all readings before an edge, as are the methods below. */
    boolean sharesBeyond(long edge) {
        return openSteps().stream().anyMatch(step -> step.to() > edge);
    }

    /** The start of the earliest step that the window before the edge shares with a reading at or after it; else the edge. */
    long sharedFrom(long edge) {
        return openSteps().stream().mapToLong(CounterStep::from).reduce(edge, Math::min);
    }

    /** Whether the step across the edge is 0, or a true reading within the tolerance pins down what came before the edge. */
    boolean isSureAt(long edge) {
        if (lastRead == UNREAD) {
            return true;
        }
        if (next != null) {
            Verdict across = next.verdict();
            if (across.doubtful() || across.kind() == Kind.NEW_BASELINE) {
                return false;
            }
            if (lastRead <= edge && across.growth().toDouble() == 0) {
                return true;
            }
        }
        return distanceToReading(edge) <= settings.toleranceFor(spec.rowOf(spec.windowOf(edge - 1)));
    }

    private long distanceToReading(long edge) {
        long nearest = Math.abs(lastRead - edge);
        for (CounterStep step : stepsBeyondWindow) {
            nearest = Math.min(nearest, Math.min(Math.abs(step.from() - edge), Math.abs(step.to() - edge)));
        }
        // A step that counts whole after the edge takes along what grew before it, however near its later reading is.
        return next == null || announcedStep() == null ? nearest : Math.min(nearest, Math.abs(next.time() - edge));
    }

    /** Whether a reading at that time would lie within the step across the edge, and so change the shares on both sides. */
    boolean wouldSplitStep(long edge, long time) {
        return plan.cycles() == null && (time < edge ? time >= lastRead : next != null && time < next.time());
    }

    /** When its last true reading was taken; long ago if there is none. */
    long lastRead() {
        return lastRead;
    }

    /** When its next true reading was taken, as far as that is noted; else its last. */
    long nextRead() {
        return next == null ? lastRead : next.time();
    }

    boolean isSilentAt(long time) {
        return lastRead != UNREAD && time - lastRead > plan.forget();
    }

    void write(Encoder out) {
        out.signed(lastRead)
                .flag(allWhole)
                .optional(next, NextReading::write)
                .list(stepsBeyondWindow, CounterStep::write);
    }

    void read(Decoder in) {
        lastRead = in.signed();
        allWhole = in.flag();
        next = in.optional(NextReading::read);
        stepsBeyondWindow = in.list(CounterStep::read);
    }
}
