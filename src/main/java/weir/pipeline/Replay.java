package weir.pipeline;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Interval;
import weir.value.SeriesKey;
import weir.value.Times;

/**
 * Gives roll-ups the rows of all kept windows again, when the pipeline had none before or they now group by other
 * figures. It works in small steps, and stores with each where it stands.
 */
final class Replay {
    private static final Interval BEFORE_ALL = Interval.at(-Times.NEVER);

    private final Workspace workspace;
    private final SeriesCache cache;
    private final Sweeper sweeper;
    private final Settler settler;
    private final Publisher publisher;
    private final String audience;
    private boolean done;
    private boolean saved;
    private @Nullable SeriesKey series;

    /** The last window of that series that was looked at; null once it is finished. */
    private @Nullable Interval window;

    Replay(Workspace workspace, SeriesCache cache, Sweeper sweeper) {
        this.workspace = workspace;
        this.cache = cache;
        this.sweeper = sweeper;
        settler = new Settler(workspace);
        publisher = new Publisher(workspace);
        audience = Arrays.toString(workspace.pipeline().groupings().stream()
                .map(Object::toString)
                .distinct()
                .sorted()
                .toArray());
        byte[] stored = workspace.store().get(Keys.REPLAY);
        Decoder in = stored == null ? null : Decoder.versioned(stored);
        if (in != null && in.text().equals(audience)) {
            done = in.flag();
            series = in.flag() ? new SeriesKey(in.bytes()) : null;
            window = in.flag() ? new Interval(in.signed(), in.signed()) : null;
        } else {
            done = cache.storedAfter(null) == null;
        }
    }

    /** For a pipeline that no roll-up reads, so that the next one to do so gets what it has missed. */
    void abandon() {
        if (workspace.store().get(Keys.REPLAY) != null) {
            workspace.store().delete(Keys.REPLAY);
        }
    }

    /** Looks at about that many windows, and returns whether all are done. */
    boolean step(long now, int work) {
        if (done && saved) {
            return true;
        }
        for (int left = work; left > 0 && !done; left--) {
            if (window == null) {
                series = cache.storedAfter(series);
                window = BEFORE_ALL;
            }
            done = series == null;
            Series found = series == null ? null : cache.find(series);
            window = found == null ? null : resendAfter(found, window, now);
            cache.keepToBudget();
        }
        save();
        return done;
    }

    private @Nullable Interval resendAfter(Series owner, Interval last, long now) {
        cache.willChange(owner);
        sweeper.settleTimeline(owner, Times.NEVER, now);
        owner.trim();
        Window next = owner.windows.above(last, false);
        if (next != null && !next.forgotten && next.sent != 0) {
            // What it hands on must stay as it was at its last sending, or the next one would not see a change.
            Carried carried = next.carried;
            long inherited = next.inherited;
            publisher.resend(next, settler.settle(owner, next).row());
            next.carried = carried;
            next.inherited = inherited;
            owner.windows.put(next);
        }
        owner.rest();
        return next == null ? null : next.interval;
    }

    private void save() {
        Encoder out = Encoder.versioned().text(audience).flag(done).flag(series != null);
        if (series != null) {
            out.bytes(series.bytes());
        }
        out.flag(window != null);
        if (window != null) {
            out.signed(window.start()).signed(window.end());
        }
        workspace.store().put(Keys.REPLAY, out.toBytes());
        saved = true;
    }
}
