package weir.fold;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Digest;
import weir.codec.Encoder;
import weir.store.HeapBudget;
import weir.store.Store;
import weir.time.Interval;
import weir.time.Times;
import weir.window.WindowSpec;

/**
 * The panes of one series' sliding windows, as a stored segment tree. A node of level 3 adds up 8 panes, from a number that 8
 * divides. So any row is a few nodes, and a late reading rewrites one node on each level.
 *
 * <p>A row is split at its pivot, the number in it that the highest power of two divides. The sums on either side stay on the
 * heap, so the next row costs about one read: for the panes 37 to 96, it keeps 37 to 63, 38 to 63, 40 to 63, 48 to 63, and 64
 * to 96.
 */
public final class PaneTree {
    private static final long NONE = -Times.NEVER;

    /** The sum from that pane up to the pivot. */
    private record Suffix(long from, @Nullable PaneAggregate sum) {}

    private final AggregationPlan plan;
    private final WindowSpec spec;
    private final Store store;
    private final HeapBudget budget;
    private final byte[] keyPrefix;

    /** The level of the largest nodes, which are called blocks. */
    private final int height;

    /** No pane outside these numbers was ever stored. A node is stored once the panes have reached its end. */
    private long first = Times.NEVER;

    private long end = NONE;

    private long pivot = NONE;

    /** By the level of the node that each starts with. */
    private final @Nullable Suffix[] suffixes;

    /** The sum from the pivot up to prefixEnd. */
    private @Nullable PaneAggregate prefix;

    private long prefixEnd = NONE;
    private long weight;

    /** @param keyPrefix starts the keys of its nodes in the store */
    public PaneTree(AggregationPlan plan, WindowSpec spec, Store store, HeapBudget budget, byte[] keyPrefix) {
        this.plan = plan;
        this.spec = spec;
        this.store = store;
        this.budget = budget;
        this.keyPrefix = keyPrefix;
        height = Integer.numberOfTrailingZeros(Integer.highestOneBit(spec.overlap() - 1));
        suffixes = new Suffix[height + 1];
    }

    /** The other panes of the row whose last one starts at that time: in order, and in at most two parts. */
    public List<PaneAggregate> before(long start) {
        long to = numberOf(start);
        long from = to - spec.overlap() + 1;
        long split = to & -Long.highestOneBit((from - 1) ^ to);
        if (split != pivot) {
            forgetSums();
            pivot = split;
        }
        if (prefixEnd != to) {
            prefix = null;
            for (long next = to; next > pivot; next -= Long.lowestOneBit(next)) {
                prefix = join(node(next - Long.lowestOneBit(next), Long.numberOfTrailingZeros(next)), prefix);
            }
            prefixEnd = to;
        }
        List<PaneAggregate> parts = new ArrayList<>(3);
        PaneAggregate suffix = suffixFrom(from);
        if (suffix != null) {
            parts.add(suffix);
        }
        if (prefix != null) {
            parts.add(prefix);
        }
        return parts;
    }

    /** Whether the row whose last pane starts at that time has an earlier one that is occupied. */
    public boolean reachesInto(long start) {
        return before(start).stream().anyMatch(PaneAggregate::isOccupied);
    }

    /** The end of the last forgotten pane in that row; long ago if it has none. */
    public long lostUntil(long start) {
        return before(start).stream().mapToLong(PaneAggregate::lostUntil).reduce(NONE, Math::max);
    }

    private @Nullable PaneAggregate suffixFrom(long from) {
        if (from == pivot) {
            return null;
        }
        int level = Long.numberOfTrailingZeros(from);
        Suffix known = suffixes[level];
        if (known == null || known.from != from) {
            known = new Suffix(from, join(node(from, level), suffixFrom(from + (1L << level))));
            suffixes[level] = known;
        }
        Arrays.fill(suffixes, 0, level, null);
        return known.sum;
    }

    private void forgetSums() {
        Arrays.fill(suffixes, null);
        prefix = null;
        prefixEnd = NONE;
    }

    public @Nullable PaneAggregate get(Interval pane) {
        return node(numberOf(pane.start()), 0);
    }

    /** The stored panes that start in the range, in order. */
    public List<PaneAggregate> in(Interval range) {
        List<PaneAggregate> panes = new ArrayList<>();
        if (range.length() > 0) {
            store.forEach(key(numberOf(range.start()), 0), key(numberOf(range.end()), 0), node -> {
                if (node.key()[node.key().length - 1] == 0) {
                    panes.add(decode(node.value()));
                }
            });
        }
        return panes;
    }

