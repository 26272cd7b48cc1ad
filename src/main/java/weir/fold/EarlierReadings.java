package weir.fold;

import weir.aggregate.Counter;
import weir.value.Path;

/** Says how recent the readings are that a row takes something over from. Each time is {@link Provenance#NO_READING} if there is none. */
public interface EarlierReadings {
    /** When the value was read that the field holds at that time. */
    long heldSince(Path field, long time);

    /** The same for an input of {@code derive}. */
    long inputSince(Path field, long time);

    /** As the readings before that time leave them. */
    PreviousValues previousValuesAt(long time);

    /** How far before that time the counter has been followed. */
    long judgedUntil(Counter counter, long time);
}
