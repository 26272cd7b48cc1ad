package weir.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import weir.faults.Traffic.Sent;

/** Writes traffic to the input topic at a steady rate, each message once, also while a broker is away. */
final class Feeder implements AutoCloseable {
    private static final int AT_ONCE = 25;
    private static final int PAUSE_MILLIS = 250;

    private final String brokers;
    private final Traffic traffic;
    private final Ledger ledger;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> feeding;
    private volatile Producer<String, String> producer;
    private boolean held = true;

    /** It starts held. */
    Feeder(String brokers, Traffic traffic, Ledger ledger) {
        this.brokers = brokers;
        this.traffic = traffic;
        this.ledger = ledger;
        producer = newProducer(Map.of());
        feeding = timer.scheduleWithFixedDelay(this::tick, 0, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
    }

    static ProducerRecord<String, String> recordOf(Sent message) {
        return new ProducerRecord<>(InputTopic.NAME, message.partition(), message.key(), message.text());
    }

    Producer<String, String> newProducer(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.putAll(Map.of("bootstrap.servers", brokers, "delivery.timeout.ms", 900_000, "max.block.ms", 900_000));
        return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
    }

    private synchronized void tick() {
        if (!held) {
            send(AT_ONCE);
        }
    }

    /** Sends the next messages at once, whether it is held or not. */
    synchronized void send(int count) {
        take(count).forEach(message -> ledger.addFed(new Ledger.Fed(message, producer.send(recordOf(message)))));
    }

    /** Returns the next messages, which it will not send. */
    synchronized List<Sent> take(int count) {
        return Stream.generate(traffic::next).limit(count).toList();
    }

    /** Hurries until the devices' clocks have passed that time, and the brokers have it all. */
    synchronized void sendPast(Instant time) {
        while (!traffic.now().isAfter(time)) {
            send(AT_ONCE);
        }
        producer.flush();
    }

    /** Lets every episode end by readings. The wall clock would end it later for each pause that the traffic has had. */
    synchronized void windDown() {
        traffic.idle();
        sendPast(traffic.now().plus(Duration.ofMinutes(2)));
    }

    /** No message so far is later. */
    synchronized Instant now() {
        return traffic.now();
    }

    /** Returns once the brokers have all that it has sent. */
    synchronized void hold() {
        if (feeding.isDone()) {
            Brokers.await(feeding);
        }
        held = true;
        producer.flush();
    }

    synchronized void resume() {
        held = false;
    }

    /** A producer's sequence numbers do not fit a topic that was re-created. */
    synchronized void reconnect() {
        producer.close();
        producer = newProducer(Map.of());
    }

    @Override
    public void close() {
        timer.shutdownNow();
        producer.close(Duration.ZERO);
    }
}
