package weir.engine.operators.window;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.state.StateKeys;
import weir.store.Store;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.SeriesKey;
import weir.window.TumblingWindows;

/**
 * Lists the rows of one series that were emitted and whose windows are deleted, so that a backfill can withdraw exactly
 * those. Rows that follow one another are one entry, however many they are; a row on its own takes a few bytes.
 */
public final class ExpiredRows {
    private static final int RUNS_IN_PAGE = 24;

    /** So many stay out of a new page, since the next rows may yet join them. */
    private static final int RECENT_RUNS = 8;

    /** As a run's length: any window between its start and end may have had a row. */
    private static final long ANY_WINDOW = 0;

    /**
     * Rows of one length, end to end.
     *
     * @param groups the figures by which roll-ups group them
     */
    private record RowRun(long start, long end, long length, Fields groups) {
        boolean isContinuedBy(RowRun next) {
            return end == next.start && length == next.length && groups.equals(next.groups);
        }

        RowRun between(long from, long to) {
            return new RowRun(from, to, length, groups);
        }

        /** The start of its first row that starts no earlier, or its end. */
        long firstFrom(long time) {
            long from = Math.min(end, Math.max(start, time));
            return length == ANY_WINDOW ? from : from + Math.floorMod(start - from, length);
        }
    }

    private final Store store;
    private final SeriesKey series;

    /** The last page, which is stored with the head. */
    private List<RowRun> recent = new ArrayList<>(1);

    /** How many pages before it have a key of their own. */
    private long pages;

    ExpiredRows(Store store, SeriesKey series) {
        this.store = store;
        this.series = series;
    }

    /** For windows that expired in a format without this list. */
    void addEveryWindow(Interval stretch) {
        recent.add(new RowRun(stretch.start(), stretch.end(), ANY_WINDOW, Fields.EMPTY));
    }

    public void add(Interval row, Fields groups) {
        RowRun run = new RowRun(row.start(), row.end(), row.length(), groups);
        for (int at = recent.size() - 1; at >= 0; at--) {
            if (recent.get(at).isContinuedBy(run)) {
                run = run.between(recent.remove(at).start, run.end);
            } else if (run.isContinuedBy(recent.get(at))) {
                run = run.between(run.start, recent.remove(at).end);
            }
        }
        recent.add(run);
        if (recent.size() >= RUNS_IN_PAGE + RECENT_RUNS) {
            List<RowRun> oldest = recent.subList(0, RUNS_IN_PAGE);
            oldest.sort(Comparator.comparingLong(RowRun::start));
            save(pages++, oldest);
            oldest.clear();
        }
    }

    /** The end of the row that starts before that time and ends after it; the time itself if there is none. */
    public long endOfRowAcross(long time) {
        long end = time;
        for (long page = pages; page >= 0 && end == time; page--) {
            for (RowRun run : page == pages ? recent : load(page)) {
                end = run.start < time && run.end > time ? run.firstFrom(time) : end;
            }
        }
        return end;
    }

    public boolean hasPage(long page) {
        return page <= pages;
    }

    /**
     * Takes from one page the rows that start in the range, and gives each with its groups to the action.
     *
     * @return how many it took: fewer than {@code most} only if the page has no more
     */
    public int take(long page, Interval range, TumblingWindows grid, int most, BiConsumer<Interval, Fields> action) {
        List<RowRun> rest = new ArrayList<>();
        int taken = 0;
        for (RowRun run : page == pages ? recent : load(page)) {
            long first = run.firstFrom(range.start());
            long time = first;
            for (; time < Math.min(run.end, range.end()) && taken < most; taken++) {
                Interval row = run.length == ANY_WINDOW ? grid.windowOf(time) : new Interval(time, time + run.length);
                action.accept(row, run.groups);
                time = row.end();
            }
            rest.addAll(
                    time == first ? List.of(run) : List.of(run.between(run.start, first), run.between(time, run.end)));
        }
        rest.removeIf(run -> run.start >= run.end);
        if (page == pages) {
            recent = rest;
        } else if (taken > 0) {
            save(page, rest);
        }
        return taken;
    }

    private List<RowRun> load(long page) {
        Decoder in = store.open(StateKeys.expiredRows(series, page));
        return in == null ? List.of() : readRuns(in);
    }

    private void save(long page, List<RowRun> runs) {
        if (runs.isEmpty()) {
            store.delete(StateKeys.expiredRows(series, page));
        } else {
            Encoder out = Encoder.extended(8 * runs.size());
            writeRuns(runs, out);
            store.put(StateKeys.expiredRows(series, page), out.toBytes());
        }
    }

    long weight() {
        return 100 + 50L * recent.size();
    }

    void write(Encoder out) {
        writeRuns(recent, out.count(pages));
    }

    void read(Decoder in) {
        pages = in.count();
        recent = readRuns(in);
    }

    /** A run that is like the one before, and a whole number of rows away from it, is counted in rows. */
    private static void writeRuns(List<RowRun> runs, Encoder out) {
        out.count(runs.size());
        RowRun last = new RowRun(0, 0, ANY_WINDOW, Fields.EMPTY);
        for (RowRun run : runs) {
            long gap = run.start - last.end;
            boolean inStep = run.length != ANY_WINDOW
                    && run.length == last.length
                    && gap % run.length == 0
                    && run.groups.equals(last.groups);
            if (inStep) {
                out.count((run.end - run.start) / run.length).signed(gap / run.length);
            } else {
                out.count(0).signed(gap);
                out.count(run.end - run.start).count(run.length).value(run.groups);
            }
            last = run;
        }
    }

    private static List<RowRun> readRuns(Decoder in) {
        List<RowRun> runs = new ArrayList<>(1);
        RowRun last = new RowRun(0, 0, ANY_WINDOW, Fields.EMPTY);
        for (int left = in.size(); left > 0; left--) {
            long rows = in.count();
            long start = last.end + in.signed() * (rows > 0 ? last.length : 1);
            last = rows > 0
                    ? last.between(start, start + rows * last.length)
                    : new RowRun(start, start + in.count(), in.count(), in.fields());
            runs.add(last);
        }
        return runs;
    }
}
