package weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.testing.MemoryStore;
import weir.testing.Seeds;

class WriteBackMapTest {
    private static final class Note extends WriteBackMap.Item<Long> {
        final long key;
        long content;

        Note(long key, long content) {
            this.key = key;
            this.content = content;
        }

        @Override
        public Long key() {
            return key;
        }

        @Override
        public void write(Encoder out) {
            out.signed(content);
        }
    }

    private record Notes(MemoryStore store, HeapBudget budget) implements WriteBackMap.Format<Long, Note> {
        Notes() {
            this(new MemoryStore(), new HeapBudget(() -> 0));
        }

        @Override
        public void writeKey(Long key, Encoder out) {
            out.sortable(key);
        }

        @Override
        public Long readKey(Decoder in) {
            return in.sortable();
        }

        @Override
        public Encoder newValue(int room) {
            return Encoder.versioned();
        }

        @Override
        public Note read(Long key, Decoder in) {
            return new Note(key, in.signed());
        }

        WriteBackMap<Long, Note> map() {
            return new WriteBackMap<>(store, budget, new byte[] {'m'}, this);
        }
    }

    @Test
    void behavesAsASortedMapThroughTrimsWritesAndRestarts() {
        Seeds.repeat(60, random -> {
            Notes notes = new Notes();
            notes.store.put(new byte[] {'l', -1}, new byte[0]);
            notes.store.put(new byte[] {'n'}, new byte[0]);
            WriteBackMap<Long, Note> map = notes.map();
            TreeMap<Long, Long> model = new TreeMap<>();
            int keys = Seeds.pick(random, 4, 12, 300);
            int rest = Seeds.pick(random, 6, 400);
            for (int step = 0; step < 1500; step++) {
                change(random, map, model, random.nextInt(keys) - keys / 2);
                look(random, map, model, random.nextInt(keys) - keys / 2);
                map.trim();
                if (random.nextInt(rest) == 0) {
                    Encoder head = new Encoder();
                    map.write(head, random.nextInt(4), note -> random.nextBoolean());
                    if (random.nextBoolean()) {
                        map = notes.map();
                        map.read(new Decoder(head.toBytes()));
                    }
                }
            }
        });
    }

    private static void change(Random random, WriteBackMap<Long, Note> map, Map<Long, Long> model, long key) {
        if (random.nextInt(3) == 0) {
            map.remove(key);
            model.remove(key);
        } else if (random.nextBoolean()) {
            Note known = map.get(key);
            Note note = known == null ? new Note(key, 0) : known;
            note.content = random.nextLong();
            map.put(note);
            model.put(key, note.content);
        }
    }

    private static void look(Random random, WriteBackMap<Long, Note> map, TreeMap<Long, Long> model, long key) {
        boolean inclusive = random.nextBoolean();
        boolean upwards = random.nextBoolean();
        Note found = upwards ? map.above(key, inclusive) : map.below(key, inclusive);
        assertThat(found == null ? null : Map.entry(found.key, found.content))
                .isEqualTo(
                        upwards
                                ? model.tailMap(key, inclusive).firstEntry()
                                : model.headMap(key, inclusive).lastEntry());
    }

    @Test
    void theStoreIsAskedOnlyOnceForTheNeighboursOfAnItem() {
        Notes notes = new Notes();
        WriteBackMap<Long, Note> map = notes.map();
        for (long key = 0; key < 100; key += 10) {
            map.put(new Note(key, key));
        }
        map.write(new Encoder(), 0, note -> false);
        map.get(50L);
        map.above(50L, false);
        map.below(50L, false);
        long traffic = notes.store.traffic();
        map.put(new Note(55, 0));
        assertThat(map.get(45L)).isNull();
        assertThat(map.above(55L, false).key).isEqualTo(60);
        assertThat(map.below(50L, false).key).isEqualTo(40);
        assertThat(notes.store.traffic()).isEqualTo(traffic);
    }

    @Test
    void manyBusyItemsTravelWithTheOwnerForAsLongAsTheyChange() {
        Notes notes = new Notes();
        WriteBackMap<Long, Note> map = notes.map();
        for (long key = 0; key < 10; key++) {
            map.put(new Note(key, key));
        }
        map.write(new Encoder(), 2, note -> true);
        assertThat(notes.store.writes()).isZero();

        map.put(map.get(9L));
        map.write(new Encoder(), 2, note -> true);
        assertThat(notes.store.writes()).isEqualTo(9);
    }

    @Test
    void addingInOrderAsksTheStoreNothing() {
        Notes notes = new Notes();
        WriteBackMap<Long, Note> map = notes.map();
        for (long key = 0; key < 500; key++) {
            assertThat(map.get(key)).isNull();
            map.put(new Note(key, key));
            assertThat(map.above(key, false)).isNull();
            map.trim();
        }
        assertThat(notes.store.traffic()).isPositive().isEqualTo(notes.store.bytes());
    }
}
