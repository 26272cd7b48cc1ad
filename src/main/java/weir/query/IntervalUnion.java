package weir.query;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.time.Interval;

/** The time that lies in any of some intervals, which may come in any order. Each separate stretch takes 16 to 64 bytes. */
final class IntervalUnion {
    private long[] starts = new long[2];
    private long[] ends = new long[2];
    private int size;

    /** Returns by how many intervals its room has grown. */
    int add(Interval interval) {
        int room = starts.length;
        if (size == room) {
            join();
            if (size > room / 2) {
                starts = Arrays.copyOf(starts, 2 * room);
                ends = Arrays.copyOf(ends, 2 * room);
            }
        }
        starts[size] = interval.start();
        ends[size++] = interval.end();
        return starts.length - room;
    }

    /** In order, and no two of them touch. */
    Stream<Interval> stretches() {
        join();
        return IntStream.range(0, size).mapToObj(at -> new Interval(starts[at], ends[at]));
    }

    /** Which end belongs to which start makes no difference to the union, so each are sorted on their own. */
    private void join() {
        Arrays.sort(starts, 0, size);
        Arrays.sort(ends, 0, size);
        int joined = 0;
        for (int at = 0; at < size; at++) {
            if (joined == 0 || starts[at] > ends[joined - 1]) {
                starts[joined++] = starts[at];
            }
            ends[joined - 1] = ends[at];
        }
        size = joined;
    }
}
