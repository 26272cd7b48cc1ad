package weir.query;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Fields;

/**
 * The first items of a sorted whole, within limits of number and size. Whatever the order in which they are added or
 * pages are merged, it holds every item up to its last one.
 */
public final class Page implements AnswerPart<Page> {
    private static final long MOST_WEIGHT = 16 << 20;

    private final int limit;
    private final NavigableMap<byte[], Fields> items = new TreeMap<>(Arrays::compareUnsigned);
    private long weight;
    private long offered;

    /** The least position that there was no room for. */
    private byte @Nullable [] next;

    public Page(int limit) {
        this.limit = limit;
    }

    /** It replaces an item of the same position. Returns whether there is room for items that come after it. */
    boolean add(byte[] position, Fields item) {
        offered++;
        if (next == null || Arrays.compareUnsigned(position, next) < 0) {
            Fields replaced = items.put(position, item);
            weight += item.weight() - (replaced == null ? 0 : replaced.weight());
        }
        while (items.size() > limit || (weight > MOST_WEIGHT && items.size() > 1)) {
            endAt(items.lastKey());
        }
        return next == null;
    }

    /** Leaves the items from that position on to the next page. */
    void endAt(byte[] position) {
        if (next == null || Arrays.compareUnsigned(position, next) < 0) {
            next = position;
            Collection<Fields> beyond = items.tailMap(position, true).values();
            beyond.forEach(item -> weight -= item.weight());
            beyond.clear();
        }
    }

    public List<Fields> items() {
        return List.copyOf(items.values());
    }

    /** Where the next page starts; null after the last. */
    public byte @Nullable [] next() {
        return next;
    }

    /** How many items were added, with those that there was no room for. */
    long offered() {
        return offered;
    }

    @Override
    public void merge(Page other) {
        long both = offered + other.offered;
        if (other.next != null) {
            endAt(other.next);
        }
        other.items.forEach(this::add);
        offered = both;
    }

    @Override
    public void write(Encoder out) {
        out.count(items.size());
        items.forEach((position, item) -> out.bytes(position).value(item));
        out.count(offered).optional(next, (position, into) -> into.bytes(position));
    }

    @Override
    public void read(Decoder in) {
        in.repeat(() -> add(in.bytes(), in.fields()));
        offered = in.count();
        next = in.optional(Decoder::bytes);
    }
}
