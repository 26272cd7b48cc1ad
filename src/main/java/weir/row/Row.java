package weir.row;

import org.jspecify.annotations.Nullable;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.Value;

/**
 * A result before {@code output} shapes it.
 *
 * @param key the series' fields by name
 * @param time its window or span; for a row with neither, an empty interval at its time
 * @param figures everything else. The row's own fields win over any of the same name
 * @param lineage tells roll-ups what the figures mean; null if that is not known
 * @param estimated whether it rests on more than the readings show, be that among its figures or not
 * @param episode whether its start alone says which row it is. Its end may then change, and is {@link Times#NEVER} while it is open
 */
public record Row(
        SeriesKey series,
        Fields key,
        Interval time,
        @Nullable Interval cycle,
        long revision,
        Fields figures,
        @Nullable Fields lineage,
        boolean estimated,
        boolean episode) {
    public static final String TIME = "time";
    public static final String WINDOW_START = "window_start";
    public static final String WINDOW_END = "window_end";
    public static final String REVISION = "revision";
    public static final String CYCLE_START = "cycle_start";
    public static final String CYCLE_END = "cycle_end";
    public static final String RESET = "reset";
    public static final String COVERED = "covered";
    public static final String ESTIMATED = "estimated";
    public static final String TRUNCATED = "truncated";
    public static final String OPEN = "open";

    public Row(
            SeriesKey series,
            Fields key,
            Interval time,
            @Nullable Interval cycle,
            long revision,
            Fields figures,
            @Nullable Fields lineage,
            boolean estimated) {
        this(series, key, time, cycle, revision, figures, lineage, estimated, false);
    }

    /** Holds the values that do not fit their columns. Only {@code output} adds it. */
    public static final String RESCUED = "_rescued";

    public Row(SeriesKey series, Fields key, Interval time, @Nullable Interval cycle, long revision, Fields figures) {
        this(series, key, time, cycle, revision, figures, null, false);
    }

    public static boolean hasRescued(Fields shaped) {
        return !shaped.get(RESCUED).isNull();
    }

    /** Whether a later row can replace this one. */
    public boolean hasWindow() {
        return time.length() > 0;
    }

    /** Whether it is an episode that has not ended. */
    public boolean isOpen() {
        return time.end() == Times.NEVER;
    }

    public Row with(Fields otherFigures) {
        return with(otherFigures, lineage);
    }

    public Row with(Fields otherFigures, @Nullable Fields otherLineage) {
        return new Row(series, key, time, cycle, revision, otherFigures, otherLineage, estimated, episode);
    }

    public Row withRevision(long other) {
        return new Row(series, key, time, cycle, other, figures, lineage, estimated, episode);
    }

    public Fields fields(TimeStyle style) {
        Fields.Builder row = new Fields.Builder(key.size() + 5 + figures.size()).putAll(key);
        if (hasWindow()) {
            putWindow(row, style).put(REVISION, Num.of(revision));
        } else {
            row.put(TIME, style.show(time.start()));
        }
        if (cycle != null) {
            row.put(CYCLE_START, style.show(cycle.start())).put(CYCLE_END, style.show(cycle.end()));
        }
        for (int at = 0; at < figures.size(); at++) {
            row.putIfAbsent(figures.name(at), figures.value(at));
        }
        return row.build();
    }

    /** What says which row this is: the series' fields as text, and the window or, of an episode, its start. */
    public Fields identity(TimeStyle style) {
        Fields.Builder identity = new Fields.Builder();
        for (int at = 0; at < key.size(); at++) {
            Value field = key.value(at);
            identity.put(key.name(at), field.isNull() ? field : new Value.Text(field.text()));
        }
        if (episode) {
            return identity.put(WINDOW_START, style.show(time.start())).build();
        }
        return (hasWindow() ? putWindow(identity, style) : identity).build();
    }

    private Fields.Builder putWindow(Fields.Builder row, TimeStyle style) {
        return row.put(WINDOW_START, style.show(time.start()))
                .put(WINDOW_END, isOpen() ? Value.NULL : style.show(time.end()));
    }
}
