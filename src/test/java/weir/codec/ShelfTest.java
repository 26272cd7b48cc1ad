package weir.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import weir.testing.MemoryStore;
import weir.testing.Seeds;

class ShelfTest {
    private static final class Note extends Shelf.Item<Long> {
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
    }

    private record Notes(MemoryStore store, Budget budget) implements Shelf.Format<Long, Note> {
        Notes() {
            this(new MemoryStore(), new Budget(() -> 0));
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
        public void write(Note note, Encoder out) {
            out.signed(note.content);
        }

        @Override
        public Note read(Long key, Decoder in) {
            return new Note(key, in.signed());
        }

        Shelf<Long, Note> shelf() {
            return new Shelf<>(this, new byte[] {'m'});
        }
    }

    @Test
    void behavesAsASortedMapThroughTrimsWritesAndRestarts() {
        Seeds.repeat(60, random -> {
            Notes notes = new Notes();
            notes.store.put(new byte[] {'l', -1}, new byte[0]);
            notes.store.put(new byte[] {'n'}, new byte[0]);
            Shelf<Long, Note> shelf = notes.shelf();
            TreeMap<Long, Long> model = new TreeMap<>();
            int keys = Seeds.pick(random, 4, 12, 300);
            int rest = Seeds.pick(random, 6, 400);
            for (int step = 0; step < 1500; step++) {
                change(random, shelf, model, random.nextInt(keys) - keys / 2);
                look(random, shelf, model, random.nextInt(keys) - keys / 2);
                shelf.trim();
                if (random.nextInt(rest) == 0) {
                    Encoder head = new Encoder();
                    shelf.write(head, random.nextInt(4), note -> random.nextBoolean());
                    if (random.nextBoolean()) {
                        shelf = notes.shelf();
                        shelf.read(new Decoder(head.toBytes()));
                    }
                }
            }
        });
    }

    private static void change(Random random, Shelf<Long, Note> shelf, Map<Long, Long> model, long key) {
        if (random.nextInt(3) == 0) {
            shelf.remove(key);
            model.remove(key);
        } else if (random.nextBoolean()) {
            Note known = shelf.get(key);
            Note note = known == null ? new Note(key, 0) : known;
            note.content = random.nextLong();
            shelf.put(note);
            model.put(key, note.content);
        }
    }

    private static void look(Random random, Shelf<Long, Note> shelf, TreeMap<Long, Long> model, long key) {
        boolean inclusive = random.nextBoolean();
        boolean upwards = random.nextBoolean();
        Note found = upwards ? shelf.above(key, inclusive) : shelf.below(key, inclusive);
        assertThat(found == null ? null : Map.entry(found.key, found.content))
                .isEqualTo(
                        upwards
                                ? model.tailMap(key, inclusive).firstEntry()
                                : model.headMap(key, inclusive).lastEntry());
    }

    @Test
    void addingInOrderAsksTheStoreNothing() {
        Notes notes = new Notes();
        Shelf<Long, Note> shelf = notes.shelf();
        for (long key = 0; key < 500; key++) {
            assertThat(shelf.get(key)).isNull();
            shelf.put(new Note(key, key));
            assertThat(shelf.above(key, false)).isNull();
            shelf.trim();
        }
        assertThat(notes.store.traffic()).isPositive().isEqualTo(notes.store.bytes());
    }
}
