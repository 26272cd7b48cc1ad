package weir.testing;

import java.util.Random;
import java.util.stream.IntStream;

/** Orders in which the readings of one key may come. Each is seeded. */
public enum Arrival {
    SORTED,
    SHUFFLED,
    REVERSED,
    /** Blocks are in order within, and come in any order, as files do. */
    BLOCKS_SHUFFLED,
    /** Blocks come in order, and each is shuffled. */
    SHUFFLED_IN_BLOCKS,
    /** One reading in fifty has changed places with any other. */
    FEW_MISPLACED;

    private static final int BLOCK = 1000;

    /** For each reading in the order of arrival, its place in the order of time. The count is a multiple of 1,000. */
    public int[] places(int count) {
        Random random = new Random(count);
        int[] places = IntStream.range(0, count).toArray();
        switch (this) {
            case SORTED -> {}
            case SHUFFLED -> shuffle(places, 0, count, random);
            case REVERSED -> IntStream.range(0, count).forEach(at -> places[at] = count - 1 - at);
            case BLOCKS_SHUFFLED -> {
                int[] blocks = IntStream.range(0, count / BLOCK).toArray();
                shuffle(blocks, 0, blocks.length, random);
                IntStream.range(0, count).forEach(at -> places[at] = blocks[at / BLOCK] * BLOCK + at % BLOCK);
            }
            case SHUFFLED_IN_BLOCKS ->
                IntStream.range(0, count / BLOCK).forEach(block -> shuffle(places, block * BLOCK, BLOCK, random));
            case FEW_MISPLACED ->
                IntStream.range(0, count / 100).forEach(pair -> swap(places, 100 * pair, random.nextInt(count)));
        }
        return places;
    }

    private static void shuffle(int[] places, int from, int length, Random random) {
        for (int left = length; left > 1; left--) {
            swap(places, from + left - 1, from + random.nextInt(left));
        }
    }

    private static void swap(int[] places, int one, int other) {
        int place = places[one];
        places[one] = places[other];
        places[other] = place;
    }
}
