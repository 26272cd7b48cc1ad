package weir.message;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.value.Value;

/** What became of one message: its readings, and at most one rejection for each reason. */
public final class Parsed {
    /** What the metrics count: every message has exactly one outcome. */
    public enum Outcome {
        COUNTED,
        /** Some of it counted and some was rejected. */
        PARTIAL,
        FILTERED,
        /** It came late to a merge without a window, which had newer values for all that it brought. */
        SUPERSEDED,
        REJECTED,
        TOMBSTONE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private List<Reading> readings = List.of();
    private List<Rejection> rejections = List.of();
    private boolean tombstone;

    /** How many of the readings do more than end a hold. */
    private int counting;

    private int superseded;
    private int fallbackTimes;
    private int relayed;
    private Map<Integer, Placement> placements = Map.of();

    /** The records to which the tables give no key. They are rejected, unless a driver knows one that they had before. */
    private @Nullable Parsed unkeyed;

    /** For each record of a batch that could not be taken apart, how many others came before it. Null if it is no batch. */
    private @Nullable List<Integer> skipped;

    public static Parsed rejected(Rejection rejection) {
        Parsed parsed = new Parsed();
        parsed.reject(rejection);
        return parsed;
    }

    public void add(Reading reading) {
        counting += reading.counts() ? 1 : 0;
        // Most messages have one reading, and a list of one is a single object.
        if (readings.isEmpty()) {
            readings = List.of(reading);
        } else {
            readings = readings.size() == 1 ? new ArrayList<>(readings) : readings;
            readings.add(reading);
        }
    }

    /** @param reading counts if the one that it replaces did */
    @SuppressWarnings("ReferenceEquality")
    public void set(int at, Reading reading) {
        if (readings.size() > 1) {
            readings.set(at, reading);
        } else if (readings.get(at) != reading) {
            readings = List.of(reading);
        }
    }

    public void reject(Rejection rejection) {
        if (isFirst(rejection)) {
            rejections = new ArrayList<>(rejections);
            rejections.add(rejection);
        }
    }

    private boolean isFirst(Rejection rejection) {
        for (Rejection earlier : rejections) {
            if (earlier.reason() == rejection.reason()) {
                return false;
            }
        }
        return true;
    }

    public void reject(Rejection rejection, Reading reading) {
        reject(rejection, reading.moment().index(), reading.fields());
    }

    /** @param index among the records that were not skipped */
    void reject(Rejection rejection, int index, Value record) {
        if (skipped != null && isFirst(rejection)) {
            int before =
                    (int) skipped.stream().filter(others -> others <= index).count();
            reject(rejection.of(index + before + 1, record));
        } else {
            reject(rejection);
        }
    }

    void markBatch() {
        skipped = new ArrayList<>(0);
    }

    /** The record that would have had this index is left out, and the later ones keep their numbers. */
    void skip(int index) {
        if (skipped != null) {
            skipped.add(index);
        }
    }

    void place(Reading reading, Placement placement) {
        placements = placements.isEmpty() ? new HashMap<>(2) : placements;
        placements.put(reading.moment().index(), placement);
    }

    /** Null unless its key is {@link LookedUpKey#pinned}. */
    public @Nullable Placement placementOf(Reading reading) {
        return placements.get(reading.moment().index());
    }

    void addUnkeyed(Reading reading, String why) {
        unkeyed = unkeyed == null ? new Parsed() : unkeyed;
        unkeyed.skipped = skipped;
        unkeyed.add(reading);
        if (reading.counts() && !reading.isWithdrawal()) {
            unkeyed.reject(new Rejection(Rejection.Reason.NO_KEY, why), reading);
        }
    }

    /** For the later stages, which must treat those readings as they do the others. */
    public @Nullable Parsed unkeyed() {
        return unkeyed;
    }

    /** Puts them among the readings. The caller must give each a key, or else reject it. */
    public void keepUnkeyed() {
        if (unkeyed != null) {
            unkeyed.readings.forEach(this::add);
            unkeyed.rejections.stream()
                    .filter(rejection -> rejection.reason() != Rejection.Reason.NO_KEY)
                    .forEach(this::reject);
            unkeyed = null;
        }
    }

    /** A reading that was taken from it has gone on to another task. */
    public void countRelayed(Reading reading) {
        relayed += reading.counts() ? 1 : 0;
    }

    void countFallbackTime(boolean condition) {
        fallbackTimes += condition ? 1 : 0;
    }

    /** How many of its records {@code fallback_time} has dated. */
    public int fallbackTimes() {
        return fallbackTimes;
    }

    void markTombstone() {
        tombstone = true;
    }

    /** For each of its readings that {@link Outcome#SUPERSEDED} is true of. */
    public void countSuperseded() {
        superseded++;
    }

    /** Hands the readings to a later stage, which adds back what it makes of them. */
    public List<Reading> takeReadings() {
        List<Reading> taken = readings;
        readings = List.of();
        counting = 0;
        return taken;
    }

    /** Callers must not change it. */
    public List<Reading> readings() {
        return readings;
    }

    public List<Rejection> rejections() {
        return unkeyed == null ? rejections : withNoKey(unkeyed.rejections);
    }

    private List<Rejection> withNoKey(List<Rejection> ofUnkeyed) {
        Parsed both = new Parsed();
        rejections.forEach(both::reject);
        ofUnkeyed.stream()
                .filter(rejection -> rejection.reason() == Rejection.Reason.NO_KEY)
                .forEach(both::reject);
        return both.rejections;
    }

    public Outcome outcome() {
        if (tombstone) {
            return Outcome.TOMBSTONE;
        }
        if (rejections().isEmpty()) {
            if (counted() == 0) {
                return Outcome.FILTERED;
            }
            return superseded == readings.size() + relayed ? Outcome.SUPERSEDED : Outcome.COUNTED;
        }
        return counted() == 0 ? Outcome.REJECTED : Outcome.PARTIAL;
    }

    /** How many of its readings do more than end a hold. */
    public int counted() {
        return relayed + counting;
    }
}
