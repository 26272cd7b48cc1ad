package weir.fold;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.UnreadableState;
import weir.store.WriteBackMap;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;

/**
 * A few hundred consecutive readings of one window: the unit in which a timeline is stored and recomputed. It keeps
 * what its readings add up to and the state in which they leave the two passes over them, so that a late reading costs
 * its own segment and only as many more as it changes. Its readings are fetched only when needed.
 */
final class Segment extends WriteBackMap.Item<Moment> {
    static final long NOT_REVIEWED = -Times.NEVER;

    private static final byte[] NOTHING = {};

    /** Readings of no more bytes are stored with the rest, since a write of their own costs more than they do. */
    private static final int FEW_BYTES = 2048;

    final Moment from;
    Moment until;
    long firstTime;
    long lastTime;

    /** The {@link Review} after its last reading; empty until it is reviewed. */
    byte[] reviewed = NOTHING;

    /** The time up to which that review has read, as long as only later readings have come. Not stored. */
    long reviewedUntil = NOT_REVIEWED;

    /** Null from a change until it is folded again. */
    @Nullable
    Folded folded;

    /** Whether that is of a released format, and good only for the state that it started from. */
    boolean outdated;

    private final Segments home;

    /** Whether its entries have a key of their own. */
    private boolean apart;

    /** Only while they are worked on. */
    private @Nullable List<Entry> entries;

    /** Whether they differ from their bytes. */
    private boolean entriesChanged;

    /** Their bytes, until the store has those. */
    private byte @Nullable [] unsaved;

    /**
     * @param before the {@link Fold} that it started from
     * @param partial of its readings, with held values from its first reading to its last
     * @param steady for the counter that cycles follow, if that only climbed
     */
    record Folded(
            byte[] before,
            byte[] after,
            byte[] partial,
            @Nullable Steady steady) {}

    /** @param top NaN if nothing climbed */
    record Steady(long firstTime, double growth, double top) {}

    Segment(Segments home, Moment from, Moment until) {
        this.home = home;
        this.from = from;
        this.until = until;
    }

    @Override
    public Moment key() {
        return from;
    }

    @Override
    protected long weight() {
        return 600
                + reviewed.length
                + (folded == null ? 0 : folded.before.length + folded.after.length + folded.partial.length)
                + (unsaved == null ? 0 : unsaved.length);
    }

    boolean fills(Interval window) {
        return from.equals(Moment.startOf(window.start())) && until.equals(Moment.startOf(window.end()));
    }

    boolean isPacked() {
        return entries == null;
    }

    List<Entry> entries() {
        if (entries == null) {
            List<Entry> read = new ArrayList<>();
            Chunk.read(entryBytes(), read);
            entries = read;
        }
        return entries;
    }

    private byte[] entryBytes() {
        byte[] stored =
                unsaved != null ? unsaved : home.store.get(apart ? home.entriesKey(from) : home.map.storeKey(from));
        if (stored == null) {
            throw new UnreadableState("part of a timeline is missing");
        }
        return unsaved != null || apart ? stored : Decoder.versioned(stored).bytes();
    }

    /** Lets go of its entries as objects, and returns how many more bytes it holds for that. */
    int pack() {
        int before = unsaved == null ? 0 : unsaved.length;
        if (entriesChanged && entries != null) {
            unsaved = Chunk.of(entries);
        }
        entries = null;
        entriesChanged = false;
        return (unsaved == null ? 0 : unsaved.length) - before;
    }

    void setEntries(List<Entry> sorted) {
        entries = sorted;
        firstTime = sorted.get(0).time();
        lastTime = sorted.get(sorted.size() - 1).time();
        entriesChanged();
    }

    /** Its readings from that time on are no longer those that were reviewed. */
    void differsFrom(long time) {
        reviewedUntil = time > reviewedUntil ? reviewedUntil : NOT_REVIEWED;
    }

    void entriesChanged() {
        entriesChanged = true;
        folded = null;
    }

    void deleteEntries() {
        if (apart) {
            home.store.delete(home.entriesKey(from));
        }
    }

    /** In the compact format, which starts with its entries unless they are apart. */
    @Override
    public void write(Encoder out) {
        pack();
        apart |= unsaved != null && unsaved.length > FEW_BYTES;
        if (apart && unsaved != null) {
            home.store.put(home.entriesKey(from), unsaved);
        }
        writePlain(out.bytes(apart ? NOTHING : entryBytes()));
        out.flag(outdated);
        unsaved = null;
    }

    /** Without its entries, which whoever reads it must have stored apart. */
    void writePlain(Encoder out) {
        out.moment(until).count(firstTime - from.time()).count(lastTime - firstTime);
        out.bytes(reviewed).flag(folded != null);
        if (folded != null) {
            Steady steady = folded.steady;
            out.bytes(folded.before).bytes(folded.after).bytes(folded.partial).flag(steady != null);
            if (steady != null) {
                out.signed(steady.firstTime - firstTime).real(steady.growth).real(steady.top);
            }
        }
    }

    static Segment read(Segments home, Moment from, Decoder in) {
        boolean apart = !in.isCompact() || in.bytes().length == 0;
        Segment segment = new Segment(home, from, in.moment());
        segment.apart = apart;
        segment.firstTime = from.time() + in.count();
        segment.lastTime = segment.firstTime + in.count();
        segment.reviewed = in.bytes();
        if (in.flag()) {
            segment.folded = new Folded(
                    in.bytes(),
                    in.bytes(),
                    in.bytes(),
                    in.flag() ? new Steady(segment.firstTime + in.signed(), in.real(), in.real()) : null);
        }
        segment.outdated = !in.isExtended() || in.flag();
        return segment;
    }
}
