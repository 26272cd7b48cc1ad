package weir.message;

import com.google.re2j.Pattern;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.value.DecimalMark;
import weir.value.Path;
import weir.value.Value;

/**
 * A pipeline's {@code input}.
 *
 * @param pipeline the pipeline whose rows this one rolls up, instead of topics
 * @param time null only for a roll-up, whose records have their rows' times and spans
 * @param hasSpans whether each record covers a stretch of time
 * @param columns the header that a CSV file lacks
 * @param decimalMark that of CSV cells and of numeric text; null if the cells must show it
 * @param encoding that of files; null for UTF-8
 * @param format null for JSON
 */
public record InputSettings(
        List<String> topics,
        @Nullable String pipeline,
        List<KeyField> key,
        @Nullable TimeSettings time,
        boolean hasSpans,
        Shape shape,
        List<Value> nullValues,
        Duplicates duplicates,
        List<String> columns,
        @Nullable DecimalMark decimalMark,
        @Nullable Charset encoding,
        @Nullable FormatSettings format) {

    /** @param pattern its first group, or else its whole match, is the field */
    public record KeyField(String name, Path path, @Nullable Pattern pattern) {}

    public enum Duplicates {
        KEEP,
        DROP,
        REPLACE
    }

    public InputFormat formatType() {
        return format == null ? InputFormat.JSON : format.type();
    }

    public List<String> keyNames() {
        return key.stream().map(KeyField::name).toList();
    }

    public List<Path> keyPaths() {
        return key.stream().map(KeyField::path).toList();
    }

    /** The places that the key uses up. One that a pattern only picks from remains a field like any other. */
    public List<Path> wholeKeyPaths() {
        return key.stream()
                .filter(field -> field.pattern() == null)
                .map(KeyField::path)
                .toList();
    }

    public List<Path> keyAndTimePaths() {
        return Stream.concat(keyPaths().stream(), timePaths().stream()).toList();
    }

    /** Where a record says when it was: its time, its end and its fallback time. */
    public List<Path> timePaths() {
        if (time == null) {
            return hasSpans ? List.of(Path.of("window_start"), Path.of("window_end")) : List.of(Path.of("time"));
        }
        List<Path> paths = new ArrayList<>(time.paths());
        if (time.end() != null) {
            paths.add(time.end());
        }
        if (time.fallback() != null) {
            paths.add(time.fallback());
        }
        return paths;
    }
}
