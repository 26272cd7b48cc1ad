package weir.backfill;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.OperatorContext;
import weir.fold.AggregationPlan;
import weir.store.Store;
import weir.time.Interval;
import weir.value.SeriesKey;
import weir.window.Ranges;

/** Every {@link Loss} of a pipeline, and how much of each backfills have made up for in one partition. */
final class Losses {
    private static final byte[] FIRST = {'M'};
    private static final byte[] AFTER_LAST = {'N'};
    private static final char OF_SERIES = 'J';

    /**
     * @param backfilled for some series, each of which has an entry of its own
     * @param whole for every series
     */
    record Known(Loss loss, Ranges backfilled, Ranges whole) {}

    private final Store store;
    private final long hold;

    Losses(OperatorContext context) {
        store = context.store();
        AggregationPlan plan = context.plan();
        hold = (plan.carries() && !plan.spans()) || plan.looksBack()
                ? plan.holds().longest()
                : 0;
    }

    /** Its times, and those for which a lost value would have been held. */
    Interval reachOf(Loss loss) {
        return new Interval(loss.times().start(), loss.times().end() + hold);
    }

    List<Known> all() {
        return in(store);
    }

    static List<Known> in(Store store) {
        List<Known> all = new ArrayList<>();
        store.forEach(FIRST, AFTER_LAST, entry -> all.add(read(entry.value())));
        return all;
    }

    /** Returns whether it is a new one. */
    boolean put(Loss loss) {
        byte[] stored = store.get(keyOf(loss));
        Known before = stored == null ? new Known(loss, new Ranges(), new Ranges()) : read(stored);
        write(new Known(loss, before.backfilled, before.whole));
        return stored == null;
    }

    /** A backfill has replaced that range of one series. */
    void backfilled(List<Known> losses, SeriesKey series, Interval range) {
        for (Known known : losses) {
            Loss loss = known.loss;
            if (reachOf(loss).overlaps(range)) {
                Ranges ranges = backfilledOf(loss, series);
                ranges.add(range);
                Encoder out = Encoder.extended(32);
                ranges.write(out);
                store.put(keyOf(loss, series), out.toBytes());
            }
        }
    }

    /** A backfill of the range has ended. */
    void backfilled(Interval range, boolean allSeries) {
        for (Known known : all()) {
            if (reachOf(known.loss).overlaps(range)) {
                (allSeries ? known.whole : known.backfilled).add(range);
                write(known);
            }
        }
    }

    Ranges backfilledOf(Loss loss, SeriesKey series) {
        Decoder in = store.open(keyOf(loss, series));
        return in == null ? new Ranges() : new Ranges().read(in);
    }

    /** The parts of the interval that none of the ranges holds. */
    static List<Interval> outside(Interval interval, Ranges... all) {
        List<Interval> parts = new ArrayList<>();
        long from = interval.start();
        for (Interval held : Stream.of(all)
                .flatMap(ranges -> ranges.stretches().stream())
                .sorted()
                .toList()) {
            parts.add(new Interval(from, Math.min(held.start(), interval.end())));
            from = Math.max(from, held.end());
        }
        parts.add(new Interval(from, interval.end()));
        parts.removeIf(part -> part.start() >= part.end());
        return parts;
    }

    private void write(Known known) {
        Encoder out = known.loss.write(Encoder.extended(96));
        known.backfilled.write(out);
        known.whole.write(out);
        store.put(keyOf(known.loss), out.toBytes());
    }

    private static Known read(byte[] stored) {
        Decoder in = Decoder.versioned(stored);
        return new Known(Loss.read(in), new Ranges().read(in), new Ranges().read(in));
    }

    private static byte[] keyOf(Loss loss) {
        return new Encoder().raw(FIRST).fixed(loss.id()).toBytes();
    }

    private static byte[] keyOf(Loss loss, SeriesKey series) {
        Encoder prefix = new Encoder().count(OF_SERIES).fixed(loss.id());
        return prefix.raw(series.bytes()).toBytes();
    }
}
