package weir.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes traffic to the input topic at a steady rate, each message once, also while the broker is away. */
final class Feeder implements AutoCloseable {
    private static final int PER_SECOND = 150;
    private static final int AT_ONCE = 10;

    record Fed(Traffic.Sent message, Future<RecordMetadata> place) {}

    private final Producer<String, String> producer;
    private final CompletableFuture<List<Fed>> fed;
    private volatile boolean over;

    Feeder(String broker, Traffic traffic) {
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker, "delivery.timeout.ms", 900_000, "max.block.ms", 900_000),
                new StringSerializer(),
                new StringSerializer());
        fed = CompletableFuture.supplyAsync(() -> feed(traffic), work -> new Thread(work, "feeder").start());
    }

    private List<Fed> feed(Traffic traffic) {
        List<Fed> all = new ArrayList<>();
        while (!over) {
            Traffic.Sent next = traffic.next();
            all.add(new Fed(
                    next, producer.send(new ProducerRecord<>("in", next.partition(), next.key(), next.text()))));
            if (all.size() % AT_ONCE == 0) {
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(AT_ONCE) / PER_SECOND);
            }
        }
        producer.flush();
        return all;
    }

    /** Returns all that it has written, in order. */
    List<Fed> finish() {
        over = true;
        return fed.join();
    }

    @Override
    public void close() {
        over = true;
        producer.close(Duration.ZERO);
    }
}
