package weir.fold;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.expression.Expression;
import weir.expression.Expressions;
import weir.filter.Ordering;
import weir.time.Times;
import weir.value.Path;
import weir.value.TreeBuilder;
import weir.value.Value;
import weir.window.EpisodeSettings;

/**
 * Finds the episodes of a condition. It tests that after all entries of each time, and wherever a value runs out. A <i>stretch</i>
 * is a time in which it holds. One of at least {@code for} starts an episode, which takes in those that follow within {@code gap}.
 */
final class ConditionDetector implements EpisodeDetector {
    private static final long NONE = Times.NEVER;

    private enum Truth {
        HOLDS,
        FAILS,
        NO_VALUE
    }

    /** An expression, with the place of each of its inputs among those of the detector. */
    private final class Clause implements Expression.Past {
        private final Expression expression;
        private final int[] places;
        private final Value[] arguments;
        private long testedAt;

        Clause(Expression expression, List<Path> all) {
            this.expression = expression;
            places = expression.inputs().stream().mapToInt(all::indexOf).toArray();
            arguments = new Value[places.length];
        }

        Truth at(long when) {
            boolean lacksValue = false;
            for (int at = 0; at < places.length; at++) {
                arguments[at] = inputs.valueAt(places[at], when);
                lacksValue |= arguments[at].isNull();
            }
            testedAt = when;
            Value result = expression.evaluate(arguments, when, this);
            return Expressions.isTrue(result)
                    ? Truth.HOLDS
                    : lacksValue && result.isNull() ? Truth.NO_VALUE : Truth.FAILS;
        }

        /** A held value keeps its previous one, so {@code v - prev(v)} holds between readings as it would if it were derived. */
        private long pastOf(int input) {
            return expression.readsNow(expression.inputs().get(input)) ? inputs.readAt(places[input]) : testedAt;
        }

        @Override
        public Value previous(int input) {
            LastValues.Since before = inputs.before(places[input], pastOf(input));
            return before == null ? Value.NULL : before.value();
        }

        @Override
        public Value secondsSince(int input) {
            LastValues.Since before = inputs.before(places[input], pastOf(input));
            return before == null ? Value.NULL : Times.seconds(pastOf(input) - before.time());
        }
    }

    private final List<Path> by;
    private final long delay;
    private final long gap;
    private final ConditionInputs inputs;
    private final @Nullable Clause condition;
    private final @Nullable Clause until;

    /** The condition has been followed up to this time, and has yet to be tested at it. */
    private long time = -Times.NEVER;

    private long stretchStart = NONE;
    private final Value[] byValues;
    private long episodeStart = NONE;

    /** While an episode has no stretch: since when, and whether that is for want of a value. */
    private long pauseStart;

    private boolean ranOut;

    ConditionDetector(AggregationPlan plan, EpisodeSettings settings, @Nullable Decoder in) {
        // The fields of by come first among them.
        List<Path> all = settings.inputs();
        by = settings.by();
        delay = settings.delay().longest();
        gap = settings.gap().longest();
        inputs = new ConditionInputs(plan, all, settings.recalled());
        condition = settings.condition() == null ? null : new Clause(settings.condition(), all);
        until = settings.until() == null ? null : new Clause(settings.until(), all);
        byValues = new Value[by.size()];
        Arrays.fill(byValues, Value.NULL);
        if (in != null) {
            read(in);
        }
    }

    @Override
    public void read(Entry entry, Consumer<Episode> found) {
        if (!entry.isWithdrawn()) {
            advanceTo(entry.time(), found);
            inputs.read(entry);
        }
    }

    @Override
    public void advanceTo(long next, Consumer<Episode> found) {
        for (long when = time; when < next; when = inputs.nextEndAfter(when)) {
            catchUp(when, found);
            test(when, found);
        }
        time = Math.max(time, next);
        catchUp(time, found);
    }

