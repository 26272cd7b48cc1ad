package weir.engine.operators.window;

import weir.value.Fields;

/**
 * What was last emitted for a window.
 *
 * @param digest of the row before {@code output}, always odd; 0 if there is no row
 * @param groups the row's figures by which roll-ups group it
 * @param published whether it passed {@code output}, and so stands in the output topic
 */
public record Emission(long digest, Fields groups, boolean published, long nextRevision) {
    public static final Emission NONE = new Emission(0, Fields.EMPTY, false, 0);

    private static final long INVALID = 2;

    public boolean exists() {
        return digest != 0;
    }

    /** With an even digest, which no row has, so that the next row is emitted even if it equals the last. */
    public Emission invalidated() {
        return exists() ? new Emission(INVALID, groups, published, nextRevision) : this;
    }

    public boolean isInvalidated() {
        return digest == INVALID;
    }

    /** For a row that has expired, and of which only that much is known. */
    public static Emission ofExpired(Fields groups, long nextRevision) {
        return new Emission(INVALID, groups, true, nextRevision);
    }
}
