package weir.engine.operators.span;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.engine.OperatorContext;
import weir.engine.operators.window.Window;
import weir.engine.operators.window.WindowOperator;
import weir.engine.operators.window.WindowedSeries;
import weir.engine.state.Footprint;
import weir.message.InputSettings;
import weir.message.Reading;
import weir.message.Rejection;
import weir.row.RowFitter;
import weir.time.Interval;
import weir.value.SeriesKey;

/** Keeps each record in a window of its own span, where a later one with the same span replaces it, and fires that at once. */
public final class SpanOperator extends WindowOperator {
    public SpanOperator(OperatorContext context) {
        super(context, new SpanEvaluator(context));
    }

    @Override
    public Interval windowOf(WindowedSeries series, Reading reading) {
        long length = Objects.requireNonNull(reading.span()).length();
        return new Interval(reading.time(), reading.time() + length);
    }

    @Override
    protected @Nullable Rejection add(WindowedSeries series, Reading reading, long now) {
        Interval span = windowOf(series, reading);
        Window window = series.fetch(span);
        if (window == null ? series.expired().holds(reading.time()) : window.isExpired()) {
            return tooLate(reading);
        }
        int room = context.pipeline().roomFor(series.key());
        if (!RowFitter.fits(reading.fields(), room)) {
            return Footprint.tooLarge(room);
        }
        window = window == null ? series.open(span) : window;
        window.addReading(reading.time(), now);
        if (!window.records().isEmpty() && replaces(window.records().get(0), reading)) {
            context.sink().spanReplaced(series.key(), span.start());
        }
        window.setRecords(keep(window.records(), reading.withoutMessage()));
        context.budget().spend(reading.fields().weight());
        return null;
    }

    private boolean replaces(Reading kept, Reading reading) {
        return !kept.isWithdrawal()
                && !reading.isWithdrawal()
                && context.plan().replacesValue(kept.fields(), reading.fields());
    }

    private static SeriesKey sourceOf(Reading reading) {
        return Objects.requireNonNull(reading.span()).source();
    }

    /**
     * The one that counts comes first. Under {@code duplicates: drop} that is the first after the last tombstone. That tombstone
     * and the repeats are kept behind it, since another tombstone may yet come between.
     */
    private List<Reading> keep(List<Reading> earlier, Reading reading) {
        if (reading.isWithdrawal()
                && !earlier.isEmpty()
                && !sourceOf(earlier.get(0)).equals(sourceOf(reading))) {
            // A lookup has given the key to another device, whose record this does not take back.
            return earlier;
        }
        if (context.plan().duplicates() != InputSettings.Duplicates.DROP) {
            return earlier.isEmpty() || reading.moment().isAfter(earlier.get(0).moment()) ? List.of(reading) : earlier;
        }
        List<Reading> all = new ArrayList<>(earlier);
        all.add(reading);
        all.sort(Comparator.comparing(Reading::moment));
        for (int at = all.size() - 1; at > 0; at--) {
            if (all.get(at).isWithdrawal()) {
                all.subList(0, at).clear();
                break;
            }
        }
        if (all.size() > 1 && all.get(0).isWithdrawal()) {
            Collections.swap(all, 0, 1);
        }
        return all;
    }

    @Override
    protected void afterAdding(WindowedSeries series, Window window, Reading reading, long now) {
        fire(series, window, now, false);
    }

    @Override
    protected boolean windowsOverlap() {
        return true;
    }
}