    /** A stretch or a pause that has lasted until that time may have become long enough. */
    private void catchUp(long when, Consumer<Episode> found) {
        if (episodeStart == NONE) {
            episodeStart = stretchStart != NONE && when - stretchStart >= delay ? stretchStart : NONE;
        } else if (stretchStart == NONE && when - pauseStart >= gap) {
            TreeBuilder values = new TreeBuilder(by.size());
            for (int at = 0; at < byValues.length; at++) {
                values.put(by.get(at).inRow(), byValues[at]);
            }
            found.accept(new Episode(
                    episodeStart,
                    pauseStart,
                    episodeStart + Math.max(delay, 1),
                    pauseStart + Math.max(gap, 1),
                    ranOut,
                    values.build()));
            episodeStart = NONE;
        }
    }

    private void test(long when, Consumer<Episode> found) {
        Truth holds = truthAt(when);
        Truth goesOn = holds == Truth.HOLDS ? sameValuesAt(when) : holds;
        if (stretchStart != NONE && goesOn != Truth.HOLDS) {
            stretchStart = NONE;
            pauseStart = when;
            ranOut = goesOn == Truth.NO_VALUE;
            catchUp(when, found);
        }
        if (stretchStart == NONE && holds == Truth.HOLDS) {
            stretchStart = when;
            Arrays.setAll(byValues, at -> inputs.valueAt(at, when));
        }
    }

    private Truth truthAt(long when) {
        if (!inputs.keyReportsAt(when)
                || (!by.isEmpty() && inputs.valueAt(0, when).isNull())) {
            return Truth.NO_VALUE;
        }
        Truth starts = condition == null ? Truth.HOLDS : condition.at(when);
        if (until == null || starts == Truth.NO_VALUE) {
            return starts;
        }
        return switch (until.at(when)) {
            case HOLDS -> Truth.FAILS;
            case FAILS -> stretchStart == NONE ? starts : Truth.HOLDS;
            case NO_VALUE -> Truth.NO_VALUE;
        };
    }

    /** Whether the fields of {@code by} are as they were at the stretch's start. 2, 2.0 and "2" are the same value. */
    private Truth sameValuesAt(long when) {
        Truth same = Truth.HOLDS;
        for (int at = 0; at < byValues.length && same != Truth.FAILS; at++) {
            Value value = inputs.valueAt(at, when);
            if (!value.equals(byValues[at]) && !Ordering.matches(value, byValues[at])) {
                same = value.isNull() ? Truth.NO_VALUE : Truth.FAILS;
            }
        }
        return same;
    }

    @Override
    public long undecidedFrom() {
        return Math.min(time, Math.min(episodeStart, stretchStart));
    }

    @Override
    public void assumeEpisode() {
        if (stretchStart == NONE) {
            stretchStart = time;
            Arrays.setAll(byValues, at -> inputs.valueAt(at, time));
        }
        episodeStart = undecidedFrom();
    }

    @Override
    public byte[] toBytes() {
        Encoder out = new Encoder().signed(time);
        inputs.write(out, time);
        out.flag(episodeStart != NONE);
        if (episodeStart != NONE) {
            out.count(time - episodeStart);
        }
        out.flag(stretchStart != NONE);
        if (stretchStart != NONE) {
            // Within an episode it does not matter when the stretch began.
            out.count(episodeStart == NONE ? time - stretchStart : 0);
            Arrays.stream(byValues).forEach(out::value);
        } else if (episodeStart != NONE) {
            out.count(time - pauseStart).flag(ranOut);
        }
        return out.toBytes();
    }

    private void read(Decoder in) {
        time = in.signed();
        inputs.read(in, time);
        episodeStart = in.flag() ? time - in.count() : NONE;
        if (in.flag()) {
            stretchStart = time - in.count();
            Arrays.setAll(byValues, at -> in.value());
        } else if (episodeStart != NONE) {
            pauseStart = time - in.count();
            ranOut = in.flag();
        }
    }
}
