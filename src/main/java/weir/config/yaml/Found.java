package weir.config.yaml;

import java.util.List;

/** What was read and where, for a later check to point at. */
public record Found<T>(T value, Setting at) {
    public static <T> List<T> values(List<Found<T>> found) {
        return found.stream().map(Found::value).toList();
    }
}
