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

    /**
     * A late reading takes the key's horizon back, but not what has been emitted and still stands. Only a row that was emitted ahead
     * of the watermark depends on the horizon, since it may rest on a wrong timestamp.
     */
    boolean isConfirmed(long horizon, long watermark) {
        return episode != null && episode.confirmedAt() <= (emission.exists() ? Math.max(horizon, watermark) : horizon);
    }

    /** By the same rule. An episode that is gone has ended. */
    boolean hasEnded(long horizon, long watermark) {
        return episode == null
                || episode.endedAt()
                        <= (emission.exists() && emittedEnd == episode.end() ? Math.max(horizon, watermark) : horizon);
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
