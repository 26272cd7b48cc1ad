package weir.merge;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import weir.time.CalendarDuration;
import weir.value.Path;

/** What a pipeline's {@code hold} says about single fields. A path stands for all that lies within it. */
public record FieldHolds(Map<Path, CalendarDuration> fields, List<Path> onChange) {
    public List<Path> named() {
        return Stream.concat(fields.keySet().stream(), onChange.stream())
                .distinct()
                .sorted(Comparator.comparing(Path::toString))
                .toList();
    }
}
