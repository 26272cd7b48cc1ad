package weir.kafka.input;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import weir.kafka.workarounds.Bundle;

/**
 * Makes sure that what a consumer fetches from one partition follows on from what it has delivered. Offsets alone do not
 * show that: a log that was truncated or re-created has other records at the same ones. So whenever the log may have
 * changed, the last record is fetched again and compared.
 */
final class InputCursor {
    private enum Phase {
        READING,
        /** The next record fetched must be the last one delivered. */
        VERIFYING,
        /** Nothing is delivered until a {@link LogCheck} has said where to go on. */
        HELD
    }

    private final Consumer<byte[], byte[]> consumer;
    private final TopicPartition partition;

    /** The first offset of each bundle that the task has yet to process. */
    private final Deque<Long> buffered = new ArrayDeque<>();

    private Phase state = Phase.READING;
    private @Nullable RecordChecksum last;
    private long next;

    /** Goes on from the position, and from the group's offset only where none is known. */
    InputCursor(Consumer<byte[], byte[]> consumer, TopicPartition partition, Position position) {
        this.consumer = consumer;
        this.partition = partition;
        last = position.last();
        next = position.next();
        verify();
    }

    private boolean isAssigned() {
        return consumer.assignment().contains(partition);
    }

    /** False while it is not reading, or has yet to learn where it starts. */
    boolean canVerify() {
        return state == Phase.READING && next >= 0;
    }

    /** The log may have changed. */
    void verify() {
        if (canVerify()) {
            state = Phase.VERIFYING;
            if (isAssigned()) {
                consumer.seek(partition, last != null ? last.offset() : next);
            }
        }
    }

    /** The log is not as it was, or nothing shows that it is. */
    void hold() {
        state = Phase.HELD;
        if (isAssigned()) {
            // Without a leader epoch, which the consumer would go on failing to validate.
            consumer.seek(partition, Math.max(0, next));
            consumer.pause(List.of(partition));
        }
    }

    /** Whether it is held, and the task has processed all that came before. */
    boolean needsCheck(long processed) {
        return state == Phase.HELD && !hasBuffered(processed);
    }

    /** Goes on from a position that has just been checked. */
    void resumeAt(Position position) {
        last = position.last();
        next = position.next();
        if (isAssigned()) {
            state = Phase.READING;
            consumer.seek(partition, Math.max(0, next));
            consumer.resume(List.of(partition));
        } else if (next < 0) {
            state = Phase.READING;
        }
    }

    /** The offset after all that was delivered, and after the markers that follow it. */
    long next() {
        return next;
    }

    boolean isReading() {
        return state == Phase.READING;
    }

    /**
     * Returns the bundles of those records that are new; none if they do not follow on.
     *
     * @param fetchedUntil the consumer's position after them
     */
    List<ConsumerRecord<byte[], byte[]>> deliver(List<ConsumerRecord<byte[], byte[]>> fetched, long fetchedUntil) {
        List<ConsumerRecord<byte[], byte[]>> fresh = fetched;
        if (state == Phase.VERIFYING && !fetched.isEmpty() && last != null && last.matches(fetched.get(0))) {
            state = Phase.READING;
            fresh = fetched.subList(1, fetched.size());
        }
        if (state != Phase.READING) {
            hold();
            return List.of();
        }
        next = Math.max(next, fetchedUntil);
        if (!fresh.isEmpty()) {
            last = RecordChecksum.of(fresh.get(fresh.size() - 1));
            // At once, or a quiet partition would keep a record of any size on the heap.
            last.checksum();
        }
        List<ConsumerRecord<byte[], byte[]>> bundles = Bundle.standInsFor(fresh);
        bundles.forEach(bundle -> buffered.add(bundle.offset()));
        return bundles;
    }

    /** After a poll that brought nothing for it. A log that ends just where the last record was gives no error. */
    void checkEnd() {
        boolean awaitsLast = state == Phase.VERIFYING && last != null;
        if (awaitsLast && isAssigned() && consumer.currentLag(partition).orElse(1) <= 0) {
            hold();
        }
    }

    /**
     * The offset before which the task has processed all there is; -1 while that is not known.
     *
     * @param processed the offset of the task's last record
     */
    long processedUntil(long processed) {
        if (hasBuffered(processed)) {
            return buffered.element();
        }
        if (next < 0 && state == Phase.READING && isAssigned()) {
            try {
                next = consumer.position(partition, Duration.ZERO);
            } catch (TimeoutException e) {
                return -1;
            }
        }
        return state == Phase.HELD || (state == Phase.VERIFYING && last != null) ? -1 : next;
    }

    boolean hasBuffered(long processed) {
        while (!buffered.isEmpty() && buffered.element() <= processed) {
            buffered.remove();
        }
        return !buffered.isEmpty();
    }
}
