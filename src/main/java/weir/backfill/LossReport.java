package weir.backfill;

import java.util.Comparator;
import weir.row.TimeStyle;
import weir.store.Store;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** The losses that one partition knows of, for people to read. Every partition is told of each loss of its pipeline. */
public final class LossReport {
    private static final int MOST_LISTED = 100;

    private LossReport() {}

    /** The latest first. One that has been backfilled for every series is left out. */
    public static Value of(Store state) {
        return new Value.Items(Losses.in(state).stream()
                .filter(known ->
                        !Losses.outside(known.loss().times(), known.whole()).isEmpty())
                .sorted(Comparator.comparing(
                                (Losses.Known known) -> known.loss().times())
                        .reversed())
                .limit(MOST_LISTED)
                .map(LossReport::show)
                .toList());
    }

    private static Value show(Losses.Known known) {
        Loss loss = known.loss();
        long start = loss.times().start();
        boolean backfilled =
                Losses.outside(loss.times(), known.whole(), known.backfilled()).isEmpty();
        return new Fields.Builder()
                .put("topic", new Value.Text(loss.topic()))
                .put("partition", Num.of(loss.partition()))
                .put("from", start == -Times.NEVER ? Value.NULL : TimeStyle.ISO.show(start))
                .put("to", TimeStyle.ISO.show(loss.times().end()))
                .put("backfilled", Value.Bool.of(backfilled))
                .build();
    }
}
