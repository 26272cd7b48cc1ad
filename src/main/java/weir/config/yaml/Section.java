package weir.config.yaml;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import weir.config.yaml.Problems.Place;
import weir.value.Wording;
import weir.yaml.Node.Entry;

/** A map whose names are fixed. Making one reports the names that do not belong in it. */
public final class Section {
    private final Setting whole;
    private final KnownSettings names;
    private final Map<String, Setting> settings = new HashMap<>();

    Section(Setting whole, List<Entry> entries, boolean readable, KnownSettings names) {
        this.whole = whole;
        this.names = names;
        for (Entry entry : entries) {
            if (names.names().contains(entry.name().text())) {
                settings.put(entry.name().text(), whole.member(entry));
            }
        }
        String previous = "";
        for (Entry entry : entries) {
            if (names.names().contains(entry.name().text())) {
                previous = entry.name().text();
            } else if (!isShelf(entry)) {
                stray(entry, previous);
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

    /** Whether it has turned up in another section, among those read so far. */
    public boolean isMisplaced(String name) {
        return whole.document().problems().isMisplaced(new Place(whole.part(), names.place(), name));
    }

    /** As in Compose files, a name that starts with x- is a place to keep anchors. */
    private static boolean isShelf(Entry entry) {
        return entry.name().text().startsWith("x-");
    }

    private void stray(Entry entry, String previous) {
        String name = entry.name().text();
        String unknown = "there is no setting " + Wording.quote(name) + " " + names.place();
        String beforeColon = name.split("[:=]", 2)[0].strip();
        List<KnownSettings> homes = whole.document().sections().stream()
                .filter(other -> other.names().contains(name))
                .toList();
        Optional<String> nearest = Wording.nearest(name, names.names());
        boolean plural = nearest.filter(near -> near.equals(name + "s") || name.equals(near + "s"))
                .isPresent();
        String problem;
        if (names.names().contains(beforeColon)) {
            problem = "write \"" + beforeColon + ": \", with a colon and a space, before its value";
            excuse(beforeColon);
        } else if (!homes.isEmpty() && !plural) {
            problem = unknown + "; it belongs "
                    + homes.stream().map(KnownSettings::place).collect(Collectors.joining(" or "));
            homes.forEach(home -> whole.document().problems().misplaced(new Place(whole.part(), home.place(), name)));
        } else if (nearest.isPresent()) {
            problem = unknown + Wording.suggestion(name, names.names());
            excuse(nearest.get());
        } else if (entry.bare()) {
            problem = "inside { } a comma ends the value; put a value that has a comma in quotes";
            settings.computeIfPresent(previous, (cut, half) -> whole.unreadable(cut));
        } else {
            problem = unknown + elsewhere(name);
        }
        whole.document().problems().add(entry.name().line(), problem);
    }

    /** What was meant for this setting cannot be read, but it is not missing either. */
    private void excuse(String name) {
        settings.computeIfAbsent(name, whole::unreadable);
    }

    private String elsewhere(String name) {
        String here = "; the settings are " + String.join(", ", names.names());
        for (KnownSettings other : whole.document().sections()) {
            Optional<String> near =
                    Wording.nearest(name, other.names()).filter(found -> found.regionMatches(true, 0, name, 0, 2));
            if (near.isPresent()) {
                return here + " (and " + near.get() + " belongs " + other.place() + ")";
            }
        }
        return here;
    }
}
