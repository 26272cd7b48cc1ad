package weir.kafka.task;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.kafka.Waiting;
import weir.kafka.input.ConsumedMessages;
import weir.kafka.input.ReadingTimes;
import weir.kafka.metrics.Lateness;
import weir.kafka.metrics.PipelineMetrics;
import weir.kafka.repartition.Repartitioner;
import weir.kafka.repartition.Routed;
import weir.kafka.repartition.RowCodec;
import weir.kafka.repartition.Watermark;
import weir.message.ColumnReader;
import weir.message.Message;
import weir.message.MessageDecoder;
import weir.message.Parsed;
import weir.message.Reading;
import weir.plan.Pipeline;

/** Parses a task's input, and passes each reading to the partition of its series, which is often this one. */
public record InputDispatcher(
        Pipeline pipeline,
        byte[] fingerprint,
        int partition,
        Repartitioner repartitioner,
        EngineFeeder feeder,
        DeadLetters deadLetters,
        WatermarkTracker watermarks,
        PipelineMetrics metrics,
        MergeOutcomes mergeOutcomes,
        Lateness lateness,
        @Nullable KeyPinner pinner) {
    private static final int OUTCOMES = Parsed.Outcome.values().length;

    /**
     * Returns null for a watermark among the rows that a roll-up reads.
     *
     * @throws Waiting if the pipeline's decoder cannot read the message yet
     */
    public static @Nullable Parsed parse(Message message, Pipeline pipeline, long now) {
        if (pipeline.settings().input().pipeline() != null) {
            Decoder in = Decoder.versioned(Objects.requireNonNull(message.value()));
            return Routed.read(in) == Routed.ROW ? RowCodec.read(in, message, pipeline.intake()) : null;
        }
        try {
            return pipeline.intake().read(message, now);
        } catch (MessageDecoder.TryLater e) {
            throw new Waiting(String.valueOf(e.getMessage()), () -> parse(message, pipeline, now));
        }
    }

    /** The short path acts message by message, which is safe because the input that it takes never has a decoder wait. */
    void dispatch(ConsumedMessages messages, ReadingTimes times, long now) {
        ColumnReader reader = pipeline.intake().columnReader();
        IntConsumer one = at -> dispatchReadings(messages.between(at, at + 1), times, now);
        int done = reader == null
                ? 0
                : new ColumnDispatcher(reader, feeder, lateness, metrics, partition)
                        .dispatch(messages.records(), times, one, now);
        dispatchReadings(messages.between(done, messages.records().size()), times, now);
    }

    /**
     * Parses all messages before it acts on any. So a decoder that has to wait leaves the task as it was, and the state of
     * this partition's series can be fetched in one go.
     */
    private void dispatchReadings(List<Message> messages, ReadingTimes times, long now) {
        @Nullable Parsed[] results = new Parsed[messages.size()];
        for (int at = 0; at < results.length; at++) {
            results[at] = parse(messages.get(at), pipeline, now);
        }
        List<Reading> local = new ArrayList<>(results.length);
        for (int at = 0; at < results.length; at++) {
            Message message = messages.get(at);
            Parsed parsed = results[at];
            if (parsed != null) {
                repartition(message, parsed, times, local);
            } else {
                Decoder in = Decoder.versioned(Objects.requireNonNull(message.value()));
                Routed.read(in);
                watermarks.heardFromBelow(Watermark.read(in), message.topic(), message.offset(), now);
            }
        }
        feedAndReport(messages, results, local, now);
    }

    private void repartition(Message message, Parsed parsed, ReadingTimes times, List<Reading> local) {
        if (pinner != null) {
            pinner.pin(parsed, relayed -> {
                lateness.add(relayed.end(), message.timestamp());
                times.add(relayed, message.offset());
            });
        }
        List<Reading> readings = parsed.readings();
        int inMessage = mergeOutcomes.inMessage(parsed);
        for (int at = 0; at < readings.size(); at++) {
            Reading reading = readings.get(at);
            lateness.add(reading.end(), message.timestamp());
            times.add(reading, message.offset());
            int target = repartitioner.partitionOf(reading.key());
            if (target == partition) {
                local.add(reading);
            } else {
                repartitioner.add(target, reading, MergeOutcomes.forReading(reading, parsed, inMessage));
            }
        }
    }

    /** Goes message by message, because a dead letter says whether any other reading of its message has counted. */
    private void feedAndReport(List<Message> messages, @Nullable Parsed[] results, List<Reading> local, long now) {
        int[] outcomes = new int[OUTCOMES];
        for (int at = 0, next = 0; at < results.length; at++) {
            Parsed parsed = results[at];
            if (parsed != null) {
                next = feedAndReport(messages.get(at), parsed, local, next, outcomes, now);
            }
        }
        metrics.read(outcomes);
    }

    /** Returns the place among the local readings of the next message's first. */
    private int feedAndReport(
            Message message, Parsed parsed, List<Reading> local, int first, int[] outcomes, long now) {
        int inMessage = mergeOutcomes.inMessage(parsed);
        int counted = parsed.counted();
        int next = first;
        for (; next < local.size() && local.get(next).origin() == message; next++) {
            feeder.prefetch(local, next, now);
            Reading reading = local.get(next);
            int flagged = MergeOutcomes.forReading(reading, parsed, inMessage);
            counted -= !feeder.accept(reading, flagged, fingerprint, now) && reading.counts() ? 1 : 0;
        }
        deadLetters.flush();
        for (int index = 0; index < parsed.rejections().size(); index++) {
            deadLetters.reject(message, parsed.rejections().get(index), counted > 0);
        }
        if (!MergeOutcomes.isCountedLater(inMessage)) {
            outcomes[parsed.outcome().ordinal()]++;
        }
        if (parsed.fallbackTimes() > 0) {
            metrics.datedByFallback(parsed.fallbackTimes());
        }
        return next;
    }
}
