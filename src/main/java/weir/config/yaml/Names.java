package weir.config.yaml;

import java.util.List;

/**
 * The settings that one kind of section may have.
 *
 * @param place ends the sentence "it belongs ...", as in "under window"
 */
public record Names(String place, List<String> names) {
    public static Names of(String place, String... names) {
        return new Names(place, List.of(names));
    }
}
