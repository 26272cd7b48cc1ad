package weir.fold;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import weir.merge.SeenFields;
import weir.message.InputSettings;
import weir.message.NoReading;
import weir.message.Span;
import weir.time.Moment;
import weir.value.Fields;
import weir.value.SeriesKey;
import weir.value.Value;

/** Decides between readings of one time: records with the same span, and {@code duplicates} among the others. */
final class Deduplication {
    private static final String RESERVE = "$reserve";

    private Deduplication() {}

    /** Only in a roll-up do the entries of one time and source stand together. */
    static boolean mayRepeat(Entry first, Entry second, AggregationPlan plan) {
        return first.time() == second.time()
                && (!plan.lineage().rollsUp() || sourceOf(first).equals(sourceOf(second)));
    }

    private static SeriesKey sourceOf(Entry entry) {
        return entry.span == null ? Span.NO_SOURCE : entry.span.source();
    }

    /** The earliest start for a segment that opens with the second, so that whatever repeats it lands there too. */
    static Moment boundary(Entry first, Entry second) {
        if (first.time() != second.time()) {
            return Moment.startOf(second.time());
        }
        return sourceOf(first).equals(sourceOf(second))
                ? second.moment
                : new Moment(second.time(), second.moment.stamp(), 0, 0, 0);
    }

    /**
     * What remains of sorted entries. The winners stay the same whatever arrives later, unless it beats them.
     *
     * @param replaced told the start of a span each time that another value takes the place of its own
     */
    static List<Entry> apply(List<Entry> entries, AggregationPlan plan, LongConsumer replaced) {
        List<Entry> kept = new ArrayList<>(entries.size());
        for (int start = 0, end = 1; start < entries.size(); start = end++) {
            while (end < entries.size() && mayRepeat(entries.get(start), entries.get(end), plan)) {
                end++;
            }
            if (end - start == 1) {
                kept.add(entries.get(start));
            } else {
                kept.addAll(winnersOfEachSource(entries.subList(start, end), plan, replaced));
            }
        }
        return kept;
    }

    private static List<Entry> winnersOfEachSource(List<Entry> entries, AggregationPlan plan, LongConsumer replaced) {
        Map<SeriesKey, List<Entry>> bySource = new HashMap<>(2);
        entries.forEach(entry -> bySource.computeIfAbsent(sourceOf(entry), first -> new ArrayList<>())
                .add(entry));
        List<Entry> kept = new ArrayList<>();
        for (List<Entry> rivals : bySource.values()) {
            reportReplaced(rivals, plan, replaced);
            kept.addAll(winners(rivals, plan));
        }
        kept.sort(Entry.IN_ORDER);
        return kept;
    }

    private static void reportReplaced(List<Entry> rivals, AggregationPlan plan, LongConsumer replaced) {
        Map<Long, Entry> lastByLength = new HashMap<>();
        for (Entry entry : rivals) {
            Entry before = entry.span == null ? null : lastByLength.put(entry.span.length(), entry);
            if (before != null
                    && !before.isWithdrawn()
                    && !entry.isWithdrawn()
                    && plan.replacesValue(before.fields, entry.fields)) {
                replaced.accept(entry.time());
            }
        }
    }

    private static List<Entry> winners(List<Entry> rivals, AggregationPlan plan) {
        boolean firstWins = plan.duplicates() == InputSettings.Duplicates.DROP;
        List<Entry> kept = new ArrayList<>();
        if (firstWins) {
            kept.addAll(applyWithdrawals(rivals));
        } else {
            Collections.reverse(rivals);
        }
        SeenFields claims = new SeenFields(plan.ownFields());
        Set<Long> lengths = new HashSet<>();
        for (Entry entry : rivals) {
            Span span = entry.span;
            if (span == null) {
                Fields rest = entry.counts() ? claims.claim(entry.fields) : entry.fields;
                if (rest != null) {
                    entry.fields = rest;
                    kept.add(entry);
                } else {
                    keepEnds(entry, kept);
                }
            } else if (lengths.add(span.length())) {
                kept.add(isInReserve(entry) ? unpacked(entry, span) : entry);
            } else if (firstWins) {
                kept.add(isInReserve(entry) ? entry : inReserve(entry, span));
            }
        }
        if (firstWins) {
            dropEndsOfValues(kept, claims);
        }
        return kept;
    }

    /** A repeat may still be the only record to say that some field has no reading. */
    private static void keepEnds(Entry repeat, List<Entry> kept) {
        NoReading ended = NoReading.in(repeat.fields);
        if (!ended.isEmpty()) {
            kept.add(new Entry(repeat.moment, repeat.unquoted, null, ended.alone()));
        }
    }

    /** Where the first value wins, no record of the same time takes its hold away. */
    private static void dropEndsOfValues(List<Entry> kept, SeenFields claims) {
        for (Entry entry : kept) {
            NoReading ended = NoReading.in(entry.fields);
            if (!ended.isEmpty()) {
                entry.fields = ended.without(claims::isTaken).putInto(entry.fields);
            }
        }
    }

    /** A withdrawal is no duplicate: it removes what came before it. Returns the last of each span. */
    private static Collection<Entry> applyWithdrawals(List<Entry> rivals) {
        Map<Long, Entry> last = new HashMap<>();
        for (Entry entry : rivals) {
            if (entry.span != null && entry.span.withdrawn() && !isInReserve(entry)) {
                last.put(entry.span.length(), entry);
            }
        }
        rivals.removeIf(entry -> {
            Entry withdrawal = entry.span == null ? null : last.get(entry.span.length());
            return withdrawal != null && !entry.moment.isAfter(withdrawal.moment);
        });
        return last.values();
    }

    /**
     * A dropped repeat counts after all if a tombstone turns up between it and the first. Until then it has the form of a
     * withdrawal, which no pass counts, with its fields inside one that nothing reads.
     */
    private static Entry inReserve(Entry entry, Span span) {
        Fields packed = Fields.EMPTY.with(RESERVE, new Value.Items(List.of(entry.fields)));
        return new Entry(entry.moment, entry.unquoted, span.withdrawn(true), packed);
    }

    /** A real withdrawal covers nothing. */
    private static boolean isInReserve(Entry entry) {
        return entry.span != null && entry.span.withdrawn() && entry.span.covered() > 0;
    }

    private static Entry unpacked(Entry reserve, Span span) {
        List<Value> packed = ((Value.Items) reserve.fields.get(RESERVE)).items();
        return new Entry(reserve.moment, reserve.unquoted, span.withdrawn(false), (Fields) packed.get(0));
    }
}