    /**
     * @param contents null for a pane that has none
     * @return how many nodes above it had to be written
     */
    public int put(Interval pane, @Nullable PaneAggregate contents) {
        long number = numberOf(pane.start());
        PaneAggregate leaf = null;
        byte[] bytes = null;
        if (contents != null) {
            Encoder out = contents.writeContents(Encoder.extended(320));
            leaf = contents.withDigest(new Digest().add(out.toBytes()).value());
            bytes = out.fixed(leaf.digest()).toBytes();
        }

        boolean changed = !Arrays.equals(bytes, number < first || number >= end ? null : store.get(key(number, 0)));
        if (number == prefixEnd) {
            prefix = join(prefix, leaf);
            prefixEnd++;
        } else if (changed && number < prefixEnd) {
            forgetSums();
        }
        return changed ? replace(number, leaf, bytes) : 0;
    }

    private int replace(long number, @Nullable PaneAggregate leaf, byte @Nullable [] bytes) {
        int written = 0;
        if (number > end && end != NONE) {
            // It skips panes, and so completes nodes above the last one.
            long last = end - 1;
            end = number;
            written = rebuildAbove(last, node(last, 0));
        }
        first = Math.min(first, number);
        end = Math.max(end, number + 1);
        write(key(number, 0), bytes);
        return written + rebuildAbove(number, leaf);
    }

    private int rebuildAbove(long number, @Nullable PaneAggregate leaf) {
        PaneAggregate sum = leaf;
        int level = 0;
        for (; level < height && (number | (2L << level) - 1) < end; level++) {
            long length = 1L << level;
            PaneAggregate sibling = node((number & -length) ^ length, level);
            sum = (number & length) == 0 ? join(sum, sibling) : join(sibling, sum);
            write(key(number & -2 * length, level + 1), sum == null ? null : encode(sum));
        }
        return level;
    }

    /** Empties the panes that start in the range, and returns how many nodes that took. */
    public int clear(Interval range) {
        return in(range).stream().mapToInt(pane -> 1 + put(pane.time(), null)).sum();
    }

    /** The time of the block that holds the given one. */
    public Interval blockOf(long time) {
        long number = numberOf(time) & -(1L << height);
        return new Interval(spec.grid().startOf(number), spec.grid().startOf(number + (1L << height)));
    }

    /** Deletes a block with all nodes below it, and returns how many there were. */
    public int delete(Interval block) {
        long number = numberOf(block.start()) & -(1L << height);
        List<Store.KeyValue> nodes = new ArrayList<>();
        store.forEach(key(number, 0), key(number + (1L << height), 0), nodes::add);
        nodes.forEach(node -> store.delete(node.key()));
        forgetSums();
        return nodes.size();
    }

    private @Nullable PaneAggregate node(long number, int level) {
        long length = 1L << level;
        if (number >= end || number + length <= first) {
            return null;
        }
        if (number + length > end) {
            return join(node(number, level - 1), node(number + length / 2, level - 1));
        }
        byte[] stored = store.get(key(number, level));
        return stored == null ? null : decode(stored);
    }

    private @Nullable PaneAggregate join(@Nullable PaneAggregate earlier, @Nullable PaneAggregate later) {
        if (earlier == null || later == null) {
            return earlier == null ? later : earlier;
        }
        return PaneAggregate.concat(plan, spec, earlier.time().start(), List.of(earlier, later));
    }

    private void write(byte[] key, byte @Nullable [] node) {
        if (node == null) {
            store.delete(key);
        } else {
            weigh(node);
            store.put(key, node);
        }
    }

    private static byte[] encode(PaneAggregate node) {
        Encoder out = Encoder.extended(320);
        node.write(out);
        return out.toBytes();
    }

    private PaneAggregate decode(byte[] node) {
        weigh(node);
        return PaneAggregate.read(plan, Decoder.versioned(node));
    }

    /** On the heap it has the prefix, and a suffix for about every other level. */
    private void weigh(byte[] node) {
        long estimate = (2L + height / 2) * node.length * HeapBudget.HEAP_PER_STORED_BYTE;
        budget.spend(Math.max(0, estimate - weight));
        weight = Math.max(weight, estimate);
    }

    /** About how much heap it takes. */
    public long weight() {
        return 200 + weight;
    }

    private long numberOf(long time) {
        return spec.grid().numberOf(time);
    }

    private byte[] key(long number, int level) {
        return new Encoder(keyPrefix.length + 16)
                .raw(keyPrefix)
                .sortable(number)
                .count(level)
                .toBytes();
    }

    public void write(Encoder out) {
        out.signed(first).signed(end);
    }

    public void read(Decoder in) {
        first = in.signed();
        end = in.signed();
    }
}
