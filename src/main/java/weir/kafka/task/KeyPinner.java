package weir.kafka.task;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.backfill.BackfillParticipant;
import weir.codec.Decoder;
import weir.engine.OperatorContext;
import weir.kafka.repartition.Repartitioner;
import weir.message.LookedUpKey;
import weir.message.LookedUpKey.KeyPart;
import weir.message.Parsed;
import weir.message.PinnedKeys;
import weir.message.PinnedKeys.Pin;
import weir.message.Placement;
import weir.message.Reading;
import weir.message.Rejection;
import weir.message.Span;
import weir.plan.PipelineSettings;
import weir.value.Fields;
import weir.window.WindowSettings;

/**
 * Keeps a record that is sent again under the key that it first had, although the table from which that came has changed. A
 * subject has its {@link PinnedKeys} in one partition, so a reading goes there before it goes to its series. The rows of a roll-up, and
 * messages that have their subject as their Kafka key, are mostly there already.
 */
final class KeyPinner {
    private final LookedUpKey key;
    private final PinStore store;
    private final Repartitioner repartitioner;
    private final int partition;
    private final BackfillParticipant backfill;

    private KeyPinner(
            LookedUpKey key, PinStore store, Repartitioner repartitioner, int partition, BackfillParticipant backfill) {
        this.key = key;
        this.store = store;
        this.repartitioner = repartitioner;
        this.partition = partition;
        this.backfill = backfill;
    }

    /** Null for a pipeline whose key does not come from a lookup. */
    static @Nullable KeyPinner of(
            OperatorContext context, Repartitioner repartitioner, int partition, BackfillParticipant backfill) {
        PipelineSettings settings = context.pipeline().settings();
        LookedUpKey key = settings.lookedUpKey();
        if (key == null) {
            return null;
        }
        // A window can be corrected for as long as its series is kept, and each correction starts that anew.
        long kept = Math.max(settings.forget().longest(), PipelineSettings.DEFAULT_FORGET.longest());
        WindowSettings window = settings.window();
        long corrections =
                window == null ? WindowSettings.LEAST_CORRECTIONS_FOR_SPANS : window.correctionsOrDefault(true);
        // An episode has no size: its readings expire while it goes on.
        long size = window == null || settings.hasEpisodes() ? 0 : window.size().longest();
        PinStore store = new PinStore(context.store(), context.clocks(), kept + size + corrections);
        backfill.onBegin(store::backfillBegins);
        backfill.answerMovesWith(stretch -> store.of(stretch.subject()).keysIn(stretch.times()).stream()
                .map(part -> key.moved(stretch.series(), part))
                .toList());
        return new KeyPinner(key, store, repartitioner, partition, backfill);
    }

    /**
     * Gives a message's readings their keys, or sends them to the partition that can.
     *
     * @param relayed told of each reading that is sent on
     */
    void pin(Parsed parsed, Consumer<Reading> relayed) {
        parsed.keepUnkeyed();
        List<Reading> readings = parsed.takeReadings();
        for (Reading read : readings) {
            // A message must not bring a placement of its own.
            Reading reading = read.with(read.fields().without(Placement.FIELD));
            Placement placement = parsed.placementOf(reading);
            if (placement == null) {
                parsed.add(reading);
            } else if (repartitioner.partitionOf(placement.subject()) == partition) {
                pin(reading, placement, parsed::add, parsed::reject);
            } else {
                repartitioner.add(
                        repartitioner.partitionOf(placement.subject()), placement.putInto(reading), readings.size());
                parsed.countRelayed(reading);
                relayed.accept(reading);
            }
        }
    }

    /**
     * Takes a reading from the routed topic, which may have come to be pinned.
     *
     * @param local gets those for this partition's series
     */
    void receive(Reading routed, int inMessage, Consumer<Reading> local, DeadLetters deadLetters) {
        Placement placement = Placement.in(routed);
        if (placement == null) {
            local.accept(routed);
            return;
        }
        Reading reading = routed.with(routed.fields().without(Placement.FIELD));
        Consumer<Reading> onward = pinned -> {
            int target = repartitioner.partitionOf(pinned.key());
            if (target == partition) {
                local.accept(pinned);
            } else {
                repartitioner.add(target, pinned, inMessage);
            }
        };
        pin(reading, placement, onward, rejection -> deadLetters.refuse(reading, rejection, inMessage));
    }

    private void pin(Reading reading, Placement placement, Consumer<Reading> out, Consumer<Rejection> rejections) {
        PinnedKeys pins = store.of(placement.subject());
        long time = reading.time();
        KeyPart found = key.in(reading);
        Pin pin = pins.at(time);
        Span span = reading.span();
        String unmatched = placement.unmatched();
        if (span != null && span.isDeparture()) {
            // It would withdraw the record, where that has stayed.
            if (pin == null || !pin.has(found)) {
                out.accept(reading);
            }
            return;
        }
        if (unmatched != null && pin == null) {
            if (reading.counts() && !reading.isWithdrawal()) {
                rejections.accept(new Rejection(Rejection.Reason.NO_KEY, unmatched));
            }
            return;
        }
        if (unmatched == null
                && pin != null
                && !pin.has(found)
                && backfill.isRunning()
                && store.isInLastBackfill(time)) {
            // The backfill is about to put its earlier revision under the key that the tables give now.
            pins.repin(time, time, found, store.now());
        }
        pin = pins.pin(time, reading.end() - time, found, placement.valid(), store.now());
        boolean stands = unmatched == null && pin.has(found);
        Reading pinned = stands
                ? reading
                : key.moved(span == null ? reading : reading.with(span.moving(false, false)), pin.key());
        if (span == null) {
            out.accept(pinned);
        } else {
            passSpan(pinned, pin, pins.before(pin.first()), placement, out);
        }
    }

    private void passSpan(
            Reading reading, Pin pin, @Nullable Pin previous, Placement placement, Consumer<Reading> out) {
        Span span = Objects.requireNonNull(reading.span());
        Reading bare = reading.with(Fields.EMPTY);
        pin.former().forEach(former -> out.accept(key.moved(bare.with(span.withdrawal()), former)));
        // Only an edit of a table explains a move within the time in which its row is valid.
        if (key.marksMoves()
                && !span.withdrawn()
                && reading.time() == pin.first()
                && previous != null
                && !previous.has(pin.key())
                && placement.valid().holds(previous.last())) {
            out.accept(reading.with(span.moving(true, span.leaves())));
            out.accept(key.moved(bare.with(span.departure()), previous.key()));
        } else {
            out.accept(reading);
        }
    }

    /** Takes what a backfill says of one subject. */
    void repin(Decoder in) {
        store.of(in.series()).repin(PinnedKeys.read(in), store.now());
    }

    void sweep() {
        store.sweep();
    }

    void save() {
        store.save();
    }
}
