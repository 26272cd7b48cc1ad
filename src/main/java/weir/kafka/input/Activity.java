package weir.kafka.input;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.InterruptException;
import weir.time.Times;

/**
 * Lets the stream threads of one pipeline sleep while none of its tasks here has anything to do, and wakes them. An idle task
 * does not commit either, unless somebody asks it to.
 */
public final class Activity {
    /** For {@link #idleUntil}. */
    public static final long BUSY = -Times.NEVER;

    /** A tick that was under way at a wake-up may still call its task idle. This is long enough for the next one. */
    private static final long AWAKE_NANOS = 250_000_000;

    /** By partition, the wall time at which its task has something to do. */
    private final Map<Integer, Long> idleUntil = new HashMap<>();

    /** Since the last rebalance. Streams restores a task that it has found corrupted without one, and must not sleep meanwhile. */
    private final Set<Integer> closed = new HashSet<>();

    private boolean running;
    private long awakeUntil = System.nanoTime();
    private volatile long commitRequests;
    private volatile long rebalances;

    /** Threads never sleep while they start, rebalance, restore or stop. A task that may move saves its clocks. */
    public synchronized void setRunning(boolean now) {
        running = now;
        rebalances += now ? 1 : 0;
        closed.clear();
        requestCommit();
    }

    /** How many have ended. */
    public long rebalances() {
        return rebalances;
    }

    public synchronized void idleUntil(int partition, long time) {
        closed.remove(partition);
        Long before = idleUntil.put(partition, time);
        if (before == null || time < before) {
            notifyAll();
        }
    }

    public synchronized void close(int partition) {
        idleUntil.remove(partition);
        closed.add(partition);
        notifyAll();
    }

    /** There may be something to do. Every task is busy until it has looked, however long its thread is held up. */
    public synchronized void wake() {
        idleUntil.replaceAll((partition, time) -> BUSY);
        awakeUntil = System.nanoTime() + AWAKE_NANOS;
        notifyAll();
    }

    /** Has every task commit a heartbeat soon, even if it has nothing else to commit. */
    public synchronized void requestCommit() {
        commitRequests++;
        wake();
    }

    /** How often {@link #requestCommit} has been called. */
    public long commitRequests() {
        return commitRequests;
    }

    public boolean isIdle() {
        return idleMillis() > 0;
    }

    private synchronized long idleMillis() {
        long until = running && closed.isEmpty() && System.nanoTime() - awakeUntil > 0 ? Times.NEVER : 0;
        for (long time : idleUntil.values()) {
            until = Math.min(until, time);
        }
        return until / Times.MILLISECOND - System.currentTimeMillis();
    }

    /** For at most that long, and not at all unless the pipeline is idle. */
    synchronized void sleep(long millis) {
        long idle = Math.min(idleMillis(), millis);
        try {
            if (idle > 0) {
                wait(idle);
            }
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
