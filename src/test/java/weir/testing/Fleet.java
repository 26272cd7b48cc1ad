package weir.testing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import weir.message.Message;
import weir.testing.Scenario.Feature;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** Seeded messages of a few devices: two sensors a and b that report apart, and a counter c with its usual faults. */
public final class Fleet {
    private Fleet() {}

    /**
     * @param time in milliseconds, like the length
     * @param length of its span; 0 without one
     * @param values null for a tombstone
     */
    public record Event(String id, long time, long length, long offset, Fields values) {
        public Event at(long otherOffset) {
            return new Event(id, time, length, otherOffset, values);
        }

        /** For a tombstone, its Kafka key. */
        public String json() {
            Fields head = Fields.EMPTY.with("id", new Value.Text(id)).with("ts", Num.of(time));
            head = length == 0 ? head : head.with("until", Num.of(time + length));
            return new Fields.Builder()
                    .putAll(head)
                    .putAll(values == null ? Fields.EMPTY : values)
                    .build()
                    .text();
        }

        public Message message() {
            return values == null ? Messages.tombstone(offset, json()) : Messages.of(offset, json());
        }
    }

    /** How a device's readings are spaced. */
    public enum Spacing {
        /** A few in a window, on whole seconds, so that many share a time or lie on an edge. */
        USUAL,
        /** Most windows are empty. */
        SPARSE,
        /** Thousands in a window. */
        DENSE,
        /** The clock sticks for about a thousand readings at a time. */
        STUCK;

        long step(Random random, int size) {
            return switch (this) {
                case USUAL -> 1000L * (random.nextInt(25) == 0 ? random.nextInt(5 * size) : random.nextInt(4));
                case SPARSE -> 1000L * random.nextInt(6 * size);
                case DENSE -> random.nextInt(size);
                case STUCK -> random.nextInt(1000) == 0 ? 1000L * random.nextInt(size) : 0;
            };
        }
    }

    /** In order of time, from {@link Harness#START} on. */
    public static List<Event> events(Random random, Scenario scenario, Spacing spacing, int devices, int each) {
        List<Event> events = new ArrayList<>();
        for (int device = 0; device < devices; device++) {
            long time = Harness.START / Times.MILLISECOND;
            List<Event> own = new ArrayList<>();
            for (int count = 0; count < each; count++) {
                time += spacing.step(random, scenario.size());
                long length = scenario.has(Feature.SPANS) ? 1000L << random.nextInt(3) : 0;
                boolean tombstone = length > 0 && random.nextInt(6) == 0;
                own.add(new Event("d" + device, time, length, 0, tombstone ? null : values(random)));
            }
            List<Event> read = new Meter(random, scenario).addTo(own);
            events.addAll(scenario.has(Feature.NO_READING) ? withOutages(random, read) : read);
        }
        events.sort(Comparator.comparingLong(Event::time));
        return numbered(events);
    }

    /** Some values say "dead". Records of bad quality come on top, so that the counter's faults stay as plain as they are. */
    private static List<Event> withOutages(Random random, List<Event> events) {
        List<Event> all = new ArrayList<>();
        for (Event event : events) {
            Fields values = event.values();
            if (values != null && random.nextInt(6) == 0) {
                values = values.with(Seeds.pick(random, "a", "b"), new Value.Text("dead"));
            }
            all.add(new Event(event.id(), event.time(), event.length(), 0, values));
            if (random.nextInt(8) == 0) {
                Fields bad = values(random).with("q", new Value.Text("Bad"));
                all.add(new Event(
                        event.id(),
                        event.time() + Seeds.pick(random, 0, 0, 1000, 7000),
                        event.length(),
                        0,
                        random.nextBoolean() ? bad : bad.with("c", Num.of(random.nextInt(1000)))));
            }
        }
        return all;
    }

    private static Fields values(Random random) {
        Fields.Builder values = new Fields.Builder();
        if (random.nextInt(3) > 0) {
            values.put("a", Num.of((random.nextInt(2000) - 500) / 10.0));
        }
        if (random.nextInt(4) == 0) {
            values.put("b", random.nextInt(8) == 0 ? Value.NULL : Num.of(random.nextInt(4)));
        }

        return values.build();
    }

    /** Gives each its place in the list as its offset. */
    public static List<Event> numbered(List<Event> events) {
        List<Event> numbered = new ArrayList<>();
        events.forEach(event -> numbered.add(event.at(numbered.size())));
        return numbered;
    }

    /** In order, reversed, shuffled, with stragglers, or with a stretch that comes last. Offsets are kept. */
    public static List<Event> disordered(Random random, List<Event> events) {
        List<Event> order = new ArrayList<>(events);
        switch (random.nextInt(5)) {
            case 0 -> Collections.reverse(order);
            case 1 -> Collections.shuffle(order, random);
            case 2 -> {
                for (int moves = order.size() / 10; moves > 0; moves--) {
                    int from = random.nextInt(order.size());
                    order.add(Math.min(order.size() - 1, from + random.nextInt(60)), order.remove(from));
                }
            }
            case 3 -> {
                List<Event> tail = order.subList(random.nextInt(order.size()), order.size());
                Collections.rotate(tail, -random.nextInt(tail.size()));
            }
            default -> {}
        }
        return order;
    }
}
