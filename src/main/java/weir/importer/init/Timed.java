package weir.importer.init;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** A record of the sample, and its time. */
record Timed(long time, Fields fields) {
    /** The series that a key makes of records, each in their order. */
    static Collection<List<Timed>> series(List<Timed> records, List<Path> key) {
        Map<List<String>, List<Timed>> series = new LinkedHashMap<>();
        for (Timed record : records) {
            series.computeIfAbsent(record.key(key), first -> new ArrayList<>()).add(record);
        }
        return series.values();
    }

    /** From each time of a series to its next. */
    static List<Long> steps(Collection<List<Timed>> series) {
        List<Long> steps = new ArrayList<>();
        for (List<Timed> one : series) {
            for (int at = 1; at < one.size(); at++) {
                if (one.get(at).time > one.get(at - 1).time) {
                    steps.add(one.get(at).time - one.get(at - 1).time);
                }
            }
        }
        return steps;
    }

    List<String> key(List<Path> paths) {
        List<String> key = new ArrayList<>();
        for (Path path : paths) {
            key.add(path.in(fields).text());
        }
        return key;
    }

    /** NaN if it has none there. */
    double number(Path path) {
        Value value = path.in(fields);
        Num number = value.number();
        return number == null ? Double.NaN : number.toDouble();
    }
}
