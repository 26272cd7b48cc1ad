package weir.file;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import weir.file.print.Notes;
import weir.message.ColumnReader;
import weir.message.Parsed;
import weir.message.ReadingColumns;
import weir.plan.Pipeline;

/** Reads files for a pipeline on all cores, and accounts for each message once its readings have been taken. */
public record FileFeed(List<InputFile> files, boolean envelopes, RunSummary summary, Notes notes) {
    public interface Taker {
        /** Gets the messages in order, and may reject more of each. */
        void accept(List<Parsed> messages, long now);
    }

    /** For a pipeline that has a {@link ColumnReader}. Each message comes either in columns or as objects. */
    public interface ColumnTaker extends Taker {
        void accept(ReadingColumns readings, long now);
    }

    /** @param takers each gets every message, and they may be busy with different ones at once */
    public void feed(Pipeline pipeline, LongSupplier clock, List<Taker> takers, Runnable afterBatch) {
        long total = files.stream().mapToLong(InputFile::size).sum();
        List<Consumer<ParallelReader.Batch>> stages = new ArrayList<>();
        takers.forEach(taker -> stages.add(batch -> give(batch, taker)));
        int last = stages.size() - 1;
        stages.set(last, stages.get(last).andThen(batch -> {
            batch.warnings.forEach(notes::say);
            for (int at = 0; at < batch.messages.size(); at++) {
                summary.count(batch.messages.get(at), batch.parsed.get(at));
            }
            summary.countPlain(batch.columns == null ? 0 : batch.columns.size());
            afterBatch.run();
            summary.flush();
            notes.progress(batch.position, total, summary.messages(), batch.now);
        }));
        ColumnReader columns = !envelopes && takers.stream().allMatch(ColumnTaker.class::isInstance)
                ? pipeline.intake().columnReader()
                : null;
        new ParallelReader(new FileMessages(files, pipeline, envelopes), pipeline.intake(), columns, clock, stages)
                .run();
    }

    private static void give(ParallelReader.Batch batch, Taker taker) {
        taker.accept(batch.parsed, batch.now);
        if (batch.columns != null) {
            ((ColumnTaker) taker).accept(batch.columns, batch.now);
        }
    }
}
