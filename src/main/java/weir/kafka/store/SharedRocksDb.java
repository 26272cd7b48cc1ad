package weir.kafka.store;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.ChecksumType;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Gives all stores of the process one memory budget, where each would otherwise take about 100 MiB of its own. */
public final class SharedRocksDb implements RocksDBConfigSetter {
    /** For cached blocks and write buffers together: a quarter of the heap limit, from 64 MiB to 1 GiB. */
    private static final long BUDGET =
            Math.max(64 << 20, Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4));

    /** Of one store. All fill at the same pace, and each is held twice while it is flushed. */
    private static final long WRITE_BUFFER_BYTES = 8 << 20;

    /** Twice the default, for about half the rewriting. */
    private static final int SORTED_RUNS = 8;

    /** Kept for filters and indexes, which large values passing through would otherwise push out. */
    private static final double FILTERS_SHARE = 0.4;

    private static final double MEMTABLE_FILTER_SHARE = 0.01;

    /** Write buffers are charged to the cache's shards at random, and would leave some small ones no room at all. */
    private static final long SHARD_BYTES = 16 << 20;

    private static final int SHARD_BITS = Long.numberOfTrailingZeros(Long.highestOneBit(BUDGET / SHARD_BYTES));
    private static final Cache CACHE = new LRUCache(BUDGET, SHARD_BITS, false, FILTERS_SHARE);
    private static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(BUDGET / 2, CACHE);

    @Override
    public void setConfig(String store, Options options, Map<String, Object> config) {
        BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
        table.setBlockCache(CACHE)
                .setCacheIndexAndFilterBlocks(true)
                .setCacheIndexAndFilterBlocksWithHighPriority(true);
        // The whole index or filter of a large file outgrows its shard of the cache, and is then read again for every
        // key.
        table.setIndexType(IndexType.kTwoLevelIndexSearch)
                .setPartitionFilters(true)
                .setPinTopLevelIndexAndFilter(true);
        table.setEnableIndexCompression(false).setChecksumType(ChecksumType.kXXH3);
        options.setTableFormatConfig(table);
        options.setWriteBufferManager(WRITE_BUFFERS).setWriteBufferSize(WRITE_BUFFER_BYTES);
        // A write buffer counts in whole blocks. At the default of 1 MiB, a few dozen empty ones would force flushes
        // without end.
        options.setArenaBlockSize(32 << 10);
        // Most of what is written is soon replaced, so only what has reached the oldest run is worth compressing.
        options.setCompressionType(CompressionType.NO_COMPRESSION);
        options.setBottommostCompressionType(CompressionType.LZ4_COMPRESSION);
        options.setLevel0FileNumCompactionTrigger(SORTED_RUNS);
        // Each new key and each new window is a miss, which only a filter on every level makes cheap.
        options.setOptimizeFiltersForHits(false);
        options.setMemtablePrefixBloomSizeRatio(MEMTABLE_FILTER_SHARE).setMemtableWholeKeyFiltering(true);
    }

    @Override
    public void close(String store, Options options) {
        // The cache outlives every store.
    }
}
