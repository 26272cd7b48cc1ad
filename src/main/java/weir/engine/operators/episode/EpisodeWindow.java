package weir.engine.operators.episode;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.operators.window.Emission;
import weir.fold.Episode;
import weir.store.WriteBackMap;
import weir.time.Interval;
import weir.time.Times;

/** One start at which a series has an episode, or has had one whose row is yet to be withdrawn. */
final class EpisodeWindow extends WriteBackMap.Item<Long> {
    final long start;

    /** Null if the readings no longer give one. */
    @Nullable
    Episode episode;

    /** Whether its last row has yet to be emitted. So an open one is always dirty. */
    boolean dirty;

    Emission emission;

    /** The end of the row that was last emitted. */
    long emittedEnd;

    EpisodeWindow(long start, Emission emission, long emittedEnd) {
        this.start = start;
        this.emission = emission;
        this.emittedEnd = emittedEnd;
    }

    @Override
    public Long key() {
        return start;
    }

    Interval emittedTime() {
        return new Interval(start, emittedEnd);
    }

    boolean isEmittedAsOpen() {
        return emission.exists() && emittedEnd == Times.NEVER;
    }

    @Override
    public void write(Encoder out) {
        out.count(emission.nextRevision()).fixed(emission.digest()).value(emission.groups());
        out.flag(emission.published()).count(emittedEnd - start).flag(dirty).optional(episode, Episode::write);
    }

    static EpisodeWindow read(long start, Decoder in) {
        long nextRevision = in.count();
        EpisodeWindow window = new EpisodeWindow(
                start, new Emission(in.fixed(), in.fields(), in.flag(), nextRevision), start + in.count());
        window.dirty = in.flag();
        window.episode = in.flag() ? Episode.read(start, in) : null;
        return window;
    }
}
