package weir.lineage;

import java.util.List;
import java.util.function.Predicate;
import weir.codec.Digest;
import weir.lineage.Definition.Aspect;

/** Of the configs in a {@link Provenance}, those that differ from the one that runs. Mostly there are none. */
public record Mismatches(List<Mismatch> all) {
    public static final Mismatches NONE = new Mismatches(List.of());

    /** Which definitions a config meets. */
    public record Mismatch(Predicate<Definition> meets, long until) {}

    public boolean isEmpty() {
        return all.isEmpty();
    }

    public boolean affect(List<Definition> needs) {
        return until(needs) != Provenance.NO_READING;
    }

    /** The time of the last reading that was taken in without one of those, or {@link Provenance#NO_READING}. */
    public long until(List<Definition> needs) {
        long until = Provenance.NO_READING;
        for (Mismatch mismatch : all) {
            if (mismatch.until > until && !needs.stream().allMatch(mismatch.meets)) {
                until = mismatch.until;
            }
        }
        return until;
    }

    /**
     * As {@link #until}, for a field with no stored value, where it only matters whether one may have gone unnoticed.
     *
     * @param hasDefault whether that would stand in for it, also for one that other {@code null_values} have taken away
     */
    public long unnoticedUntil(List<Definition> needs, boolean hasDefault) {
        return until(needs.stream()
                .filter(need -> need.aspect().tracks()
                        || need.aspect() == Aspect.ROW_BELOW
                        || (hasDefault && need.aspect() == Aspect.NULL_VALUES))
                .toList());
    }

    /** A digest that does not depend on their order. */
    public long digest() {
        return all.stream()
                .mapToLong(one -> new Digest().add(one.until).value())
                .sum();
    }
}
