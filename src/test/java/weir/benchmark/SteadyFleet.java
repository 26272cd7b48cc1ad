package weir.benchmark;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;

/** Devices that report in turn, in no order of their keys, at a rate that can be changed. It counts each window's messages. */
final class SteadyFleet implements AutoCloseable {
    /** A prime, so that steps of this many reach every device. */
    private static final long STRIDE = 611_953;

    private final String topic;
    private final int devices;
    private final long windowMillis;
    private final Producer<String, String> producer;

    /** Made once, as the sender shares the cores with what is measured. */
    private final String[] fields =
            IntStream.range(0, 30_011).mapToObj(Load::oneMetric).toArray(String[]::new);

    /** By the end of each window, how many messages it and all before it have. */
    private final NavigableMap<Long, Long> sentBefore = new ConcurrentSkipListMap<>();

    private final Thread sender = new Thread(this::sendSteadily);
    private long sent;
    private volatile int perSecond;
    private volatile boolean stopped;

    /** Sends a first message of every device, dated over the last ten windows, and then goes on at that rate. */
    SteadyFleet(Bench bench, String topic, int devices, long windowMillis, int perSecond) {
        this.topic = topic;
        this.devices = devices;
        this.windowMillis = windowMillis;
        this.perSecond = perSecond;
        producer = bench.producer(50);
        long now = System.currentTimeMillis();
        for (int windowsAgo = 10; windowsAgo > 0; windowsAgo--) {
            send(devices / 10, now - windowsAgo * windowMillis);
        }
        sender.start();
    }

    void setRate(int messagesPerSecond) {
        perSecond = messagesPerSecond;
    }

    private void sendSteadily() {
        double owed = 0;
        for (long before = System.currentTimeMillis(); !stopped; Utils.sleep(10)) {
            long now = System.currentTimeMillis();
            owed += (now - before) * perSecond / 1000.0;
            before = now;
            send((int) owed, now);
            owed %= 1;
        }
    }

    private void send(int messages, long time) {
        sentBefore.put((time / windowMillis + 1) * windowMillis, sent + messages);
        for (long end = sent + messages; sent < end; sent++) {
            send(null, "dev-" + (1_000_000 + sent * STRIDE % devices), time);
        }
    }

    private void send(Integer partition, String key, long time) {
        String message = Load.message(key, time, fields[(int) (sent % fields.length)]);
        producer.send(new ProducerRecord<>(topic, partition, time, key, message));
    }

    /** The end of the first window that has more messages than those, with all before it; else the far future. */
    long endOfWindowAfter(long messages) {
        return sentBefore.entrySet().stream()
                .filter(window -> window.getValue() > messages)
                .mapToLong(Map.Entry::getKey)
                .findFirst()
                .orElse(Long.MAX_VALUE / 2);
    }

    /** Returns how many messages the devices have sent. */
    long stop() throws InterruptedException {
        stopped = true;
        sender.join();
        return sent;
    }

    /** Sends each partition a later message that is of no device. The DSL closes windows only as messages come. */
    void advanceStreamTime() {
        for (int partition = 0; partition < Bench.PARTITIONS; partition++) {
            send(partition, "clock-" + partition, System.currentTimeMillis() + 2 * windowMillis);
        }
    }

    @Override
    public void close() {
        stopped = true;
        producer.close();
    }
}
