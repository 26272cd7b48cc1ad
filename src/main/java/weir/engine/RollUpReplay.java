package weir.engine;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.state.Series;
import weir.engine.state.StateKeys;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/**
 * Gives roll-ups the rows of all kept windows again, when the pipeline had none before or they now group by other figures. It
 * works in small steps, and stores with each where it stands.
 */
public final class RollUpReplay<S extends Series> {
    private final Engine<S> engine;
    private final Store store;
    private final String groupings;
    private boolean done;
    private boolean saved;
    private @Nullable SeriesKey series;

    /** The last window of that series that was looked at; null once it is finished. */
    private @Nullable Interval window;

    public RollUpReplay(Engine<S> engine) {
        this.engine = engine;
        store = engine.context().store();
        groupings = engine.context().pipeline().groupings().stream()
                .map(Object::toString)
                .distinct()
                .sorted()
                .toList()
                .toString();
        Decoder in = store.open(StateKeys.REPLAY);
        if (in != null && in.text().equals(groupings)) {
            done = in.flag();
            series = in.optional(Decoder::series);
            window = in.optional(Decoder::interval);
        } else {
            done = engine.cache().storedAfter(null) == null;
        }
    }

    /** For a pipeline that no roll-up reads, so that the next one to do so gets what it has missed. */
    public void abandon() {
        if (store.get(StateKeys.REPLAY) != null) {
            store.delete(StateKeys.REPLAY);
        }
    }

    /** Looks at about that many windows, and returns whether all are done. */
    public boolean step(long now, int work) {
        if (done && saved) {
            return true;
        }
        for (int left = work; left > 0 && !done; left--) {
            if (window == null) {
                series = engine.cache().storedAfter(series);
                window = Interval.at(-Times.NEVER);
            }
            done = series == null;
            S found = series == null ? null : engine.cache().find(series);
            window = found == null ? null : engine.operator().replayAfter(found, window, now);
            if (found != null) {
                engine.cache().changed(found);
            }
        }
        Encoder out = Encoder.versioned().text(groupings).flag(done);
        store.put(StateKeys.REPLAY, out.optional(series).optional(window).toBytes());
        saved = true;
        return done;
    }
}
