package weir.kafka.task;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.repartition.Repartitioner;
import weir.kafka.repartition.Routed;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Reading;
import weir.plan.PipelineSettings;
import weir.time.Times;
import weir.value.SeriesKey;

/**
 * Counts the messages of a merge without a window. Only the task that has a series can tell whether a message is
 * superseded, so the task that parsed it leaves the counting to that one. It says so by a flag in the number of the
 * message's readings, which travels with each of them through the routed topic and the spill buffer.
 *
 * <p>No task sees all of a message of several series. There the first reading counts it, unless it is superseded. Each
 * superseded reading sends a notice to one task, which counts the message as superseded once it has them all. So readings
 * that come in time cost no traffic.
 */
final class MergeOutcomes {
    /** No message has that many readings. */
    private static final int NOT_YET_COUNTED = 1 << 30;

    private static final int OF_SEVERAL_SERIES = 1 << 29;

    /** A notice that has not come by then is taken never to come, as its reading was not superseded. */
    private static final long PATIENCE = Times.MINUTE;

    private static final int MOST_AWAITED = 50_000;

    private record Place(String topic, int partition, long offset) {}

    /** @param ofFirst whether the message's first reading is among them, which leaves the counting to this task */
    private record Notices(int count, boolean ofFirst, long since) {
        Notices plus(Notices later) {
            return new Notices(count + later.count, ofFirst || later.ofFirst, since);
        }
    }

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
    private final Repartitioner repartitioner;
    private final Map<Place, Counts> unfinished = new HashMap<>();
    private final Map<Place, Notices> awaited = new LinkedHashMap<>();
    private boolean superseded;

    MergeOutcomes(PipelineSettings pipeline, PipelineMetrics metrics, Repartitioner repartitioner) {
        applies = pipeline.merge() != null && !pipeline.hasWindowedRows();
        this.metrics = metrics;
        this.repartitioner = repartitioner;
    }

    /** The number of the message's readings, flagged if {@link #offered} will count it. */
    int inMessage(Parsed parsed) {
        List<Reading> readings = parsed.readings();
        if (!applies || readings.isEmpty() || parsed.outcome() != Parsed.Outcome.COUNTED) {
            return readings.size();
        }
        SeriesKey first = readings.get(0).key();
        boolean several = readings.stream().anyMatch(reading -> !reading.key().equals(first));
        return readings.size() | NOT_YET_COUNTED | (several ? OF_SEVERAL_SERIES : 0);
    }

    /** What travels with one of the message's readings. */
    @SuppressWarnings("ReferenceEquality")
    static int forReading(Reading reading, Parsed parsed, int inMessage) {
        boolean counts = (inMessage & OF_SEVERAL_SERIES) == 0
                || reading == parsed.readings().get(0);
        return counts ? inMessage : inMessage & ~NOT_YET_COUNTED;
    }

    static boolean isCountedLater(int inMessage) {
        return (inMessage & NOT_YET_COUNTED) != 0;
    }

    static int readings(int inMessage) {
        return inMessage & ~(NOT_YET_COUNTED | OF_SEVERAL_SERIES);
    }

    /** See {@link Sink#superseded}. */
    void superseded() {
        superseded = true;
    }

    /** The engine has been given the reading. */
    void offered(Reading reading, int inMessage, boolean refused) {
        if ((inMessage & OF_SEVERAL_SERIES) != 0) {
            if (superseded) {
                Message origin = reading.origin();
                Encoder notice = Routed.SUPERSEDED.start().text(origin.topic()).count(origin.partition());
                repartitioner.tellOne(
                        origin.partition(),
                        notice.count(origin.offset()).count(inMessage).toBytes());
            } else if (isCountedLater(inMessage)) {
                metrics.read(Parsed.Outcome.COUNTED);
            }
        } else if (isCountedLater(inMessage)) {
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

    void onNotice(Decoder in, long now) {
        Place place = new Place(in.text(), in.integer(), in.count());
        int inMessage = in.integer();
        Notices notices = awaited.merge(place, new Notices(1, isCountedLater(inMessage), now), Notices::plus);
        if (notices.count == readings(inMessage)) {
            awaited.remove(place);
            metrics.read(Parsed.Outcome.SUPERSEDED);
        }
        expireNotices(now);
    }

    void expireNotices(long now) {
        for (Iterator<Notices> oldest = awaited.values().iterator(); oldest.hasNext(); oldest.remove()) {
            Notices notices = oldest.next();
            if (now - notices.since < PATIENCE && awaited.size() <= MOST_AWAITED) {
                return;
            }
            if (notices.ofFirst) {
                metrics.read(Parsed.Outcome.COUNTED);
            }
        }
    }
}
