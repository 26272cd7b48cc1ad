package weir.faults;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.RecordMetadata;
import weir.faults.Traffic.Sent;

/** What became of each message, and so what the service must have counted and reported. */
final class Ledger {
    /** A message that the service could read. */
    record Fed(Sent message, Future<RecordMetadata> place) {}

    /** @param last the last offset that was deleted unread; null where the partition was re-created */
    record Loss(int partition, long offset, Long last) {}

    private final List<Fed> fed = new ArrayList<>();
    private final List<Sent> missing = new ArrayList<>();
    private final List<Sent> backfilled = new ArrayList<>();
    private final List<Loss> losses = new ArrayList<>();

    synchronized void addFed(Fed one) {
        fed.add(one);
    }

    /** These never reached the service, and count nowhere until a backfill brings them. */
    synchronized void addMissing(List<Sent> messages) {
        messages.stream().filter(Sent::counts).forEach(missing::add);
    }

    synchronized void addLoss(Loss loss) {
        losses.add(loss);
    }

    /** From now on all that was missing must count in the pipeline that takes files, and in its roll-up. */
    synchronized void backfillMissing() {
        backfilled.addAll(missing);
        missing.clear();
    }

    synchronized Instant oldestMissing() {
        return missing.stream().map(Sent::time).min(Instant::compareTo).orElseThrow();
    }

    synchronized List<Fed> fed() {
        return List.copyOf(fed);
    }

    synchronized List<Loss> losses() {
        return List.copyOf(losses);
    }

    /** The messages that the pipeline's rows must stand for, bad ones included. */
    synchronized List<Sent> inputOf(String pipeline) {
        boolean takesFiles = Configs.ARCHIVED.contains(pipeline);
        return Stream.concat(fed.stream().map(Fed::message), takesFiles ? backfilled.stream() : Stream.empty())
                .toList();
    }
}
