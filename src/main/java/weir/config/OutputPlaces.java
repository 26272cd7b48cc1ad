package weir.config;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Setting;
import weir.value.Path;
import weir.value.Wording;

/** Which setting writes which field of an object, to find two that collide, as {@code a} and {@code a.b} do. */
final class OutputPlaces {
    private final Map<Path, String> owners = new HashMap<>();
    private final Map<Path, String> ownersWithin = new HashMap<>();

    void reserve(Path place, String owner) {
        owners.putIfAbsent(place, owner);
        place.prefixes().forEach(above -> ownersWithin.putIfAbsent(above, owner));
    }

    /** Whether the place is free. If not, that is the setting's problem. */
    boolean isFree(Path place, Setting setting) {
        String owner = ownerAround(place);
        if (owner != null) {
            setting.problem(Wording.quote(place.toString()) + " would overwrite " + owner);
        }
        return owner == null;
    }

    boolean claim(Path place, String owner, Setting setting) {
        boolean free = isFree(place, setting);
        if (free) {
            reserve(place, owner);
        }
        return free;
    }

    /** Whether this place, or one that it lies within, has an owner. */
    boolean covers(Path place) {
        return ownerAbove(place) != null;
    }

    /** The owner of this place, of one within it, or of one that it lies within. */
    @Nullable
    String ownerAround(Path place) {
        String owner = ownersWithin.get(place);
        return owner != null ? owner : ownerAbove(place);
    }

    private @Nullable String ownerAbove(Path place) {
        return place.prefixes()
                .map(owners::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
