package weir.kafka.task;

import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import weir.backfill.BackfillOutbox;
import weir.backfill.BackfillReport;
import weir.backfill.BackfillReport.Stage;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.kafka.TopicNames;
import weir.kafka.admin.ClientSettings;
import weir.kafka.admin.CompactedTopic;
import weir.kafka.repartition.Destination;
import weir.kafka.repartition.Forwarder;
import weir.kafka.repartition.Routed;

/** How partitions answer a backfill: through the service's settings topic, in the transaction of what they report. */
public final class BackfillReports implements AutoCloseable {
    private final CompactedTopic topic;
    private final String prefix;
    private final long id;
    private final Map<String, BackfillReport> latest = new HashMap<>();

    /** Sends all that the engine's backfill has for its command, for other partitions and for the dead letters. */
    static void send(
            BackfillOutbox outbox, Forwarder forwarder, TopicNames names, int partition, DeadLetters deadLetters) {
        BackfillReport report = outbox.takeReport();
        if (report != null) {
            byte[] key = (prefix(names) + partition).getBytes(StandardCharsets.UTF_8);
            byte[] value = Encoder.versioned().value(report.toFields()).toBytes();
            forwarder.send(new Destination(names.settings(), 0, key), value);
        }
        outbox.takeCommands((target, command) -> forwarder.send(
                new Destination(names.routed(), target, null),
                command.apply(Routed.BACKFILL.start()).toBytes()));
        outbox.takeRefusals((reading, rejection) ->
                deadLetters.refuse(reading, rejection, reading.moment().index() + 1));
        deadLetters.flush();
    }

    private static String prefix(TopicNames names) {
        return names.pipeline() + "/backfill/";
    }

    public BackfillReports(ClientSettings clients, TopicNames names, long id) {
        topic = new CompactedTopic(clients, names.settings());
        prefix = prefix(names);
        this.id = id;
    }

    /** The latest report of each partition that has answered. One that has begun another backfill has dropped this one. */
    public Collection<BackfillReport> read() {
        topic.readToEnd((key, value) -> {
            String partition = new String(key, StandardCharsets.UTF_8);
            if (value != null && partition.startsWith(prefix)) {
                BackfillReport report =
                        BackfillReport.of(Decoder.versioned(value).fields());
                BackfillReport before = latest.get(partition);
                if (report.id() == id) {
                    latest.put(partition, report);
                } else if (before != null && before.stage() == Stage.BEGUN && report.stage() == Stage.BEGUN) {
                    latest.put(partition, new BackfillReport(id, Stage.DROPPED, 0));
                }
            }
        });
        return latest.values();
    }

    @Override
    public void close() {
        topic.close();
    }
}
