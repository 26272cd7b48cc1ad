package weir.file.spill;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.row.Row;
import weir.store.Store;
import weir.value.Fields;
import weir.value.Value;

/** Sorts any number of rows by rank and then by arrival, spilling to disk if need be. */
public final class ExternalSort implements AutoCloseable {
    private static final int PAGE_BYTES = 2 << 20;
    private static final byte[] END = {1};

    private final SpillingStore store = SpillingStore.oneOf(1);

    /** Most rows have the columns of the first, and are stored without their names. */
    private final AtomicReference<@Nullable Fields> first = new AtomicReference<>();

    private long count;
    private int largest = 256;

    /** Ranked by start, then by key, then by end. Thread-safe. */
    public void add(Row row, Fields shaped) {
        Encoder rank = new Encoder().sortable(row.time().start());
        rank.raw(row.series().bytes()).sortable(row.time().end());
        add(rank.toBytes(), shaped);
    }

    /** @param rank must not be a prefix of another rank */
    public void add(byte[] rank, Fields row) {
        if (first.get() == null) {
            first.compareAndSet(null, row);
        }
        boolean usual = row.hasNamesOf(Objects.requireNonNull(first.get()));
        Encoder out = new Encoder(256).flag(usual);
        if (usual) {
            for (int at = 0; at < row.size(); at++) {
                out.value(row.value(at));
            }
        } else {
            out.value(row);
        }
        put(new Encoder().count(0).raw(rank), out.toBytes());
    }

    private synchronized void put(Encoder key, byte[] value) {
        largest = Math.max(largest, value.length);
        store.put(key.sortable(count++).toBytes(), value);
    }

    public void forEach(Consumer<Fields> consumer) {
        forEachPage(page -> page.forEach(consumer));
    }

    /** A page decodes its rows as they are streamed, on whichever threads take them. */
    public void forEachPage(Consumer<Stream<Fields>> pages) {
        int limit = 1 + PAGE_BYTES / largest;
        List<Store.KeyValue> page = store.first(new byte[] {0}, END, limit);
        while (!page.isEmpty()) {
            pages.accept(page.stream().map(entry -> read(new Decoder(entry.value()))));
            byte[] last = page.get(page.size() - 1).key();
            page = store.first(Store.justAfter(last), END, limit);
        }
    }

    public long size() {
        return count;
    }

    private Fields read(Decoder in) {
        Fields usual = first.get();
        if (!in.flag() || usual == null) {
            return in.fields();
        }
        Value[] values = new Value[usual.size()];
        Arrays.setAll(values, at -> in.value());
        return usual.withValues(values);
    }

    @Override
    public void close() {
        store.close();
    }
}
