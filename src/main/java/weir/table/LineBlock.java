package weir.table;

import java.util.Arrays;

/**
 * Consecutive lines of a file in one array, none of them blank.
 *
 * @param bounds where each begins and ends, in turn
 */
public record LineBlock(long firstLine, byte[] bytes, int[] bounds, int size) {
    public int start(int line) {
        return bounds[2 * line];
    }

    public int end(int line) {
        return bounds[2 * line + 1];
    }

    public byte[] copyOf(int line) {
        return Arrays.copyOfRange(bytes, start(line), end(line));
    }
}
