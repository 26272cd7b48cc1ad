package weir.kafka.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.File;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** How much one pipeline holds on this instance, and how much waits for it. Tasks report as they tick. */
public final class Workload {
    private record Share(long unread, long spilled, long dirtyWindows, long openEpisodes) {}

    private final Map<Integer, Share> partitions = new ConcurrentHashMap<>();
    private final Lateness lateness = new Lateness();

    public void report(
            int partition, long unread, long spilled, long dirtyWindows, long openEpisodes, Lateness sinceLast) {
        partitions.put(partition, new Share(unread, spilled, dirtyWindows, openEpisodes));
        lateness.take(sinceLast);
    }

    void closed(int partition) {
        partitions.remove(partition);
    }

    public Lateness lateness() {
        return lateness;
    }

    public void bindTo(MeterRegistry registry, String pipeline, File state) {
        gauge(registry, pipeline, "weir.lag.messages", "Input offsets not read yet", () -> total(Share::unread));
        String deferred = "Readings that are read and wait for their series' turn";
        gauge(registry, pipeline, "weir.deferred.readings", deferred, () -> total(Share::spilled));
        gauge(registry, pipeline, "weir.open.windows", "Windows with unsent changes", () -> total(Share::dirtyWindows));
        gauge(registry, pipeline, "weir.open.episodes", "Episodes that go on", () -> total(Share::openEpisodes));
        gauge(registry, pipeline, "weir.state.bytes", "State on disk, with standbys", () -> sizeOf(state));
        gauge(registry, pipeline, "weir.state.free.bytes", "Room left on the state's disk", () -> roomAt(state));
    }

    static void gauge(MeterRegistry registry, String pipeline, String name, String help, Supplier<Number> value) {
        Gauge.builder(name, value).description(help).tag("pipeline", pipeline).register(registry);
    }

    private long total(ToLongFunction<Share> part) {
        return partitions.values().stream().mapToLong(part).sum();
    }

    /** RocksDB deletes files meanwhile, which java.io.File takes for empty where a walk would fail. */
    private static long sizeOf(File file) {
        File[] inside = file.listFiles();
        return inside == null
                ? file.length()
                : Arrays.stream(inside).mapToLong(Workload::sizeOf).sum();
    }

    private static long roomAt(File folder) {
        File parent = folder.getAbsoluteFile().getParentFile();
        return folder.exists() || parent == null ? folder.getUsableSpace() : roomAt(parent);
    }
}
