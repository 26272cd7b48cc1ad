package weir.config.yaml;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Problems.Place;
import weir.value.Wording;
import weir.yaml.Node.MappingEntry;

/** A map whose names are fixed. Making one reports the names that do not belong in it. */
public final class Section {
    private final Setting whole;
    private final KnownSettings names;
    private final Map<String, Setting> settings = new HashMap<>();

    Section(Setting whole, List<MappingEntry> entries, boolean readable, KnownSettings names) {
        this.whole = whole;
        this.names = names;
        for (MappingEntry entry : entries) {
            if (names.names().contains(entry.name().text())) {
                settings.put(entry.name().text(), whole.member(entry));
            }
        }
        // As in Compose files, a name that starts with x- is a place to keep anchors.
        String previous = "";
        for (MappingEntry entry : entries) {
            String name = entry.name().text();
            if (names.names().contains(name)) {
                previous = name;
            } else if (!name.startsWith("x-")) {
                reportUnknown(entry, previous);
            }
        }
        for (String name : names.names()) {
            settings.computeIfAbsent(name, absent -> readable ? whole.absent(name) : whole.unreadable(name));
        }
    }

    /** The section itself. */
    public Setting whole() {
        return whole;
    }

    /** The setting of that name, written or not. */
    public Setting get(String name) {
        return Objects.requireNonNull(settings.get(name), name);
    }

    /** As {@link #get}, but it is a problem if the setting is not written. */
    public Setting require(String name, String explanation) {
        Setting setting = get(name);
        if (!setting.isWritten()) {
            setting.missing("is missing: " + explanation, new Place(whole.part(), names.place(), name));
        }
        return setting;
    }

    /** The value of a setting that must be written, as {@link Setting#as} reads it. */
    public <T> @Nullable T require(String name, String explanation, Function<String, T> reader) {
        return require(name, explanation).as(reader);
    }

    /** Reports the problem at the second setting if both are usable. */
    public void notBoth(String first, String second, String problem) {
        if (get(first).isUsable() && get(second).isUsable()) {
            get(second).problem(problem);
        }
    }

    /** Whether the setting was found in a wrong section, among those read so far. */
    public boolean isMisplaced(String name) {
        return whole.document.problems.isMisplaced(new Place(whole.part(), names.place(), name));
    }

    /** A setting that the name was probably meant for becomes unreadable, so that it is not also reported as missing. */
    private void reportUnknown(MappingEntry entry, String previous) {
        String name = entry.name().text();
        String unknown = "there is no setting " + Wording.quote(name) + " " + names.place();
        String beforeColon = name.split("[:=]", 2)[0].strip();
        List<KnownSettings> homes = whole.document.sections.stream()
                .filter(other -> other.names().contains(name))
                .toList();
        Optional<String> nearest = Wording.nearest(name, names.names());
        boolean plural = nearest.stream().anyMatch(near -> near.equals(name + "s") || name.equals(near + "s"));
        String problem;
        if (names.names().contains(beforeColon)) {
            problem = "write \"" + beforeColon + ": \", with a colon and a space, before its value";
            settings.computeIfAbsent(beforeColon, whole::unreadable);
        } else if (!homes.isEmpty() && !plural) {
            problem = unknown + "; it belongs "
                    + homes.stream().map(KnownSettings::place).collect(Collectors.joining(" or "));
            homes.forEach(home -> whole.document.problems.misplaced(new Place(whole.part(), home.place(), name)));
        } else if (nearest.isPresent()) {
            problem = unknown + Wording.suggestion(name, names.names());
            settings.computeIfAbsent(nearest.get(), whole::unreadable);
        } else if (entry.bare()) {
            problem = "inside { } a comma ends the value; put a value that has a comma in quotes";
            settings.computeIfPresent(previous, (cut, half) -> whole.unreadable(cut));
        } else {
            problem = unknown + elsewhere(name);
        }
        whole.document.problems.add(entry.name().line(), problem);
    }

    private String elsewhere(String name) {
        String here = "; the settings are " + String.join(", ", names.names());
        for (KnownSettings other : whole.document.sections) {
            Optional<String> near =
                    Wording.nearest(name, other.names()).filter(found -> found.regionMatches(true, 0, name, 0, 2));
            if (near.isPresent()) {
                return here + " (and " + near.get() + " belongs " + other.place() + ")";
            }
        }
        return here;
    }
}
