package weir.kafka.metrics;

import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Arrays;
import java.util.Map;
import weir.time.Times;

/** A histogram of how long readings took to reach Kafka. Each task fills its own without a lock, and hands it in. */
public final class Lateness {
    private static final double[] SECONDS = {
        1, 5, 10, 30, 60, 300, 900, 3600, 21_600, 86_400, 604_800, 3_024_000, Double.POSITIVE_INFINITY
    };

    private final long[] counts = new long[SECONDS.length];
    private double sum;

    /**
     * @param time a reading's, or the end of its span
     * @param timestamp its message's in Kafka, in milliseconds
     */
    public void add(long time, long timestamp) {
        double seconds = Math.max(0, timestamp * 1e-3 - time * (1.0 / Times.SECOND));
        int bucket = 0;
        while (seconds > SECONDS[bucket]) {
            bucket++;
        }
        counts[bucket]++;
        sum += seconds;
    }

    /** Empties the other. */
    synchronized void take(Lateness other) {
        Arrays.setAll(counts, bucket -> counts[bucket] + other.counts[bucket]);
        sum += other.sum;
        Arrays.fill(other.counts, 0);
        other.sum = 0;
    }

    private synchronized HistogramSnapshot.HistogramDataPointSnapshot snapshot(String pipeline) {
        return HistogramSnapshot.HistogramDataPointSnapshot.builder()
                .classicHistogramBuckets(ClassicHistogramBuckets.of(SECONDS, counts))
                .sum(sum)
                .labels(Labels.of("pipeline", pipeline))
                .build();
    }

    /** Micrometer's histograms take their values one at a time, so this goes to Prometheus' registry directly. */
    public static Collector collector(Map<String, Lateness> byPipeline) {
        return () -> {
            HistogramSnapshot.Builder histogram = HistogramSnapshot.builder()
                    .name("weir_lateness_seconds")
                    .help("From a reading's time, or the end of its span, to its message's Kafka timestamp");
            byPipeline.forEach((pipeline, lateness) -> histogram.dataPoint(lateness.snapshot(pipeline)));
            return histogram.build();
        };
    }
}
