package weir.window;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Interval;

/** A set of times in bounded space. Past {@link #LIMIT} separate stretches, the narrowest gap joins the set. */
public final class Ranges {
    public static final int LIMIT = 32;

    private final List<Interval> stretches = new ArrayList<>(2);

    public boolean isEmpty() {
        return stretches.isEmpty();
    }

    /** Whether one more stretch would close a gap. */
    public boolean isFull() {
        return stretches.size() >= LIMIT;
    }

    /** The stretch that holds the time or, failing that, the first one after it. */
    public @Nullable Interval atOrAfter(long time) {
        for (int at = 0; at < stretches.size(); at++) {
            if (stretches.get(at).end() > time) {
                return stretches.get(at);
            }
        }
        return null;
    }

    public boolean holds(long time) {
        Interval stretch = atOrAfter(time);
        return stretch != null && stretch.holds(time);
    }

    public boolean overlaps(Interval range) {
        Interval stretch = atOrAfter(range.start());
        return stretch != null && range.length() > 0 && stretch.overlaps(range);
    }

    public List<Interval> stretches() {
        return List.copyOf(stretches);
    }

    /** Returns the gap that had to join the set, if any. */
    public @Nullable Interval add(Interval added) {
        int at = 0;
        while (at < stretches.size() && stretches.get(at).end() < added.start()) {
            at++;
        }
        stretches.add(at, added);
        while (at + 1 < stretches.size()
                && stretches.get(at + 1).start() <= stretches.get(at).end()) {
            join(at);
        }
        if (stretches.size() <= LIMIT) {
            return null;
        }
        int narrowest = 0;
        for (int gap = 1; gap < LIMIT; gap++) {
            narrowest = gapAfter(gap).length() < gapAfter(narrowest).length() ? gap : narrowest;
        }
        Interval closed = gapAfter(narrowest);
        join(narrowest);
        return closed;
    }

    /** From the first time to the last, of a set that is not empty. */
    public Interval hull() {
        return new Interval(
                stretches.get(0).start(), stretches.get(stretches.size() - 1).end());
    }

    /** It may split a stretch even at the limit; later additions close gaps again. Returns the parts that it removed. */
    public List<Interval> remove(Interval range) {
        List<Interval> removed = new ArrayList<>(0);
        for (int at = stretches.size() - 1; at >= 0; at--) {
            Interval stretch = stretches.get(at);
            Interval common = stretch.intersection(range);
            if (common.length() > 0) {
                removed.add(common);
                stretches.set(at, new Interval(stretch.start(), common.start()));
                stretches.add(at + 1, new Interval(common.end(), stretch.end()));
            }
        }
        stretches.removeIf(stretch -> stretch.length() == 0);
        return removed;
    }

    /** Removes all that comes before the time. */
    public void cutBefore(long time) {
        while (!stretches.isEmpty() && stretches.get(0).start() < time) {
            Interval first = stretches.remove(0);
            if (first.end() > time) {
                stretches.add(0, new Interval(time, first.end()));
            }
        }
    }

    private Interval gapAfter(int at) {
        return new Interval(stretches.get(at).end(), stretches.get(at + 1).start());
    }

    private void join(int at) {
        Interval first = stretches.get(at);
        Interval second = stretches.remove(at + 1);
        stretches.set(at, new Interval(Math.min(first.start(), second.start()), Math.max(first.end(), second.end())));
    }

    public void write(Encoder out) {
        out.count(stretches.size());
        long last = 0;
        for (Interval stretch : stretches) {
            out.signed(stretch.start() - last).count(stretch.length());
            last = stretch.end();
        }
    }

    /** Fills an empty one. */
    public Ranges read(Decoder in) {
        long last = 0;
        for (int left = in.size(); left > 0; left--) {
            long start = last + in.signed();
            last = start + in.count();
            stretches.add(new Interval(start, last));
        }
        return this;
    }
}
