package weir.faults;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import weir.faults.Traffic.Sent;
import weir.testing.Rig;

/** Starts backfills over ranges for which the right result is known. */
record Backfills(Rig rig, Instances instances, InputTopic input, Feeder feeder, Ledger ledger) {
    /** In this time every device sends each of its fields, and to each partition. */
    private static final Duration BASELINE = Duration.ofMinutes(10);

    private static final int DONE = 0;
    private static final int REFUSED = 2;
    private static final int SOME_REJECTED = 3;

    /**
     * Must change no figure. The range reaches into the devices' future, so readings for it arrive all the while. It
     * starts after all that the topic lacks, but weir cannot always know that, and may refuse a topic that has lost records.
     */
    Backfill fromTopic(String pipeline) {
        Instant from = input.incompleteUntil()
                .map(time -> time.plus(BASELINE))
                .orElse(Traffic.START)
                .truncatedTo(ChronoUnit.MINUTES);
        feeder.sendPast(from.plus(BASELINE));
        Instant to = feeder.now().plus(Duration.ofHours(1)).truncatedTo(ChronoUnit.MINUTES);
        Set<Integer> statuses = ledger.losses().isEmpty() ? Set.of(DONE) : Set.of(DONE, REFUSED);
        return new Backfill(instances, pipeline, from, to, List.of(), statuses);
    }

    /**
     * Brings {@code minutes} the messages that were lost, and some that were never sent. A file replaces what the topic
     * held, so the range's late messages are sent first, and the file has them too.
     */
    Backfill fromFile() {
        input.withhold();
        Instant from = ledger.oldestMissing().truncatedTo(ChronoUnit.MINUTES);
        Instant to = feeder.now().truncatedTo(ChronoUnit.MINUTES).plus(Duration.ofMinutes(1));
        feeder.sendPast(to.plus(Traffic.LONGEST_DELAY).plus(Duration.ofMinutes(1)));
        ledger.backfillMissing();
        Instant earliest = from.minus(BASELINE);
        List<Sent> messages = ledger.inputOf("minutes").stream()
                .filter(one -> one.counts()
                        && one.time().isAfter(earliest)
                        && one.time().isBefore(to))
                .toList();
        Path file = rig.file("backfill-" + to.getEpochSecond() + ".jsonl", Traffic.lines(messages));
        return new Backfill(instances, "minutes", from, to, List.of(file), Set.of(DONE, SOME_REJECTED));
    }
}
