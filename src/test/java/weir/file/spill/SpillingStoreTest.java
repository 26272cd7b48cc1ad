package weir.file.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.store.Store;
import weir.testing.MemoryStore;

class SpillingStoreTest {
    @TempDir
    Path folder;

    private final Random random = new Random(7);

    @Test
    void answersAlikeBeforeAndAfterItMovesToDiskAndLeavesNothing() {
        Store model = new MemoryStore();
        try (SpillingStore store = new SpillingStore(8000, folder)) {
            for (int step = 0; step < 600; step++) {
                byte[] key = key(random.nextInt(256));
                if (random.nextInt(4) == 0) {
                    store.delete(key);
                    model.delete(key);
                } else {
                    store.put(key, key(step));
                    model.put(key, key(step));
                }
                int from = random.nextInt(200);
                assertAlike(store, model, key(from), key(from + 1 + random.nextInt(55)));
                if (step == 50) {
                    assertThat(folder).isEmptyDirectory();
                }
            }
            assertThat(folder).isNotEmptyDirectory();
        }
        assertThat(folder).isEmptyDirectory();
    }

    private static void assertAlike(Store store, Store model, byte[] from, byte[] to) {
        assertThat(store.get(from)).isEqualTo(model.get(from));
        assertThat(store.first(from, to, 5)).usingRecursiveComparison().isEqualTo(model.first(from, to, 5));
        assertThat(store.last(from, to)).usingRecursiveComparison().isEqualTo(model.last(from, to));
    }

    private static byte[] key(int number) {
        return new byte[] {(byte) number};
    }
}
