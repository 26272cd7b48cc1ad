package weir.file;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;
import weir.row.Row;
import weir.value.Fields;

/** Holds any number of rows, and gives them back in the order of their ranks and then of their arrival. */
public final class Spool implements AutoCloseable {
    private static final int PAGE_BYTES = 4 << 20;
    private static final byte[] END = {1};

    private final SpillingStore store = SpillingStore.oneOf(1);
    private long count;
    private int largest = 1024;

    /** Ranked by start, then by key, then by end. */
    public void add(Row row, Fields shaped) {
        add(
                new Encoder()
                        .sortable(row.time().start())
                        .raw(row.series().bytes())
                        .sortable(row.time().end())
                        .toBytes(),
                shaped);
    }

    /** @param rank none is the start of another */
    void add(byte[] rank, Fields row) {
        byte[] value = new Encoder().value(row).toBytes();
        largest = Math.max(largest, value.length);
        store.put(new Encoder().count(0).raw(rank).sortable(count++).toBytes(), value);
    }

    public void forEach(Consumer<Fields> consumer) {
        int limit = 1 + PAGE_BYTES / largest;
        List<Store.Entry> page = store.first(new byte[] {0}, END, limit);
        while (!page.isEmpty()) {
            page.forEach(entry -> consumer.accept(new Decoder(entry.value()).fields()));
            byte[] last = page.get(page.size() - 1).key();
            page = store.first(Arrays.copyOf(last, last.length + 1), END, limit);
        }
    }

    @Override
    public void close() {
        store.close();
    }
}
