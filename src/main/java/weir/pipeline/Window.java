package weir.pipeline;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Shelf;
import weir.fold.Recipe;
import weir.fold.Tally;
import weir.message.Reading;
import weir.value.Fields;
import weir.value.Interval;
import weir.value.Times;

/** One window of one series, or one record that is a row of its own: what it holds, and how far its sending has got. */
final class Window extends Shelf.Item<Interval> {
    final Interval interval;

    /** Of the readings that are in no timeline. Even when empty it says which aggregates the window began with. */
    final Tally tally;

    /** Only for a record that is a row of its own. */
    @Nullable
    Reading record;

    /** With {@code duplicates: drop}: the last tombstone before that record, and its repeats. */
    List<Reading> rivals = List.of();

    @Nullable
    Footprint footprint;

    /** As of its last settling; null before that, and in pipelines that carry nothing. */
    @Nullable
    Carried carried;

    /** The digest of what it inherited at its last settling. */
    long inherited;

    long readings;

    /** Whether its row may differ from the last one sent. */
    boolean unsent;

    /** Whether a record of its key has arrived that lies past its end and grace. */
    boolean passed;

    /** Final. It is kept only as the edge of a forgotten stretch, for what its neighbours need from it. */
    boolean forgotten;

    /** The horizon at which it is sent if its key stays quiet. */
    long dueAt;

    /** The wall time of its oldest unsent reading; 0 if it has only changed with another window. */
    long unsentSince;

    /**
     * While it is unsent: an answer from the rows sent is good only up to this wall time. It is when the window falls due
     * or, if that had passed, how far the input had been read when it changed. Never, in formats 1 and 2.
     */
    long unsentFrom = Times.NEVER;

    /** How far ahead of the wall clock the reading was that last changed it. */
    long lead;

    int quietSends;

    /** A large window is not sent again until its key has had this many records. */
    long restsUntil;

    /** The age at which it is forgotten, and whether a timer is set for that. */
    long forgetAt;

    boolean timed;

    /** The digest of the last row sent, before {@code output}; 0 for none. */
    long sent;

    /** The figures of that row that roll-ups group by. */
    Fields groups = Fields.EMPTY;

    boolean published;
    long nextRevision;

    Window(Interval interval, Tally tally) {
        this.interval = interval;
        this.tally = tally;
    }

    @Override
    public Interval key() {
        return interval;
    }

    boolean isPending() {
        return unsent || !passed;
    }

    /** For a window whose readings replace those of another: it is that one, as far as subscribers can tell. */
    void takeSendingFrom(Window other) {
        unsent = false;
        forgotten = false;
        quietSends = 0;
        restsUntil = 0;
        passed = other.passed;
        forgetAt = other.forgetAt;
        timed = other.timed && !other.forgotten;
        sent = other.sent;
        groups = other.groups;
        published = other.published;
        nextRevision = other.nextRevision;
    }

    void write(Encoder out) {
        tally.write(out);
        out.flag(record != null);
        if (record != null) {
            record.write(out);
            out.count(rivals.size());
            rivals.forEach(rival -> rival.write(out));
        }
        Footprint.write(footprint, out);
        out.flag(carried != null);
        if (carried != null) {
            carried.write(out);
            out.fixed(inherited);
        }
        out.flag(unsent).flag(passed).flag(forgotten).flag(timed).flag(published);
        out.count(readings)
                .signed(dueAt)
                .signed(unsent ? dueAt - unsentSince : 0)
                .count(lead)
                .count(quietSends);
        out.count(restsUntil).count(forgetAt).count(nextRevision).fixed(sent).value(groups);
        if (unsent) {
            out.signed(unsentFrom - interval.end());
        }
    }

    static Window read(Interval interval, Recipe recipe, Decoder in) {
        Window window = new Window(interval, Tally.read(recipe, in));
        window.record = in.flag() ? Reading.read(in) : null;
        if (window.record != null && in.isExtended()) {
            window.rivals =
                    Stream.generate(() -> Reading.read(in)).limit(in.size()).toList();
        }
        window.footprint = Footprint.read(in);
        if (in.flag()) {
            window.carried = Carried.read(in);
            window.inherited = in.fixed();
        }
        window.unsent = in.flag();
        window.passed = in.flag();
        window.forgotten = in.flag();
        window.timed = in.flag();
        window.published = in.flag();
        window.readings = in.count();
        window.dueAt = in.signed();
        window.unsentSince = window.dueAt - in.signed();
        window.lead = in.count();
        window.quietSends = in.below(Integer.MAX_VALUE);
        window.restsUntil = in.count();
        window.forgetAt = in.count();
        window.nextRevision = in.count();
        window.sent = in.fixed();
        window.groups = in.fields();
        window.unsentFrom = window.unsent && in.isExtended() ? interval.end() + in.signed() : Times.NEVER;
        return window;
    }
}
