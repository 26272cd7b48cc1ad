package weir.file;

import java.util.List;
import java.util.function.LongSupplier;
import weir.message.Parsed;
import weir.pipeline.Pipeline;

/** Reads files for a pipeline on all cores, and accounts for each message once its readings have been taken. */
public record FileFeed(List<InputFile> files, boolean envelopes, Tally tally, Notes notes) {
    private static final int ANNOUNCED = 256;

    public interface Taker {
        /** Gets each message in order, and may reject more of it. */
        void accept(Parsed message, long now);

        /** These come next. */
        default void announce(List<Parsed> messages) {}
    }

    public void feed(Pipeline pipeline, LongSupplier clock, Taker taker, Runnable afterBatch) {
        long total = files.stream().mapToLong(InputFile::size).sum();
        FileMessages messages = new FileMessages(files, pipeline, envelopes);
        new Relay(messages, pipeline.intake(), clock, batch -> {
                    batch.warnings.forEach(notes::say);
                    for (int at = 0; at < batch.messages.size(); at++) {
                        if (at % ANNOUNCED == 0) {
                            taker.announce(batch.parsed.subList(at, Math.min(at + ANNOUNCED, batch.parsed.size())));
                        }
                        taker.accept(batch.parsed.get(at), batch.now);
                        tally.count(batch.messages.get(at), batch.parsed.get(at));
                    }
                    afterBatch.run();
                    tally.flush();
                    notes.progress(batch.position, total, tally.messages(), batch.now);
                })
                .run();
    }
}
