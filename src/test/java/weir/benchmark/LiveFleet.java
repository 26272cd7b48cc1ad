package weir.benchmark;

import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;

/** Sends messages without Kafka keys at a steady rate, stamped with the wall clock. */
record LiveFleet(Bench bench, String topic, int devices, int perSecond) {
    /** Quiet keys report once, in every second a few new ones, so only the wall clock can send their windows. */
    private static final int QUIET_PER_SECOND = 100;

    CompletableFuture<Void> sendFor(int seconds) {
        return CompletableFuture.runAsync(() -> send(seconds), work -> new Thread(work).start());
    }

    private void send(int seconds) {
        long began = System.currentTimeMillis();
        try (Producer<String, String> producer = bench.producer(5)) {
            for (long n = 0; n < (long) seconds * perSecond; ) {
                long now = System.currentTimeMillis();
                for (; n < (now - began) * perSecond / 1000; n++) {
                    String device = n % (perSecond / QUIET_PER_SECOND) == 0 && devices < perSecond
                            ? "quiet-" + n
                            : "dev-" + Load.noise(n) % devices;
                    producer.send(new ProducerRecord<>(topic, Load.message(device, now, Load.oneMetric(n))));
                }
                Utils.sleep(2);
            }
        }
    }
}
