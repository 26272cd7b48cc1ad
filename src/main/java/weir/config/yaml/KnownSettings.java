package weir.config.yaml;

import java.util.List;

/**
 * The settings that one kind of section may have.
 *
 * @param place ends the sentence "it belongs ...", as in "under window"
 */
public record KnownSettings(String place, List<String> names) {
    /** @param names with spaces between them */
    public static KnownSettings of(String place, String names) {
        return new KnownSettings(place, List.of(names.split(" ")));
    }
}
