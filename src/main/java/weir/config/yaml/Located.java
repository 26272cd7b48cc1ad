package weir.config.yaml;

import java.util.List;

/** What was read and where, for a later check to point at. */
public record Located<T>(T value, Setting at) {
    public static <T> List<T> values(List<Located<T>> found) {
        return found.stream().map(Located::value).toList();
    }

    public void problem(String text) {
        at.problem(text);
    }
}
