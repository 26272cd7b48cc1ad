package weir.lookup;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import weir.lookup.LookupTable.Found;
import weir.value.Fields;

/**
 * The row that each match found last, for one state of a table. A meter's next record nearly always gets the same row, which
 * then need not be searched for and decoded again. Thread-safe.
 */
final class FoundRows {
    /** Enough for about 30,000 short rows. Once it is spent, further matches are searched for each time. */
    private static final long MOST_WEIGHT = 16 << 20;

    private static final int WEIGHT_OF_ENTRY = 200;

    private static final int MOST_SHARED = 1024;

    private final Map<ByteBuffer, Fields> byCells = new ConcurrentHashMap<>();
    private final Map<String, Found> byMatch = new ConcurrentHashMap<>();
    private final AtomicLong weight = new AtomicLong();

    @Nullable
    Found get(String match, long time) {
        Found found = byMatch.get(match);
        return found != null && found.since() <= time && time < found.until() ? found : null;
    }

    /** One object for equal cells. Many meters have the same tariff, which so stays in the processor's cache. */
    Fields shared(ByteBuffer cells, Fields decoded) {
        boolean hasRoom = byCells.size() < MOST_SHARED && weight.get() < MOST_WEIGHT;
        Fields known = hasRoom ? byCells.putIfAbsent(cells, decoded) : byCells.get(cells);
        if (hasRoom && known == null) {
            // They stay after the last match has moved on to another row.
            weight.addAndGet(decoded.weight());
        }
        return known == null ? decoded : known;
    }

    void put(String match, Found found) {
        Found old = weight.get() < MOST_WEIGHT ? byMatch.put(match, found) : byMatch.replace(match, found);
        if (old != null) {
            weight.addAndGet(found.added().weight() - old.added().weight());
        } else if (weight.get() < MOST_WEIGHT) {
            weight.addAndGet(WEIGHT_OF_ENTRY + match.length() + found.added().weight());
        }
    }
}
