package weir.kafka.task;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.backfill.BackfillParticipant;
import weir.backfill.Loss;
import weir.codec.Decoder;
import weir.codec.UnreadableState;
import weir.kafka.input.ReadingTimes;
import weir.kafka.repartition.Repartitioner;
import weir.kafka.repartition.Routed;
import weir.kafka.repartition.Watermark;
import weir.message.Reading;
import weir.message.ReadingBatch;

/**
 * Acts on what other tasks, and backfills, send to a task through the routed topic.
 *
 * @param times those of the routed topic
 * @param sendBackfillOutbox sends what a backfill's command has left in the participant's outbox
 */
record RoutedReceiver(
        Repartitioner repartitioner,
        EngineFeeder feeder,
        DeadLetters deadLetters,
        WatermarkTracker watermarks,
        MergeOutcomes outcomes,
        ReadingTimes times,
        BackfillParticipant backfill,
        Runnable sendBackfillOutbox,
        @Nullable KeyPinner pinner) {
    /** @param parsedWith the aggregate fingerprint of the config that parsed its readings, if it has any */
    void receive(byte[] message, byte[] parsedWith, String topic, long offset, long now) {
        Decoder in = Decoder.versioned(message);
        switch (Routed.read(in)) {
            case READINGS -> receiveReadings(in, parsedWith, offset, now);
            case MARK -> watermarks.heardFromPeer(Watermark.read(in), topic, offset, now);
            case FRAGMENT -> {
                byte[] whole = repartitioner.assemble(in);
                if (whole != null) {
                    receive(whole, parsedWith, topic, offset, now);
                }
            }
            case BACKFILL -> {
                backfill.onCommand(in, now);
                sendBackfillOutbox.run();
            }
            case LOSS -> {
                backfill.onLoss(Loss.read(in), false);
                watermarks.repeat();
            }
            case SUPERSEDED -> outcomes.onNotice(in, now);
            case PINS -> Objects.requireNonNull(pinner).repin(in);
            case ROW -> throw new UnreadableState("a row is in " + topic);
        }
    }

    private void receiveReadings(Decoder batch, byte[] parsedWith, long offset, long now) {
        List<Reading> readings = new ArrayList<>();
        IntStream.Builder counts = IntStream.builder();
        ReadingBatch.read(batch, (reading, inMessage) -> {
            readings.add(reading);
            counts.add(inMessage);
        });

        int[] inMessage = counts.build().toArray();
        for (int at = 0; at < inMessage.length; at++) {
            feeder.prefetch(readings, at, now);
            times.add(readings.get(at), offset);
            int count = inMessage[at];
            if (pinner == null) {
                feeder.accept(readings.get(at), count, parsedWith, now);
            } else {
                pinner.receive(
                        readings.get(at), count, local -> feeder.accept(local, count, parsedWith, now), deadLetters);
            }
        }
        deadLetters.flush();
    }
}
