package weir.fold;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Interval;
import weir.time.Times;

/** When the sources of a series' records came and went, as a meter does that a lookup moves to another building. */
final class MemberMoves {
    /** @param source the digest of its key */
    private record Change(long source, long time, boolean enters) {}

    private final List<Change> changes = new ArrayList<>(0);

    void add(long source, long time, boolean enters) {
        changes.add(new Change(source, time, enters));
    }

    void addAll(MemberMoves other) {
        changes.addAll(other.changes);
    }

    boolean isEmpty() {
        return changes.isEmpty();
    }

    /**
     * Gives each stretch in which a source was elsewhere, and so owes no cover: from a departure to its next record, and up to an
     * arrival from its last one.
     *
     * @param spans those of each source's records
     */
    void forEachAbsence(Map<Long, List<Interval>> spans, BiConsumer<Long, Interval> action) {
        for (Change change : changes) {
            long from = change.enters ? -Times.NEVER : change.time;
            long until = change.enters ? change.time : Times.NEVER;
            for (Interval span : spans.getOrDefault(change.source, List.of())) {
                if (change.enters && span.start() < change.time) {
                    from = Math.max(from, Math.min(span.end(), change.time));
                } else if (!change.enters && span.end() > change.time) {
                    until = Math.min(until, Math.max(span.start(), change.time));
                }
            }
            action.accept(change.source, new Interval(from, until));
        }
    }

    /** @param members when the last record of each source ended */
    void removeGone(Map<Long, Long> members) {
        for (Change change : changes) {
            if (!change.enters && members.getOrDefault(change.source, Times.NEVER) <= change.time) {
                members.remove(change.source);
            }
        }
    }

    void write(Encoder out) {
        out.list(
                changes,
                (change, same) -> out.fixed(change.source).signed(change.time).flag(change.enters));
    }

    void read(Decoder in) {
        in.repeat(() -> add(in.fixed(), in.signed(), in.flag()));
    }
}
