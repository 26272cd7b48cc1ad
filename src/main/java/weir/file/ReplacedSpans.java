package weir.file;

import java.util.Optional;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.value.Value;
import weir.value.Wording;

/** Counts the times that a span was sent again with another value. Thread-safe. */
public final class ReplacedSpans {
    private long count;
    private long earliest = Times.NEVER;
    private SeriesKey series = SeriesKey.of();

    public synchronized void add(SeriesKey key, long start) {
        count++;
        if (start < earliest || (start == earliest && key.compareTo(series) < 0)) {
            earliest = start;
            series = key;
        }
    }

    /** Empty if there were none. It names one, since a key that lacks a field has the same effect as a correction. */
    public synchronized Optional<String> sentence() {
        if (count == 0) {
            return Optional.empty();
        }
        return Optional.of((count == 1
                        ? "1 span was replaced by another value:"
                        : count + " spans were replaced by another value, the earliest:")
                + (series.texts().isEmpty() ? "" : " " + Wording.quote(new Value.Items(series.texts()))) + " at "
                + Times.iso(earliest));
    }
}
