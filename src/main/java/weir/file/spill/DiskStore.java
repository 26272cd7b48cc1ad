package weir.file.spill;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompressionType;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteOptions;
import weir.store.Store;

/** RocksDB in a temporary folder, which is deleted when the store is closed or the process shuts down. */
final class DiskStore implements Store, AutoCloseable {
    private static final long WRITE_BUFFER = 32 << 20;

    private final Path folder;
    private final Options options;
    private final WriteOptions writing;
    private @Nullable RocksDB database;

    private DiskStore(Path folder) throws IOException, RocksDBException {
        this.folder = folder;
        synchronized (this) {
            Runtime.getRuntime().addShutdownHook(new Thread(this::close, "weir-clean-up"));
            NativeLibraryLoader.getInstance().loadLibrary(folder.toString());
            options = new Options()
                    .setCreateIfMissing(true)
                    .setWriteBufferSize(WRITE_BUFFER)
                    .setCompressionType(CompressionType.LZ4_COMPRESSION)
                    .setAvoidFlushDuringShutdown(true);
            writing = new WriteOptions().setDisableWAL(true);
            database = RocksDB.open(options, folder.resolve("state").toString());
        }
    }

    static DiskStore within(Path parent) {
        try {
            return new DiskStore(Files.createTempDirectory(parent, "weir-run-"));
        } catch (IOException | RocksDBException | UnsatisfiedLinkError e) {
            throw failure(parent, e);
        }
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return use(open -> open.get(key));
    }

    @Override
    public void put(byte[] key, byte[] value) {
        use(open -> {
            open.put(writing, key, value);
            return key;
        });
    }

    @Override
    public void delete(byte[] key) {
        use(open -> {
            open.delete(writing, key);
            return key;
        });
    }

    @Override
    public List<KeyValue> first(byte[] from, byte[] to, int limit) {
        return use(open -> range(open, from, to, limit, false));
    }

    @Override
    public @Nullable KeyValue last(byte[] from, byte[] to) {
        List<KeyValue> found = use(open -> range(open, from, to, 1, true));
        return found.isEmpty() ? null : found.get(0);
    }

    /** The bounds keep RocksDB from walking over deleted keys outside the range. */
    private static List<KeyValue> range(RocksDB open, byte[] from, byte[] to, int limit, boolean fromTheEnd)
            throws RocksDBException {
        List<KeyValue> entries = new ArrayList<>();
        try (Slice lower = new Slice(from);
                Slice upper = new Slice(to);
                ReadOptions bounds = new ReadOptions();
                RocksIterator cursor =
                        open.newIterator(bounds.setIterateLowerBound(lower).setIterateUpperBound(upper))) {
            if (fromTheEnd) {
                cursor.seekToLast();
            } else {
                cursor.seek(from);
            }
            while (entries.size() < limit && cursor.isValid()) {
                entries.add(new KeyValue(cursor.key(), cursor.value()));
                if (entries.size() < limit) {
                    cursor.next();
                }
            }
            cursor.status();
        }
        return entries;
    }

    private interface Use<T> {
        T of(RocksDB open) throws RocksDBException;
    }

    /** Under the lock, since a signal closes the database from another thread and native code would crash. */
    private synchronized <T> T use(Use<T> use) {
        if (database == null) {
            throw new UncheckedIOException("interrupted", new IOException());
        }
        try {
            return use.of(database);
        } catch (RocksDBException e) {
            throw failure(folder, e);
        }
    }

    private static UncheckedIOException failure(Path place, Throwable cause) {
        return new UncheckedIOException(
                "cannot keep the state of this run in " + place + ": " + cause.getMessage()
                        + "; WEIR_JAVA_OPTS=-Djava.io.tmpdir=FOLDER names another place",
                new IOException(cause));
    }

    @Override
    public synchronized void close() {
        if (database != null) {
            database.close();
            database = null;
            writing.close();
            options.close();
        }
        FileUtils.deleteQuietly(folder.toFile());
    }
}
