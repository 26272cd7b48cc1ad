package weir.kafka.repartition;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;

/**
 * Stands for all the watermarks that a task would send while no input comes. Whoever finds at 12:00:30 that the input still
 * has these ends may take the task to have reached 12:00:30, up to the two limits.
 *
 * @param ends a digest of the end offsets of all that the pipeline, and those below it, read
 * @param readUntil the limit of {@link Watermark#readBefore}: just before the next timer that may send a row
 * @param completeUntil the limit of {@link Watermark#completeBefore}
 */
public record IdlePromise(long ends, long readUntil, long completeUntil) {
    public static IdlePromise unlimited(long ends) {
        return new IdlePromise(ends, Times.NEVER, Times.NEVER);
    }

    /** What both promise; null unless they speak of the same ends. */
    public static @Nullable IdlePromise both(@Nullable IdlePromise one, @Nullable IdlePromise other) {
        return one == null || other == null || one.ends != other.ends
                ? null
                : one.limitedTo(other.readUntil, other.completeUntil);
    }

    public IdlePromise limitedTo(long read, long complete) {
        long until = Math.min(readUntil, read);
        return new IdlePromise(ends, until, Math.min(until, Math.min(completeUntil, complete)));
    }

    /** By a clock that is ahead by that much. */
    IdlePromise shifted(long shift) {
        return new IdlePromise(ends, Watermark.shifted(readUntil, shift), Watermark.shifted(completeUntil, shift));
    }

    public void write(Encoder out) {
        out.fixed(ends).signed(readUntil).signed(completeUntil);
    }

    public static IdlePromise read(Decoder in) {
        return new IdlePromise(in.fixed(), in.signed(), in.signed());
    }
}
