package weir.file;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.codec.Store;
import weir.row.Row;
import weir.value.Fields;
import weir.value.Value;

/** Holds any number of rows, and gives them back in the order of their ranks and then of their arrival. */
public final class Spool implements AutoCloseable {
    private static final int PAGE_BYTES = 2 << 20;
    private static final byte[] END = {1};

    private final SpillingStore store = SpillingStore.oneOf(1);

    /** Most rows have the columns of the first, and are stored without their names. */
    private @Nullable Fields first;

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
        first = first == null ? row : first;
        Encoder out = new Encoder().flag(row.hasNamesOf(first));
        if (row.hasNamesOf(first)) {
            for (int at = 0; at < row.size(); at++) {
                out.value(row.value(at));
            }
        } else {
            out.value(row);
        }
        byte[] value = out.toBytes();
        largest = Math.max(largest, value.length);
        store.put(new Encoder().count(0).raw(rank).sortable(count++).toBytes(), value);
    }

    public void forEach(Consumer<Fields> consumer) {
        forEachPage(page -> page.forEach(consumer));
    }

    void forEachPage(Consumer<List<Fields>> pages) {
        int limit = 1 + PAGE_BYTES / largest;
        List<Store.Entry> page = store.first(new byte[] {0}, END, limit);
        while (!page.isEmpty()) {
            pages.accept(page.parallelStream()
                    .map(entry -> read(new Decoder(entry.value())))
                    .toList());
            byte[] last = page.get(page.size() - 1).key();
            page = store.first(Store.justAfter(last), END, limit);
        }
    }

    private Fields read(Decoder in) {
        if (!in.flag() || first == null) {
            return in.fields();
        }
        Value[] values = new Value[first.size()];
        Arrays.setAll(values, at -> in.value());
        return first.withValues(values);
    }

    @Override
    public void close() {
        store.close();
    }
}
