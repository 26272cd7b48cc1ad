package weir.query;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.row.Row;
import weir.row.TimeStyle;
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Path;
import weir.value.Value;
import weir.window.TumblingWindows;

/**
 * A question for key figures, checked as far as the config allows.
 *
 * @param every the windows by which it also groups, if any
 * @param range in which rows start; an open end is {@link Times#NEVER} away
 * @param guard null unless it requires the range to be free of gaps, or marks them
 * @param limit the most results
 */
public record Query(
        Schema schema,
        List<Figure> figures,
        List<Path> groupBy,
        @Nullable TumblingWindows every,
        List<Criterion> filter,
        Interval range,
        @Nullable Guard guard,
        List<SortKey> orderBy,
        int limit) {
    public static final String MISSING = "missing";

    /** Before {@code limit} applies. */
    public static final int MOST_RESULTS = 100_000;

    /**
     * @param interval the unit in which holes are counted; null for the rows' span
     * @param marks whether holes are counted in {@link #MISSING}, and not refused
     */
    public record Guard(@Nullable CalendarDuration interval, long mostRows, boolean marks) {}

    /** @param column of the result */
    public record SortKey(String column, boolean descending) {}

    boolean marksGaps() {
        return guard != null && guard.marks;
    }

    boolean isOfEpisodes() {
        return schema.pipeline().hasEpisodes();
    }

    /** Without {@code every}, all of time is one window. */
    Interval windowOf(long time) {
        return every == null ? Interval.ALL : every.windowOf(time);
    }

    /** How its results show times: as the rows do. */
    TimeStyle timeStyle() {
        return schema.pipeline().output().timeStyle();
    }

    /** Every column that it names. */
    List<Path> columns() {
        List<Path> named = new ArrayList<>(groupBy);
        filter.forEach(criterion -> named.add(criterion.condition().field()));
        figures.forEach(figure -> named.add(figure.call().input()));
        figures.forEach(figure -> Stream.ofNullable(figure.call().weight()).forEach(named::add));
        return named.stream().filter(path -> path.depth() > 0).distinct().toList();
    }

    /** The columns of its result. */
    public List<String> header() {
        return header(groupBy, every != null, figures, marksGaps());
    }

    public static List<String> header(List<Path> groupBy, boolean windowed, List<Figure> figures, boolean marksGaps) {
        List<String> names = new ArrayList<>();
        groupBy.forEach(column -> names.add(Figure.nameOf(column)));
        if (windowed) {
            names.addAll(List.of(Row.WINDOW_START, Row.WINDOW_END));
        }
        figures.forEach(figure -> names.add(figure.name()));
        if (marksGaps) {
            names.add(MISSING);
        }
        return names;
    }

    public Selector selector() {
        Map<Integer, Set<String>> wanted = new HashMap<>();
        for (Criterion criterion : filter) {
            if (criterion.keyField() >= 0) {
                Set<String> texts =
                        criterion.expected().stream().map(Value::text).collect(Collectors.toSet());
                wanted.computeIfAbsent(criterion.keyField(), first -> new HashSet<>(texts))
                        .retainAll(texts);
            }
        }
        return new Selector(schema, wanted, "");
    }
}
