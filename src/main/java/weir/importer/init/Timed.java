package weir.importer.init;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** A record of the sample, and its time. */
record Timed(long time, Fields fields) {
    /** Two consecutive records of one series. */
    record Pair(Timed earlier, Timed later) {
        long duration() {
            return later.time - earlier.time;
        }

        /** How far a field moved; NaN if either record has no number there. */
        double change(Path path) {
            return Math.abs(later.number(path) - earlier.number(path));
        }
    }

    /** The series that a key makes of records, each in their order. */
    static Collection<List<Timed>> series(List<Timed> records, List<Path> key) {
        Map<List<String>, List<Timed>> series = new LinkedHashMap<>();
        for (Timed record : records) {
            List<String> values =
                    key.stream().map(path -> record.at(path).text()).toList();
            series.computeIfAbsent(values, first -> new ArrayList<>()).add(record);
        }
        return series.values();
    }

    static Stream<Pair> pairs(Collection<List<Timed>> series) {
        return series.stream()
                .flatMap(one -> IntStream.range(1, one.size()).mapToObj(at -> new Pair(one.get(at - 1), one.get(at))));
    }

    /** The durations from each time of a series to its next. */
    static List<Long> steps(Collection<List<Timed>> series) {
        return pairs(series).map(Pair::duration).filter(step -> step > 0).toList();
    }

    Value at(Path path) {
        return path.in(fields);
    }

    /** NaN if it has none there. */
    double number(Path path) {
        Num number = at(path).number();
        return number == null ? Double.NaN : number.toDouble();
    }
}
