package weir.kafka.repartition;

import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Sends a task's messages, stamped with the wall clock: brokers refuse or expire records by a device's time. */
public final class Forwarder {
    private final ProcessorContext<Destination, byte @Nullable []> context;
    private long sent;

    public Forwarder(ProcessorContext<Destination, byte @Nullable []> context) {
        this.context = context;
    }

    public void send(Destination destination, byte @Nullable [] value) {
        send(new Record<>(destination, value, context.currentSystemTimeMs()));
    }

    public void send(Destination destination, byte @Nullable [] value, Headers headers) {
        send(new Record<>(destination, value, context.currentSystemTimeMs(), headers));
    }

    private void send(Record<Destination, byte @Nullable []> record) {
        sent++;
        context.forward(record);
    }

    /** How many so far. */
    public long sent() {
        return sent;
    }
}
