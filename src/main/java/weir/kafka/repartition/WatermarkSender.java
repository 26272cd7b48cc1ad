package weir.kafka.repartition;

import java.util.Objects;
import java.util.function.Consumer;
import weir.time.Times;

/** Passes on those of one sender's watermarks that their receivers cannot work out from its last {@link IdlePromise}. */
public final class WatermarkSender {
    /** For a receiver that has lost the last one, or has yet to learn how wrong the sender's clock is. */
    private static final long REPEAT = 10 * Times.MINUTE;

    private final Consumer<Watermark> receivers;
    private Watermark last = new Watermark(0, -Times.NEVER, -Times.NEVER, -Times.NEVER, null);

    /** That many are sent in any case. The first few let receivers compare their clocks. */
    private int owed = UpstreamTask.ESTIMATES;

    public WatermarkSender(Consumer<Watermark> receivers) {
        this.receivers = receivers;
    }

    public void offer(Watermark watermark) {
        boolean needed = watermark.promise() == null || owed > 0 || watermark.sentAt() - last.sentAt() >= REPEAT;
        if ((needed && watermark.readBefore() > last.readBefore())
                || !Objects.equals(watermark.promise(), last.promise())) {
            last = watermark;
            owed = Math.max(0, owed - 1);
            receivers.accept(watermark);
        }
    }

    /** A receiver may have lost the last one, or may be new. */
    public void repeat() {
        owed = UpstreamTask.ESTIMATES;
    }
}
