package weir.kafka.task;

import java.util.function.IntConsumer;
import weir.engine.Engine;
import weir.kafka.input.ReadingTimes;
import weir.kafka.metrics.Lateness;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.workarounds.BundledRecords;
import weir.message.ColumnReader;
import weir.message.Parsed;
import weir.message.ReadingColumns;

/**
 * The {@link InputDispatcher}'s short path, for a pipeline that only summarises. Most of its messages do no more than add to a window
 * that is open in this task. Those are parsed into columns, and need no objects.
 */
record ColumnDispatcher(
        ColumnReader reader, EngineFeeder feeder, Lateness lateness, PipelineMetrics metrics, int partition) {
    private static final int NOT_IN_COLUMNS = -1;

    /**
     * Returns how many of the first records it has dealt with. It stops once most are for the usual path, which parses them again.
     *
     * @param usualPath gets the places of those that it cannot take, in their turn
     */
    int dispatch(BundledRecords records, ReadingTimes times, IntConsumer usualPath, long now) {
        ColumnReader.ColumnBatch batch = reader.newBatch(records.size(), now);
        BundledRecords.ValueReader intoColumns = batch::tryAdd;
        ReadingColumns columns = batch.columns();
        int[] places = new int[Engine.PREFETCHED];
        int done = 0;
        int taken = 0;
        while (done < records.size() && 3 * taken >= done) {
            int count = Math.min(places.length, records.size() - done);
            int first = columns.size();
            for (int at = 0; at < count; at++) {
                places[at] = records.tryRead(done + at, intoColumns) ? columns.size() - 1 : NOT_IN_COLUMNS;
            }
            feeder.prefetch(columns, first);
            for (int at = 0; at < count; at++, done++) {
                int place = places[at];
                if (place != NOT_IN_COLUMNS && feeder.tryAccept(columns, place, partition, now)) {
                    lateness.add(columns.time(place), records.timestamp(done));
                    times.add(columns.hash(place), columns.time(place), records.offset(done));
                    taken++;
                } else {
                    usualPath.accept(done);
                }
            }
        }
        metrics.read(Parsed.Outcome.COUNTED, taken);
        return done;
    }
}
