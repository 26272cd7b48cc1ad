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
        RECORDS(false),
        NULL_VALUES(false),
        DERIVED(false),
        /** The derived fields that compete under {@code duplicates}, and so can keep a record from being dropped. */
        COMPETING(false),
        HOLD(false),
        TRIGGER(false),
        CYCLES(false),
        /** A figure of the rows that a roll-up reads. */
        ROW_BELOW(false),
        PARSED(true),
        MERGED(true),
        /** The timeline keeps the field's last value for a {@code derive} after {@code merge}. */
        DERIVE_INPUT(true),
        HELD(true),
        COUNTER(true);

        private final boolean tracks;

        Aspect(boolean tracks) {
            this.tracks = tracks;
        }

        /** Whether it says that a field is kept track of, and not what its values mean. */
        boolean tracks() {
            return tracks;
        }
    }
}
