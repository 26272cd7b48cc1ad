package weir.kafka.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.reading;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import weir.testing.Published;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.TopicView;

/**
 * Keeps sending the history of some devices, a second at a time, and knows the rows that it must give. Half of the
 * devices have their id as Kafka key; the others have none, and are strewn over all partitions.
 */
final class Load implements AutoCloseable {
    static final String CONFIG = """
            pipelines:
              - name: load
                input: {topic: @in, key: id, time: ts}
                merge: {fields: slow}
                window: {size: 1m}
                aggregates: {n: count(), total: sum(v), closing: last(v), grown: increase(counter)}
                output: {topic: @out}
            """;

    private static final int DEVICES = 20;
    private static final int PARTITIONS = 4;
    private static final int SLOW_EVERY = 100;

    private final Topic in;
    private final TopicView out;
    private final TopicView deadLetters;
    private final CompletableFuture<Integer> seconds;
    private volatile boolean ended;

    Load(Rig rig) {
        in = rig.topic("in", PARTITIONS);
        out = rig.view("out");
        deadLetters = rig.deadLetters();
        seconds = CompletableFuture.supplyAsync(this::send, work -> new Thread(work, "load").start());
        rig.closing(this);
    }

    private int send() {
        int second = 0;
        for (; !ended; second++) {
            List<ProducerRecord<String, String>> records = new ArrayList<>();
            for (int device = 0; device < DEVICES; device++) {
                String id = "d" + (10 + device);
                String values = value(device, second) + ",\"counter\":" + second * (device + 1)
                        + (second % SLOW_EVERY == 0 ? ",\"slow\":" + second : "");
                String message = reading(id, second, values);
                records.add(
                        device % 2 == 0
                                ? in.record(null, id, message)
                                : in.record((second + device) % PARTITIONS, null, message));
            }
            records.add(in.record(second % PARTITIONS, null, "broken " + second));
            in.send(records);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
        return second;
    }

    private static int value(int device, int second) {
        return (31 * second + 7 * device) % 1000;
    }

    /** Waits until the service has committed more. */
    void awaitProgress() {
        int before = deadLetters.messages().size();
        deadLetters.awaitMessages(before + 50);
    }

    /** Ends the load, and waits until every figure is exact and each bad message has one dead letter. */
    void verify() {
        close();
        int sent = seconds.join();
        List<String> expected = new ArrayList<>();
        for (int start = 0; start < sent; start += 60) {
            int end = Math.min(sent, start + 60);
            for (int each = 0; each < DEVICES; each++) {
                int device = each;
                int total = IntStream.range(start, end)
                        .map(second -> value(device, second))
                        .sum();
                // The reading at a window's end closes it, and the last window has none.
                int grown = (Math.min(end, sent - 1) - start) * (device + 1);
                expected.add(String.format(
                        Locale.ROOT,
                        "d%d %d %d %d %d %d %d",
                        10 + device,
                        start,
                        end - start,
                        total,
                        value(device, end - 1),
                        grown,
                        (end - 1) / SLOW_EVERY * SLOW_EVERY));
            }
        }
        out.awaitRows("id window_start n total closing grown slow", expected.toArray(String[]::new));
        assertThat(deadLetters.awaitMessages(sent).stream()
                        .map(Published::value)
                        .sorted()
                        .toList())
                .isEqualTo(IntStream.range(0, sent)
                        .mapToObj(second -> "broken " + second)
                        .sorted()
                        .toList());
    }

    @Override
    public void close() {
        ended = true;
    }
}
