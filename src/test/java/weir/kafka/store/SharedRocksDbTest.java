package weir.kafka.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.FlushOptions;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.PerfLevel;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteOptions;
import weir.codec.Encoder;

class SharedRocksDbTest {
    private static final int KEYS = 100_000;

    @Test
    void aKeyCostsAFewBlocksWhereTheCacheHoldsNeitherIndexNorFilter(@TempDir Path folder) throws Exception {
        RocksDB.loadLibrary();
        try (BloomFilter filter = new BloomFilter();
                LRUCache tiny = new LRUCache(1 << 10);
                WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
                FlushOptions waiting = new FlushOptions().setWaitForFlush(true);
                Options options = new Options().setCreateIfMissing(true)) {
            BlockBasedTableConfig table = new BlockBasedTableConfig().setFilterPolicy(filter);
            new SharedRocksDb().setConfig("state", options.setTableFormatConfig(table), Map.of());
            options.setTableFormatConfig(table.setBlockCache(tiny));
            try (RocksDB db = RocksDB.open(options, folder.toString())) {
                for (int key = 0; key < KEYS; key++) {
                    db.put(unlogged, keyOf(key), new byte[50]);
                }
                db.flush(waiting);
                db.setPerfLevel(PerfLevel.ENABLE_COUNT);
                db.getPerfContext().reset();

                assertThat(db.get(keyOf(KEYS / 2))).hasSize(50);
                assertThat(db.getPerfContext().getBlockReadByte()).isBetween(1L, 20_000L);
            }
        }
    }

    private static byte[] keyOf(int number) {
        return new Encoder().sortable(number).toBytes();
    }
}
