package weir.kafka.task;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.Map;
import weir.backfill.Loss;
import weir.codec.Encoder;
import weir.kafka.TopicNames;
import weir.kafka.repartition.Destination;
import weir.kafka.repartition.Forwarder;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;

/** How a backfill learns what its topic lacks: the service notes each loss of its input in the settings topic. */
public final class LossNotices {
    private LossNotices() {}

    static void send(Forwarder forwarder, TopicNames names, Loss loss) {
        Fields notice = Fields.EMPTY
                .with("topic", new Value.Text(loss.topic()))
                .with("partition", Num.of(loss.partition()))
                .with("until", Num.of(loss.times().end()));
        forwarder.send(
                new Destination(names.settings(), 0, (prefix(names) + loss.id()).getBytes(StandardCharsets.UTF_8)),
                Encoder.versioned().value(notice).toBytes());
    }

    private static String prefix(TopicNames names) {
        return names.pipeline() + "/lost/";
    }

    /**
     * A log that has lost its start, its end or all of it can look whole, and its rows would then be withdrawn.
     *
     * @param settings all entries of the settings topic
     * @param needed the time from which on the backfill needs every reading
     * @throws UserError if some of those may be gone
     */
    public static void requireNoneAfter(Map<String, Fields> settings, TopicNames names, long needed) {
        Fields latest = settings.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(prefix(names)))
                .map(Map.Entry::getValue)
                .max(Comparator.comparingLong(LossNotices::until))
                .orElse(null);
        if (latest != null && until(latest) > needed) {
            String cause = "has lost messages from as late as " + Times.iso(until(latest) - 1);
            throw uncovered(latest.get("topic").text(), latest.get("partition").text(), needed, cause);
        }
    }

    /** The refusal of a backfill whose topic lacks readings from the needed time on. */
    public static UserError uncovered(String topic, String partition, long needed, String cause) {
        return new UserError("the topic " + topic + " no longer covers the range, which needs its readings from "
                + Times.iso(needed) + " on: partition " + partition + " " + cause
                + ". Choose a later --from, or backfill from files");
    }

    private static long until(Fields notice) {
        return Long.parseLong(notice.get("until").text());
    }
}
