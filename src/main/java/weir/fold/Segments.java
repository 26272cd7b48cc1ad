package weir.fold;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.store.HeapBudget;
import weir.store.Store;
import weir.store.WriteBackMap;
import weir.time.Interval;
import weir.time.Moment;
import weir.time.Times;

/** The segments of one series: finds them, sorts readings into them, and splits those that grow large. */
final class Segments implements WriteBackMap.Format<Moment, Segment> {
    static final int USUAL_ENTRIES = 256;
    private static final long USUAL_BYTES = 1 << 20;

    /** So many segments have their entries as objects at most, however many one step goes through. */
    private static final int MOST_UNPACKED = 16;

    /** The one that is being filled, and the one that it goes on from. */
    private static final int KEPT_ON_HEAP = 2;

    final WriteBackMap<Moment, Segment> map;
    final RestorePoints restorePoints = new RestorePoints();
    final Store store;
    private final HeapBudget budget;
    private final byte[] entriesPrefix;
    private final List<Segment> unpacked = new ArrayList<>(0);

    Segments(Store store, HeapBudget budget, byte[] summariesPrefix, byte[] entriesPrefix) {
        this.store = store;
        this.budget = budget;
        this.entriesPrefix = entriesPrefix;
        map = new WriteBackMap<>(store, budget, summariesPrefix, this);
    }

    List<Entry> entries(Segment segment) {
        willUnpack(segment);
        return segment.entries();
    }

    private void willUnpack(Segment segment) {
        if (segment.isPacked()) {
            unpacked.add(segment);
        }
    }

    /** Keeps the heap bounded in a long walk. Segments and entries fetched before must be fetched again. */
    void trim() {
        map.trim();
        while (unpacked.size() > MOST_UNPACKED) {
            budget.spend(unpacked.remove(0).pack());
        }
    }

    /**
     * Segments and entries fetched before must be fetched again.
     *
     * @param closedUntil those before this time are unlikely to change again, and are stored at once
     */
    void pack(long closedUntil) {
        if (!unpacked.isEmpty()) {
            map.storeOlder(KEPT_ON_HEAP, segment -> segment.until.time() > closedUntil);
            unpacked.forEach(segment -> budget.spend(segment.pack()));
            unpacked.clear();
        }
    }

    @Nullable
    Segment after(Segment segment) {
        return after(segment.until);
    }

    /** The one after a segment with that end. Mostly it starts there, and a read of one key costs far less than a scan. */
    @Nullable
    Segment after(Moment until) {
        Segment adjacent = map.get(until);
        return adjacent != null ? adjacent : map.above(until, true);
    }

    /** The last one that starts before the moment. One on the heap that reaches as far spares the scan. */
    @Nullable
    Segment before(Moment moment) {
        Segment near = map.belowOnHeap(moment);
        return near != null && !moment.isAfter(near.until) ? near : map.below(moment, false);
    }

    /** The segment that holds the moment or, failing that, the first one after it. */
    @Nullable
    Segment from(Moment moment) {
        Segment earlier = before(moment);
        return earlier != null && earlier.until.isAfter(moment) ? earlier : after(moment);
    }

    /** Makes the segment for a moment that none holds. */
    interface Factory {
        /** @param before the last segment before the moment */
        Segment newSegment(Moment moment, @Nullable Segment before);
    }

    /** @param changed told the start of each segment that changed */
    void insert(
            List<Entry> sorted,
            AggregationPlan plan,
            Factory factory,
            Consumer<Moment> changed,
            LongConsumer replaced) {
        for (int first = 0, end = 0; first < sorted.size(); first = end) {
            trim();
            Moment moment = sorted.get(first).moment;
            Segment segment = map.below(moment, true);
            List<Entry> entries = new ArrayList<>();
            if (segment != null && segment.until.isAfter(moment)) {
                entries.addAll(entries(segment));
                segment.differsFrom(moment.time());
                if (plan.statefulDerive().isEmpty()) {
                    // What an earlier config derived would hide that a duplicate takes fields away.
                    entries.forEach(entry -> entry.derived = null);
                }
            } else {
                segment = factory.newSegment(moment, segment);
            }
            while (end < sorted.size() && segment.until.isAfter(sorted.get(end).moment)) {
                entries.add(sorted.get(end++));
            }
            entries.sort(Entry.IN_ORDER);
            fill(segment, plan.deduplicates() ? Deduplication.apply(entries, plan, replaced) : entries, plan, changed);
        }
    }

