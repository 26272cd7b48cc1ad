package weir.file;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;
import weir.message.Parsed;
import weir.pipeline.Intake;

/** Reads files on one thread and parses their messages on every core, in batches that come back in order. */
final class ReadAhead implements AutoCloseable {
    private static final int BATCH_BYTES = 128 << 10;

    /** What a message costs on the heap beyond its text. */
    private static final int MESSAGE_OVERHEAD = 200;

    static final class Batch {
        final List<FileMessage> messages = new ArrayList<>();
        final List<Parsed> parsed = new ArrayList<>();
        final List<String> warnings = new ArrayList<>();

        /** How many bytes of the files had been read by its end. */
        long position;

        long now;
        boolean last;
        private int size;
    }

    /** The engine has a core of its own. */
    private final int cores = Math.max(1, Math.min(Runtime.getRuntime().availableProcessors() - 1, 16));

    private final ExecutorService threads = Executors.newFixedThreadPool(cores + 1, task -> {
        Thread thread = new Thread(task, "weir-read");
        thread.setDaemon(true);
        return thread;
    });
    private final BlockingQueue<CompletableFuture<Batch>> batches = new LinkedBlockingQueue<>();

    /** Bounds the bytes under way. A huge message takes it all, and so is alone on the heap. */
    private final int capacity = (4 * cores + 6) * BATCH_BYTES;

    private final Semaphore room = new Semaphore(capacity);
    private final FileMessages files;
    private final Intake intake;
    private final LongSupplier clock;
    private int lent;

    ReadAhead(FileMessages files, Intake intake, LongSupplier clock) {
        this.files = files;
        this.intake = intake;
        this.clock = clock;
    }

    void start() {
        threads.execute(new Batcher());
    }

    /** Throws what stopped the reading, once all before that has been taken. */
    Batch next() {
        room.release(lent);
        try {
            Batch batch = batches.take().join();
            lent = Math.min(batch.size, capacity);
            return batch;
        } catch (InterruptedException e) {
            throw cancelled();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private Batch parse(Batch batch) {
        batch.now = clock.getAsLong();
        for (FileMessage message : batch.messages) {
            batch.parsed.add(files.opened(message).read(intake, batch.now));
        }
        return batch;
    }

    private static CancellationException cancelled() {
        Thread.currentThread().interrupt();
        return new CancellationException();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private final class Batcher implements Runnable, FileMessages.Listener {
        private Batch batch = new Batch();
        private long position;

        @Override
        public void run() {
            try {
                files.scan(this);
                batch.last = true;
                send();
            } catch (RuntimeException | Error e) {
                batches.add(CompletableFuture.completedFuture(batch).thenApply(ReadAhead.this::parse));
                batches.add(CompletableFuture.failedFuture(e));
            }
        }

        @Override
        public void message(FileMessage message, int size) {
            batch.messages.add(message);
            batch.size += size + MESSAGE_OVERHEAD;
            if (batch.size >= BATCH_BYTES) {
                send();
            }
        }

        @Override
        public void warning(String warning) {
            batch.warnings.add(warning);
        }

        @Override
        public void idle() {
            if (batch.size > 0) {
                send();
            }
        }

        @Override
        public void advanced(int bytes) {
            position += bytes;
        }

        private void send() {
            Batch full = batch;
            batch = new Batch();
            full.position = position;
            try {
                room.acquire(Math.min(full.size, capacity));
            } catch (InterruptedException e) {
                throw cancelled();
            }
            batches.add(CompletableFuture.supplyAsync(() -> parse(full), threads));
        }
    }
}
