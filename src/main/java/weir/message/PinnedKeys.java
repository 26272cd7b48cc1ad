package weir.message;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.LookedUpKey.KeyPart;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;

/**
 * The keys that the records of one subject, such as a meter, were given. A record that is sent again gets the key that it had,
 * whatever the tables say by then. Records that got the same key from the same row of a table share one pin.
 */
public final class PinnedKeys {
    /**
     * @param first the time of its first record
     * @param last that of its last
     * @param former keys that those records had before a backfill, and that may still hold them
     * @param seenAt when one of them last came, by the retention clock
     */
    public record Pin(long first, long last, KeyPart key, List<KeyPart> former, long seenAt) {
        private Pin between(long from, long to) {
            return new Pin(from, to, key, former, seenAt);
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

    /** The last one that starts before the time. */
    public @Nullable Pin before(long time) {
        Map.Entry<Long, Pin> entry = byFirst.lowerEntry(time);
        return entry == null ? null : entry.getValue();
    }

    /**
     * Returns the pin for a record. It has the given key unless there was one already.
     *
     * @param valid the times at which the tables give that key, within which the pin may join its neighbours
     */
    public Pin pin(long time, KeyPart key, Interval valid, long now) {
        Pin known = at(time);
        if (known != null) {
            return put(new Pin(known.first, known.last, known.key, known.former, now));
        }
        Predicate<Pin> alike = pin -> pin.has(key) && pin.former.isEmpty();
        Pin before = before(time);
        Map.Entry<Long, Pin> after = byFirst.higherEntry(time);
        long first = before != null && alike.test(before) && valid.holds(before.last) ? before.first : time;
        long last = time;
        if (after != null && alike.test(after.getValue()) && valid.holds(after.getKey())) {
            last = after.getValue().last;
            byFirst.remove(after.getKey());
        }
        return put(new Pin(first, last, key, List.of(), now));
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
        put(new Pin(first, last, key, List.copyOf(former.values()), now));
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
            out.list(pin.former, PinnedKeys::write).count(pin.seenAt / Times.SECOND);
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
                    first, first + in.count(), readKey(in), in.list(PinnedKeys::readKey), in.count() * Times.SECOND));
        });
        return pins;
    }

    private static KeyPart readKey(Decoder in) {
        return new KeyPart(in.series(), in.integer());
    }
}