    void delete(Segment segment) {
        segment.deleteEntries();
        map.remove(segment.from);
    }

    private void fill(Segment first, List<Entry> entries, AggregationPlan plan, Consumer<Moment> changed) {
        Segment segment = first;
        for (int start = 0, end; start < entries.size(); start = end) {
            end = endOfSegment(entries, start, plan);
            willUnpack(segment);
            segment.setEntries(new ArrayList<>(entries.subList(start, end)));
            map.put(segment);
            changed.accept(segment.from);
            if (end < entries.size()) {
                Moment boundary = Deduplication.boundary(entries.get(end - 1), entries.get(end));
                Segment rest = new Segment(this, boundary, segment.until);
                rest.reviewed = segment.reviewed;
                segment.differsFrom(entries.get(end).time());
                segment.until = rest.from;
                segment = rest;
            }
        }
    }

    /** Prefers to cut between two times, and never cuts between readings that may repeat each other. */
    private static int endOfSegment(List<Entry> entries, int start, AggregationPlan plan) {
        int end = start;
        for (long bytes = 0; end < entries.size() && end - start < USUAL_ENTRIES && bytes < USUAL_BYTES; end++) {
            bytes += entries.get(end).fields.weight();
        }
        if (entries.size() - end < (end - start) / 2) {
            return entries.size();
        }
        int latest = end + (end - start);
        while (end < entries.size()
                && entries.get(end).time() == entries.get(end - 1).time()
                && (end < latest
                        || mustFollow(entries.get(end), plan)
                        || (plan.deduplicates()
                                && Deduplication.mayRepeat(entries.get(end - 1), entries.get(end), plan)))) {
            end++;
        }
        return end;
    }

    /** The last entry of a time gets what is derived after a merge, so the last segment with that time needs one that counts. */
    private static boolean mustFollow(Entry entry, AggregationPlan plan) {
        return !plan.statefulDerive().isEmpty() && !entry.counts();
    }

    void delete(Interval window) {
        Moment end = Moment.startOf(window.end());
        Segment segment = map.above(Moment.startOf(window.start()), true);
        while (segment != null && end.isAfter(segment.from)) {
            delete(segment);
            segment = segment.until.equals(end) ? null : after(segment);
        }
    }

    byte[] export(Segment segment) {
        Encoder out = new Encoder().moment(segment.from).bytes(Chunk.of(entries(segment)));
        segment.writePlain(out);
        return out.toBytes();
    }

    void install(byte[] exported) {
        trim();
        Decoder in = new Decoder(exported);
        Moment from = in.moment();
        store.put(entriesKey(from), in.bytes());
        map.put(read(from, in));
    }

    void write(Encoder out) {
        pack(Times.NEVER);
        map.write(out, KEPT_ON_HEAP, segment -> false);
        restorePoints.write(out);
    }

    byte[] entriesKey(Moment from) {
        Encoder key = new Encoder().raw(entriesPrefix);
        writeKey(from, key);
        return key.toBytes();
    }

    /** Nearly all start at a time alone, and their short keys sort before the long ones of that time. */
    @Override
    public void writeKey(Moment key, Encoder out) {
        boolean exact = !key.equals(Moment.startOf(key.time()));
        out.sortable(key.time()).flag(exact);
        if (exact) {
            out.sortable(key.stamp()).sortable(key.partition());
            out.sortable(key.offset()).sortable(key.index());
        }
    }

    @Override
    public Moment readKey(Decoder in) {
        long time = in.sortable();
        return in.flag()
                ? new Moment(time, in.sortable(), (int) in.sortable(), in.sortable(), (int) in.sortable())
                : Moment.startOf(time);
    }

    @Override
    public Encoder newValue(int room) {
        return Encoder.extended(room + 500);
    }

    @Override
    public Segment read(Moment key, Decoder in) {
        return Segment.read(this, key, in);
    }
}
