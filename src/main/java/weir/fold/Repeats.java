package weir.fold;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import weir.merge.Claims;
import weir.message.InputSettings;
import weir.message.Span;
import weir.value.Fields;
import weir.value.Moment;

/** Decides between readings of one time: records with the same span, and {@code duplicates} among the others. */
final class Repeats {
    private Repeats() {}

    static boolean mayRepeat(Entry first, Entry second) {
        return first.time() == second.time()
                && (first.span == null
                        || second.span == null
                        || first.span.source().equals(second.span.source()));
    }

    /** The earliest start for a segment that opens with the second, so that whatever repeats it lands there too. */
    static Moment boundary(Entry first, Entry second) {
        if (first.time() != second.time()) {
            return Moment.startOf(second.time());
        }
        return mayRepeat(first, second) ? second.moment : new Moment(second.time(), second.moment.stamp(), 0, 0, 0);
    }

    /** What remains of sorted entries. The winners stay the same whatever arrives later, unless it beats them. */
    static List<Entry> settle(List<Entry> entries, Recipe recipe) {
        List<Entry> kept = new ArrayList<>(entries.size());
        for (int start = 0, end = 1; start < entries.size(); start = end++) {
            while (end < entries.size() && mayRepeat(entries.get(start), entries.get(end))) {
                end++;
            }
            if (end - start == 1) {
                kept.add(entries.get(start));
            } else {
                kept.addAll(winners(new ArrayList<>(entries.subList(start, end)), recipe));
            }
        }
        return kept;
    }

    private static List<Entry> winners(List<Entry> rivals, Recipe recipe) {
        List<Entry> winners = new ArrayList<>();
        if (recipe.duplicates() == InputSettings.Duplicates.DROP) {
            winners.addAll(applyWithdrawals(rivals));
        } else {
            Collections.reverse(rivals);
        }
        Claims claims = new Claims(recipe.ownFields());
        Set<Long> lengths = new HashSet<>();
        for (Entry entry : rivals) {
            Span span = entry.span;
            Fields rest = span == null ? claims.claim(entry.fields) : lengths.add(span.length()) ? entry.fields : null;
            if (rest != null) {
                entry.fields = rest;
                winners.add(entry);
            }
        }
        winners.sort(Entry.IN_ORDER);
        return winners;
    }

    /** A withdrawal is no duplicate: it removes what came before it. Returns the last of each span. */
    private static Collection<Entry> applyWithdrawals(List<Entry> rivals) {
        Map<Long, Entry> last = new HashMap<>();
        for (Entry entry : rivals) {
            if (entry.span != null && entry.span.withdrawn()) {
                last.put(entry.span.length(), entry);
            }
        }
        rivals.removeIf(entry -> {
            Entry withdrawal = entry.span == null ? null : last.get(entry.span.length());
            return withdrawal != null && !entry.moment.isAfter(withdrawal.moment);
        });
        return last.values();
    }
}
