package weir.fold;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Shelf;
import weir.codec.Store;
import weir.value.Interval;
import weir.value.Moment;

/**
 * A few hundred consecutive readings of one window: the unit in which a timeline is stored and recomputed. It keeps
 * what its readings add up to and the state in which they leave the two passes over them, so that a late reading costs
 * its own segment and only as many more as it changes. The readings are stored apart, and fetched only when needed.
 */
final class Segment extends Shelf.Item<Moment> {
    private static final byte[] NOTHING = {};

    final Moment from;
    Moment until;
    long firstTime;
    long lastTime;

    /** The {@link Review} after its last reading; empty until it is reviewed. */
    byte[] reviewed = NOTHING;

    /** Null from a change until it is folded again. */
    @Nullable
    Folded folded;

    private final Store store;
    private final byte[] entriesKey;

    /** Only while they are worked on. */
    private @Nullable List<Entry> entries;

    /** Whether they differ from their bytes. */
    private boolean entriesChanged;

    /** Their bytes, until the store has those. */
    private byte @Nullable [] unsaved;

    /**
     * @param before the {@link Fold} that it started from
     * @param tally of its readings, with held values from its first reading to its last
     * @param steady for the counter that cycles follow, if that only climbed
     */
    record Folded(
            byte[] before,
            byte[] after,
            byte[] tally,
            @Nullable Steady steady) {}

    /** @param top NaN if nothing climbed */
    record Steady(long firstTime, double growth, double top) {}

    Segment(Store store, byte[] entriesKey, Moment from, Moment until) {
        this.store = store;
        this.entriesKey = entriesKey;
        this.from = from;
        this.until = until;
    }

    @Override
    public Moment key() {
        return from;
    }

    @Override
    protected long weight() {
        return super.weight() + (unsaved == null ? 0 : unsaved.length);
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
            Chunk.read(unsaved != null ? unsaved : store.get(entriesKey), read);
            entries = read;
        }
        return entries;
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

    void entriesChanged() {
        entriesChanged = true;
        folded = null;
    }

    void deleteEntries() {
        store.delete(entriesKey);
    }

    void write(Encoder out) {
        pack();
        if (unsaved != null) {
            store.put(entriesKey, unsaved);
            unsaved = null;
        }
        out.moment(until).count(firstTime - from.time()).count(lastTime - firstTime);
        out.bytes(reviewed).flag(folded != null);
        if (folded != null) {
            Steady steady = folded.steady;
            out.bytes(folded.before).bytes(folded.after).bytes(folded.tally).flag(steady != null);
            if (steady != null) {
                out.signed(steady.firstTime - firstTime).real(steady.growth).real(steady.top);
            }
        }
    }

    static Segment read(Store store, byte[] entriesKey, Moment from, Decoder in) {
        Segment segment = new Segment(store, entriesKey, from, in.moment());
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
        return segment;
    }
}
