package weir.engine.operators.window;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Interval;
import weir.time.Times;

/**
 * The windows of one series that expire in the order of their times, as nearly all do, and so can share one timer. It holds only
 * where they lie. A window there has left the queue if it is pending or has a timer of its own.
 */
final class ExpiryQueue {
    private long start;
    private long end;

    // By the retention clock, none expires before the first of these times or after the second.
    private long firstDue = Times.NEVER;
    private long lastDue;

    /** When its timer is due; never, if it has none. */
    long timerAt = Times.NEVER;

    /** Returns false if the window would be out of order. */
    boolean offer(Interval window, long expiresAt) {
        if (isEmpty()) {
            start = window.start();
            firstDue = expiresAt;
        } else if (window.start() < end || expiresAt < lastDue) {
            return false;
        }
        end = window.end();
        lastDue = expiresAt;
        return true;
    }

    boolean isEmpty() {
        return firstDue == Times.NEVER;
    }

    long start() {
        return start;
    }

    long end() {
        return end;
    }

    long firstDue() {
        return firstDue;
    }

    void noneDueBefore(long expiresAt) {
        firstDue = expiresAt;
    }

    void removeBefore(long time) {
        start = time;
        firstDue = start < end ? firstDue : Times.NEVER;
    }

    void write(Encoder out) {
        out.flag(!isEmpty());
        if (!isEmpty()) {
            out.signed(start).count(end - start).count(firstDue).signed(lastDue - firstDue);
        }
        out.count(timerAt == Times.NEVER ? 0 : timerAt + 1);
    }

    void read(Decoder in) {
        if (in.flag()) {
            start = in.signed();
            end = start + in.count();
            firstDue = in.count();
            lastDue = firstDue + in.signed();
        }
        long timer = in.count();
        timerAt = timer == 0 ? Times.NEVER : timer - 1;
    }
}
