package weir.file;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import weir.message.Parsed;
import weir.plan.Intake;

/**
 * Reads files on every core. Each thread takes a batch of messages in its turn, parses it beside the others, and hands it
 * to each consumer in its turn again. So a message stays in the cache of one core from its bytes to its window.
 */
final class ParallelReader implements FileMessages.Listener {
    private static final int BATCH_BYTES = 256 << 10;

    /** What a message costs on the heap beyond its text. */
    private static final int MESSAGE_OVERHEAD = 200;

    /** One thread at a time takes messages from the files, which more parsers than this would only wait for. */
    private static final int MOST_THREADS = 6;

    static final class Batch {
        final List<FileMessage> messages = new ArrayList<>();
        final List<Parsed> parsed = new ArrayList<>();
        final List<String> warnings = new ArrayList<>();

        /** How many bytes of the files had been read by its end. */
        long position;

        long now;
        private long number;
        private int size;
    }

    private final FileMessages files;
    private final FileMessages.Cursor cursor;
    private final Intake intake;
    private final LongSupplier clock;
    private final List<Consumer<Batch>> consumers;
    private final CompletableFuture<Boolean> end = new CompletableFuture<>();
    private final Object turns = new Object();

    /** For each consumer, the batch that it takes next. */
    private final AtomicLongArray turn;

    // These belong to the thread that holds the cursor.
    private Batch filling = new Batch();
    private long position;
    private boolean exhausted;

    /** @param consumers each gets the batches in order, one at a time, after those before it have */
    ParallelReader(FileMessages files, Intake intake, LongSupplier clock, List<Consumer<Batch>> consumers) {
        this.files = files;
        this.intake = intake;
        this.clock = clock;
        this.consumers = consumers;
        turn = new AtomicLongArray(consumers.size());
        cursor = files.cursor(this);
    }

    /** Throws what stopped the reading, once all before that has been consumed. */
    void run() {
        for (int count = Math.min(Runtime.getRuntime().availableProcessors(), MOST_THREADS); count > 0; count--) {
            Thread thread = new Thread(this::work, "weir-read");
            // One may be waiting for a pipe when the run ends.
            thread.setDaemon(true);
            thread.start();
        }
        try {
            end.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void work() {
        try {
            for (Batch batch = fill(); batch != null; batch = fill()) {
                deliver(batch);
            }
        } catch (RuntimeException | Error e) {
            end.completeExceptionally(e);
            wakeOthers();
        }
    }

    /** Null when there is no more. */
    private @Nullable Batch fill() {
        synchronized (cursor) {
            if (exhausted || end.isDone()) {
                return null;
            }
            exhausted = true;
            try {
                while (cursor.advance()) {
                    if (filling.size >= 4 * BATCH_BYTES) {
                        // A huge message is alone on the heap.
                        deliver(take());
                    } else if (filling.size >= BATCH_BYTES) {
                        exhausted = false;
                        return take();
                    }
                }
            } finally {
                if (exhausted) {
                    cursor.close();
                    deliver(take());
                }
            }
            end.complete(true);
            return null;
        }
    }

    private Batch take() {
        Batch full = filling;
        full.position = position;
        filling = new Batch();
        filling.number = full.number + 1;
        return full;
    }

    private void deliver(Batch batch) {
        try {
            batch.now = clock.getAsLong();
            for (FileMessage message : batch.messages) {
                batch.parsed.add(files.opened(message).read(intake, batch.now));
            }
            for (int stage = 0; stage < consumers.size() && awaitTurn(stage, batch.number); stage++) {
                consumers.get(stage).accept(batch);
                turn.set(stage, batch.number + 1);
                wakeOthers();
            }
        } catch (RuntimeException | Error e) {
            end.completeExceptionally(e);
            wakeOthers();
            throw e;
        }
    }

    private void wakeOthers() {
        synchronized (turns) {
            turns.notifyAll();
        }
    }

    /** False if the run has failed. */
    private boolean awaitTurn(int stage, long number) {

        synchronized (turns) {
            while (turn.get(stage) != number && !end.isDone()) {
                try {
                    turns.wait();
                } catch (InterruptedException e) {
                    end.completeExceptionally(e);
                }
            }
        }
        return !end.isDone();
    }

    @Override
    public void message(FileMessage message, int size) {
        filling.messages.add(message);
        filling.size += size + MESSAGE_OVERHEAD;
    }

    @Override
    public void warning(String warning) {
        filling.warnings.add(warning);
    }

    @Override
    public void idle() {
        if (filling.size > 0) {
            deliver(take());
        }
    }

    @Override
    public void advanced(int bytes) {
        position += bytes;
    }
}
