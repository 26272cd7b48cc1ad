package weir.backfill;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Interval;
import weir.value.Num;
import weir.value.SeriesKey;
import weir.value.UserError;
import weir.value.Value;

/**
 * Refuses a backfill that would put records into one series while they stay in another, which it does not replace. The command
 * asks each partition, a page at a time, where the service has the records of its subjects. Asking changes nothing there.
 */
public final class MoveCheck {
    /** A question or an answer ends once it is this large, so that it fits a message. */
    private static final int PAGE_BYTES = 128 << 10;

    /** The backfill puts the subject's records of those times into that series. */
    public record StagedStretch(SeriesKey subject, SeriesKey series, Interval times) {}

    /** @param from how many of the partition's stretches come before these */
    public record MoveQuestion(int partition, int from, List<StagedStretch> stretches) {
        Encoder write(Encoder out) {
            return out.count(partition)
                    .count(from)
                    .list(
                            stretches,
                            (stretch, same) -> same.bytes(stretch.subject.bytes())
                                    .bytes(stretch.series.bytes())
                                    .interval(stretch.times));
        }

        static MoveQuestion read(Decoder in) {
            return new MoveQuestion(
                    in.integer(),
                    in.integer(),
                    in.list(same -> new StagedStretch(same.series(), same.series(), same.interval())));
        }

        /** @param holders gives the series in which the service has a stretch's records */
        MoveAnswer answer(Function<StagedStretch, List<SeriesKey>> holders) {
            Map<SeriesKey, SeriesKey> left = new HashMap<>();
            int checked = 0;
            for (int bytes = 0; checked < stretches.size() && bytes < PAGE_BYTES; checked++) {
                StagedStretch stretch = stretches.get(checked);
                for (SeriesKey holder : holders.apply(stretch)) {
                    if (!holder.equals(stretch.series) && left.putIfAbsent(holder, stretch.subject) == null) {
                        bytes += holder.bytes().length + stretch.subject.bytes().length;
                    }
                }
            }
            return new MoveAnswer(partition, from + checked, left);
        }
    }

    /**
     * @param checked how many of the partition's stretches are checked by now
     * @param left the series that records of this page would leave, each with the subject of one of them
     */
    public record MoveAnswer(int partition, int checked, Map<SeriesKey, SeriesKey> left) {
        Value toValue() {
            List<Value> items = new ArrayList<>(List.of(Num.of(partition), Num.of(checked)));
            left.forEach((series, subject) -> {
                items.add(new Value.Items(series.texts()));
                items.add(new Value.Items(subject.texts()));
            });
            return new Value.Items(items);
        }

        static MoveAnswer of(List<Value> items) {
            Map<SeriesKey, SeriesKey> left = new HashMap<>();
            for (int at = 2; at < items.size(); at += 2) {
                left.put(keyOf(items.get(at)), keyOf(items.get(at + 1)));
            }
            return new MoveAnswer(
                    Integer.parseInt(items.get(0).text()),
                    Integer.parseInt(items.get(1).text()),
                    left);
        }

        private static SeriesKey keyOf(Value texts) {
            return SeriesKey.of(((Value.Items) texts).items().toArray(Value[]::new));
        }
    }

    private final Set<SeriesKey> replaced;
    private final Consumer<MoveQuestion> ask;
    private final Map<Integer, List<StagedStretch>> byPartition;

    /** For each partition whose answer is awaited, how many of its stretches were checked before. */
    private final Map<Integer, Integer> awaited = new HashMap<>();

    /** Asks the first questions. */
    public MoveCheck(
            List<StagedStretch> stretches,
            Set<SeriesKey> replaced,
            ToIntFunction<SeriesKey> partitionOf,
            Consumer<MoveQuestion> ask) {
        this.replaced = replaced;
        this.ask = ask;
        byPartition =
                stretches.stream().collect(Collectors.groupingBy(stretch -> partitionOf.applyAsInt(stretch.subject)));
        byPartition.keySet().forEach(partition -> askFrom(partition, 0));
    }

    public boolean isDone() {
        return awaited.isEmpty();
    }

    /**
     * Takes the partitions' latest reports, and asks on.
     *
     * @throws UserError if a record would count under two keys
     */
    public void accept(Collection<BackfillReport> reports) {
        for (BackfillReport report : reports) {
            MoveAnswer answer = report.moves();
            if (answer != null && answer.checked > awaited.getOrDefault(answer.partition, Integer.MAX_VALUE)) {
                answer.left.forEach(this::requireReplaced);
                askFrom(answer.partition, answer.checked);
            }
        }
    }

    private void requireReplaced(SeriesKey series, SeriesKey subject) {
        if (!replaced.contains(series)) {
            throw new UserError("the table has moved " + subject + " away from the key " + series
                    + ", for which the source has no record in the range, so its records would count under both keys."
                    + " Nothing was changed. Backfill from files that also have the other records of " + series
                    + ", or from a topic that has the whole range; or give the move a since after the range");
        }
    }

    private void askFrom(int partition, int from) {
        List<StagedStretch> all = byPartition.getOrDefault(partition, List.of());
        int until = from;
        for (int bytes = 0; until < all.size() && bytes < PAGE_BYTES; until++) {
            StagedStretch stretch = all.get(until);
            bytes += stretch.subject.bytes().length + stretch.series.bytes().length + 2 * Long.BYTES;
        }
        if (until == from) {
            awaited.remove(partition);
        } else {
            awaited.put(partition, from);
            ask.accept(new MoveQuestion(partition, from, all.subList(from, until)));
        }
    }
}
