package weir.file;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.message.ColumnReader;
import weir.message.Parsed;
import weir.message.ReadingColumns;
import weir.plan.Intake;
import weir.table.LineBlock;

/**
 * Reads files on every core. The threads take turns to fill a batch of messages, parse their batches in parallel, and pass
 * them to each consumer in file order. One thread takes a batch from bytes to window, so it stays in one core's cache, and
 * there is at most one batch in flight for each thread.
 */
final class ParallelReader implements FileMessages.Listener {
    private static final int BATCH_BYTES = 512 << 10;

    /** What a message costs on the heap beyond its text. */
    private static final int MESSAGE_OVERHEAD = 200;

    /** One thread at a time takes messages from the files, which more parsers than this would only wait for. */
    private static final int MOST_THREADS = 6;

    static final class Batch {
        /** Those that have not gone into the columns. */
        final List<FileMessage> messages = new ArrayList<>();

        final List<Parsed> parsed = new ArrayList<>();
        final List<String> warnings = new ArrayList<>();

        @Nullable
        ReadingColumns columns;

        /** How many bytes of the files had been read by its end. */
        long position;

        long now;
        private final List<Scanned> scanned = new ArrayList<>();
        private int lines;
        private int size;

        /** For each consumer, completes when it has finished with the previous batch. */
        private final List<CompletableFuture<Boolean>> ready;

        /** The same for this batch. */
        private final List<CompletableFuture<Boolean>> consumed;

        private Batch(List<CompletableFuture<Boolean>> ready) {
            this.ready = ready;
            consumed = Stream.generate(CompletableFuture<Boolean>::new)
                    .limit(ready.size())
                    .toList();
        }
    }

    private final FileMessages files;
    private final FileMessages.Cursor cursor;
    private final Intake intake;
    private final @Nullable ColumnReader columnReader;
    private final LongSupplier clock;
    private final List<Consumer<Batch>> consumers;
    private final CompletableFuture<Boolean> end = new CompletableFuture<>();

    // These belong to the thread that holds the cursor.
    private Batch filling;
    private long position;
    private boolean exhausted;

    /** @param consumers each gets the batches in order, one at a time, after those before it have */
    ParallelReader(
            FileMessages files,
            Intake intake,
            @Nullable ColumnReader columnReader,
            LongSupplier clock,
            List<Consumer<Batch>> consumers) {
        this.columnReader = columnReader;
        this.files = files;
        this.intake = intake;
        this.clock = clock;
        this.consumers = consumers;
        filling = new Batch(Collections.nCopies(consumers.size(), CompletableFuture.completedFuture(true)));
        cursor = files.new Cursor(this);
    }

    /** If reading fails, this throws once the messages before the failure have been consumed. */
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
                    if (filling.size >= 2 * BATCH_BYTES) {
                        // Keep the cursor locked, so that only one huge message is on the heap at a time.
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
        filling = new Batch(full.consumed);
        return full;
    }

    private void parse(Batch batch) {
        batch.now = clock.getAsLong();
        ColumnReader.ColumnBatch columns = columnReader == null ? null : columnReader.newBatch(batch.lines, batch.now);
        for (Scanned next : batch.scanned) {
            if (next instanceof Scanned.ScannedLines lines) {
                parse(lines, columns, batch);
            } else {
                parse((FileMessage) next, batch);
            }
        }
        batch.columns = columns == null ? null : columns.columns();
    }

    private void parse(Scanned.ScannedLines lines, ColumnReader.@Nullable ColumnBatch columns, Batch batch) {
        LineBlock block = lines.block();
        for (int line = 0; line < block.size(); line++) {
            if (columns == null || !columns.tryAdd(block.bytes(), block.start(line), block.end(line))) {
                parse(lines.message(line), batch);
            }
        }
    }

    private void parse(FileMessage message, Batch batch) {
        batch.messages.add(message);
        batch.parsed.add(files.opened(message).read(intake, files.format(), batch.now));
    }

    private void deliver(Batch batch) {
        try {
            parse(batch);
            for (int stage = 0; stage < consumers.size(); stage++) {
                batch.ready.get(stage).join();
                if (end.isDone()) {
                    return;
                }
                consumers.get(stage).accept(batch);
                batch.consumed.get(stage).complete(true);
            }
        } catch (RuntimeException | Error e) {
            end.completeExceptionally(e);
            throw e;
        } finally {
            // After a failure, this wakes the next batch's thread, which then sees that the run has ended.
            batch.consumed.forEach(stage -> stage.complete(true));
        }
    }

    @Override
    public void message(FileMessage message, int size) {
        filling.scanned.add(message);
        filling.size += size + MESSAGE_OVERHEAD;
    }

    @Override
    public void lines(Scanned.ScannedLines lines) {
        filling.scanned.add(lines);
        filling.lines += lines.block().size();
        filling.size += lines.block().bytes().length + lines.block().size() * MESSAGE_OVERHEAD;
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
