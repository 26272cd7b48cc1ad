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
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Path;
import weir.value.Value;

/**
 * A question for key figures, checked as far as the config allows.
 *
 * @param range in which rows start; an open end is {@link Times#NEVER} away
 * @param guard null unless it requires the range to be free of gaps
 */
public record Query(
        Schema schema,
        List<Figure> figures,
        List<Path> groupBy,
        List<Criterion> filter,
        Interval range,
        @Nullable Guard guard) {
    /** @param interval the unit in which holes are counted; null for the rows' span */
    public record Guard(@Nullable CalendarDuration interval, long mostRows) {}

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
        Stream<String> groups = groupBy.stream().map(Figure::nameOf);
        return Stream.concat(groups, figures.stream().map(Figure::name)).toList();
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
