package weir.file.print;

import java.io.PrintWriter;
import java.util.Locale;
import weir.time.Times;

/** Prints a run's warnings and summary, with a progress bar below them. */
public final class Notes {
    private static final long FIRST_DRAWN_AFTER = Times.SECOND;
    private static final long REDRAWN_AFTER = 200 * Times.MILLISECOND;
    private static final int BAR_WIDTH = 30;

    private final PrintWriter out;
    private boolean showsProgress;
    private long nextDrawing;
    private boolean drawn;

    /** @param terminal whether a line can be drawn over */
    public Notes(PrintWriter out, boolean terminal) {
        this.out = out;
        showsProgress = terminal;
    }

    public void say(String line) {
        erase();
        out.println(ControlCharacters.escaped(line));
        out.flush();
    }

    /** @param total 0 if it is not known */
    public void progress(long bytes, long total, long messages, long now) {
        if (nextDrawing == 0) {
            nextDrawing = now + FIRST_DRAWN_AFTER;
        }
        if (!showsProgress || total == 0 || now < nextDrawing) {
            return;
        }
        nextDrawing = now + REDRAWN_AFTER;
        double done = Math.min(1, (double) bytes / total);
        int full = (int) (done * BAR_WIDTH);
        String bar = "#".repeat(full) + "-".repeat(BAR_WIDTH - full);
        out.printf(Locale.ROOT, "\r[%s] %3d%%  %,d messages", bar, (int) (done * 100), messages);
        out.flush();
        drawn = true;
    }

    /** Takes the bar away for good. */
    public void endProgress() {
        erase();
        showsProgress = false;
    }

    private void erase() {
        if (drawn) {
            out.print("\r\u001B[K");
            out.flush();
            drawn = false;
        }
    }
}
