package weir.file;

import org.jspecify.annotations.Nullable;
import weir.file.spill.SpillingStore;
import weir.query.Answer;
import weir.query.Partial;
import weir.query.Query;
import weir.query.archive.Archive;
import weir.query.archive.ArchiveReader;
import weir.row.Row;
import weir.value.Fields;

/** Keeps a run's rows as the service's archive would, though for good, and answers one query over them. */
public final class RunQuery implements AutoCloseable {
    private final Query query;
    private final SpillingStore store = SpillingStore.oneOf(1);
    private final Archive archive;

    public RunQuery(Query query) {
        this.query = query;
        archive = new Archive(store, query.schema().pipeline().output().timeStyle());
    }

    void put(Row row, @Nullable Fields shaped) {
        archive.put(row, shaped);
    }

    Answer answer() {
        archive.flush();
        return Answer.of(Partial.of(query, new ArchiveReader(store)));
    }

    @Override
    public void close() {
        store.close();
    }
}
