package weir.benchmark;

import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;

/** Devices that each report once in a period by the wall clock. They do so in turn, in no order of their keys. */
final class SteadyFleet implements AutoCloseable {
    /** A prime, so that steps of this many reach every device. */
    private static final long STRIDE = 611_953;

    private final String topic;
    private final int devices;
    private final long periodMillis;
    private final Producer<String, String> producer;

    /** Made once, as the sender shares the cores with what is measured. */
    private final String[] fields =
            IntStream.range(0, 30_011).mapToObj(Load::oneMetric).toArray(String[]::new);

    private final Thread sender = new Thread(this::sendSteadily);
    private final long began;
    private volatile boolean stopped;
    private volatile long mostBehind;

    /** @param began a wall time, which may lie a little ahead */
    SteadyFleet(Bench bench, String topic, int devices, long periodMillis, long began) {
        this.topic = topic;
        this.devices = devices;
        this.periodMillis = periodMillis;
        producer = bench.producer(50);
        this.began = began;
        sender.start();
    }

    /** By how many milliseconds it has been late at most. */
    long mostBehind() {
        return mostBehind;
    }

    /** When the message with that number is due, which is also the time that it has. */
    long timeOf(long message) {
        return began + message * periodMillis / devices;
    }

    long messagesBefore(long time) {
        return ((time - began) * devices + periodMillis - 1) / periodMillis;
    }

    private void sendSteadily() {
        for (long sent = 0; !stopped; Utils.sleep(10)) {
            mostBehind = Math.max(mostBehind, System.currentTimeMillis() - timeOf(sent));
            for (long due = messagesBefore(System.currentTimeMillis()); sent < due; sent++) {
                String key = "dev-" + (1_000_000 + sent * STRIDE % devices);
                String message = Load.message(key, timeOf(sent), fields[(int) (sent % fields.length)]);
                // The DSL's windows go by this time and have no offset, so it is moved to let the first begin with the
                // fleet.
                long stamp = timeOf(sent) - began % periodMillis;
                producer.send(new ProducerRecord<>(topic, null, stamp, key, message));
            }
        }
    }

    @Override
    public void close() throws InterruptedException {
        stopped = true;
        sender.join();
        producer.close();
    }
}
