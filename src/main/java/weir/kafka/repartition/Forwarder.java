package weir.kafka.repartition;

import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Sends a task's messages, stamped with the wall clock: brokers refuse or expire records by a device's time. */
public record Forwarder(ProcessorContext<Destination, byte @Nullable []> context) {
    public void send(Destination destination, byte @Nullable [] value) {
        context.forward(new Record<>(destination, value, context.currentSystemTimeMs()));
    }

    public void send(Destination destination, byte @Nullable [] value, Headers headers) {
        context.forward(new Record<>(destination, value, context.currentSystemTimeMs(), headers));
    }
}
