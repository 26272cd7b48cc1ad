package weir.message;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.LookedUpKey.KeyPart;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/**
 * The keys that the records of one subject, such as a meter, were given. A record that is sent again gets the key that it had,
 * whatever the tables say by then. Consecutive records with one key share a pin.
 */
public final class PinnedKeys {
    /** Of the gaps between pins of one key, so many of the latest stay open, and so many of the longest before them. */
    private static final int OPEN_GAPS = 32;

    /**
     * @param first the time of its first record
     * @param last that of its last
     * @param former keys that those records had before a backfill, and that may still hold them
     * @param seenAt when one of them last came, by the retention clock
     * @param continues whether the tables gave its key ever since the pin before it
     */
    public record Pin(long first, long last, KeyPart key, List<KeyPart> former, long seenAt, boolean continues) {
        private Pin between(long from, long to) {
            return new Pin(from, to, key, former, seenAt, continues && from == first);
        }

        private boolean canJoin(KeyPart other) {
            return has(other) && former.isEmpty();
        }

        public boolean has(KeyPart other) {
            return key.values().equals(other.values());
        }
    }

    private final NavigableMap<Long, Pin> byFirst = new TreeMap<>();

    public @Nullable Pin at(long time) {
        Pin pin = before(time + 1);
        return pin != null && pin.last >= time ? pin : null;
    }

    /** The keys of the records at those times. */
    public List<KeyPart> keysIn(Interval times) {
        Pin first = at(times.start());
        return byFirst.subMap(first == null ? times.start() : first.first, times.end()).values().stream()
                .map(Pin::key)
                .distinct()
                .toList();
    }

    /** The last one that starts before the time. */
    public @Nullable Pin before(long time) {
        Map.Entry<Long, Pin> entry = byFirst.lowerEntry(time);
        return entry == null ? null : entry.getValue();
    }

    /**
     * Returns the pin for a record. It has the given key unless there was one already.
     *
     * @param length of its span, or 0
     * @param valid the times at which the tables give that key
     */
    public Pin pin(long time, long length, KeyPart key, Interval valid, long now) {
        Pin known = at(time);
        if (known != null) {
            return put(new Pin(known.first, known.last, known.key, known.former, now, known.continues));
        }
        Pin before = before(time);
        Pin own = put(new Pin(
                time, time, key, List.of(), now, before != null && before.canJoin(key) && valid.holds(before.last)));
        Map.Entry<Long, Pin> next = byFirst.higherEntry(time);
        if (next != null) {
            Pin after = next.getValue();
            boolean continues = after.canJoin(key) && valid.holds(after.first);
            after = put(new Pin(after.first, after.last, after.key, after.former, after.seenAt, continues));
            if (continues && time + length >= after.first) {
                joinWithPrevious(after);
            }
        }
        if (before != null && own.continues && before.last + length >= time) {
            joinWithPrevious(Objects.requireNonNull(at(time)));
        }
        if (byFirst.size() > 2 * OPEN_GAPS) {
            closeShortestOldGap();
        }
        return Objects.requireNonNull(at(time));
    }

    /** Late records mostly come for a recent gap, or for an outage. One that comes for a closed gap gets the key around it. */
    private void closeShortestOldGap() {
        List<Pin> afterGaps = byFirst.values().stream().filter(Pin::continues).toList();
        if (afterGaps.size() > 2 * OPEN_GAPS) {
            List<Pin> old = afterGaps.subList(0, afterGaps.size() - OPEN_GAPS);
            joinWithPrevious(Collections.min(old, Comparator.comparingLong(this::gapBefore)));
        }
    }

    private long gapBefore(Pin pin) {
        Pin before = before(pin.first);
        return before == null ? 0 : pin.first - before.last;
    }

    /** A backfill or its age may have taken away the one that it continued. */
    private void joinWithPrevious(Pin pin) {
        Pin before = before(pin.first);
        if (before != null && before.canJoin(pin.key)) {
            byFirst.remove(pin.first);
            put(new Pin(
                    before.first, pin.last, pin.key, List.of(), Math.max(before.seenAt, pin.seenAt), before.continues));
        } else {
            put(new Pin(pin.first, pin.last, pin.key, pin.former, pin.seenAt, false));
        }
    }

    /** Gives the records from one time to the other that key, and notes those that they had. */
    public void repin(long first, long last, KeyPart key, long now) {
        Map<SeriesKey, KeyPart> former = new LinkedHashMap<>();
        for (Pin old = before(last + 1); old != null && old.last >= first; old = before(old.first)) {
            byFirst.remove(old.first);
            if (old.last > last) {
                put(old.between(last + 1, old.last));
            }
            if (old.first < first) {
                put(old.between(old.first, first - 1));
            }
            old.former.forEach(part -> former.put(part.values(), part));
            former.put(old.key.values(), old.key);
        }
        former.remove(key.values());
        put(new Pin(first, last, key, List.copyOf(former.values()), now, false));
    }

    public void repin(PinnedKeys others, long now) {
        others.byFirst.values().forEach(pin -> repin(pin.first, pin.last, pin.key, now));
    }

    private Pin put(Pin pin) {
        byFirst.put(pin.first, pin);
        return pin;
    }

    /** Returns whether there were any. */
    public boolean removeUnseenSince(long time) {
        return byFirst.values().removeIf(pin -> pin.seenAt < time);
    }

    public int size() {
        return byFirst.size();
    }

    public Encoder write(Encoder out) {
        return out.list(byFirst.values(), (pin, same) -> {
            write(pin.key, out.signed(pin.first).count(pin.last - pin.first));
            out.list(pin.former, PinnedKeys::write)
                    .count(pin.seenAt / Times.SECOND)
                    .flag(pin.continues);
        });
    }

    private static void write(KeyPart key, Encoder out) {
        out.bytes(key.values().bytes()).count(key.unquoted());
    }

    public static PinnedKeys read(Decoder in) {
        PinnedKeys pins = new PinnedKeys();
        in.repeat(() -> {
            long first = in.signed();
            pins.put(new Pin(
                    first,
                    first + in.count(),
                    readKey(in),
                    in.list(PinnedKeys::readKey),
                    in.count() * Times.SECOND,
                    in.flag()));
        });
        return pins;
    }

    private static KeyPart readKey(Decoder in) {
        return new KeyPart(in.series(), in.integer());
    }
}
