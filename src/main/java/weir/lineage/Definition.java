package weir.lineage;

import weir.value.Path;

/**
 * One thing that a config does with readings, such as "derives {@code power} by this formula".
 *
 * @param field {@link Path#ROOT} for all fields
 * @param digest of the settings that say how
 */
public record Definition(Aspect aspect, Path field, int digest) {
    /** Stored by position: add only at the end. */
    public enum Aspect {
        /** What a record is: the input's shape, {@code sensors} and {@code duplicates}. */
        RECORDS,
        NULL_VALUES,
        DERIVED,
        /** The derived fields that compete under {@code duplicates}, and so can keep a record from being dropped. */
        COMPETING,
        HOLD,
        TRIGGER,
        CYCLES,
        /** A figure of the rows that a roll-up reads. */
        ROW_BELOW,
        PARSED,
        MERGED,
        /** The timeline keeps the field's last value for a {@code derive} after {@code merge}. */
        DERIVE_INPUT,
        HELD,
        COUNTER;

        /** Whether it says that a field is kept track of, and not what its values mean. */
        boolean tracks() {
            return switch (this) {
                case PARSED, MERGED, DERIVE_INPUT, HELD, COUNTER -> true;
                case RECORDS, NULL_VALUES, DERIVED, COMPETING, HOLD, TRIGGER, CYCLES, ROW_BELOW -> false;
            };
        }
    }
}
