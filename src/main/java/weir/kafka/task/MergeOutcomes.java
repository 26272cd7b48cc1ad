package weir.kafka.task;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.kafka.metrics.PipelineMetrics;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Reading;
import weir.plan.PipelineSettings;

/**
 * Counts the messages of a merge without a window. Only the task that has a series can tell whether a message is
 * superseded, so the task that parsed it leaves the counting to that one. It says so by a flag in the number of the
 * message's readings, which travels with each of them through the routed topic and the spill buffer.
 */
final class MergeOutcomes {
    /** No message has that many readings. */
    private static final int NOT_YET_COUNTED = 1 << 30;

    private record Place(String topic, int partition, long offset) {}

    /** What has become of a message's readings so far. */
    private record Counts(int offered, int superseded, int refused) {
        Counts plus(Counts other) {
            return new Counts(offered + other.offered, superseded + other.superseded, refused + other.refused);
        }

        Parsed.Outcome outcome() {
            if (refused > 0) {
                return refused == offered ? Parsed.Outcome.REJECTED : Parsed.Outcome.PARTIAL;
            }
            return superseded == offered ? Parsed.Outcome.SUPERSEDED : Parsed.Outcome.COUNTED;
        }
    }

    private final boolean applies;
    private final PipelineMetrics metrics;
    private final Map<Place, Counts> unfinished = new HashMap<>();
    private boolean superseded;

    MergeOutcomes(PipelineSettings pipeline, PipelineMetrics metrics) {
        applies = pipeline.merge() != null && !pipeline.hasWindowedRows();
        this.metrics = metrics;
    }

    /** The number of the message's readings, flagged if {@link #offered} will count it. No task sees all of several series. */
    int inMessage(Parsed parsed) {
        List<Reading> readings = parsed.readings();
        boolean later = applies
                && parsed.outcome() == Parsed.Outcome.COUNTED
                && readings.stream()
                        .allMatch(
                                reading -> reading.key().equals(readings.get(0).key()));
        return later ? readings.size() | NOT_YET_COUNTED : readings.size();
    }

    static boolean isCountedLater(int inMessage) {
        return (inMessage & NOT_YET_COUNTED) != 0;
    }

    static int readings(int inMessage) {
        return inMessage & ~NOT_YET_COUNTED;
    }

    /** See {@link Sink#superseded}. */
    void superseded() {
        superseded = true;
    }

    /** The engine has been given the reading. */
    void offered(Reading reading, int inMessage, boolean refused) {
        if (isCountedLater(inMessage)) {
            Message origin = reading.origin();
            Place place = new Place(origin.topic(), origin.partition(), origin.offset());
            Counts counts = unfinished.merge(place, new Counts(1, superseded ? 1 : 0, refused ? 1 : 0), Counts::plus);
            if (counts.offered == readings(inMessage)) {
                unfinished.remove(place);
                metrics.read(counts.outcome());
            }
        }
        superseded = false;
    }
}
