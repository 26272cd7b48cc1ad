package weir.fold;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;
import weir.value.Fields;

/** Finds the silences of one key: from a record to the next, where they are further apart than a limit. */
final class SilenceDetector implements EpisodeDetector {
    private static final long NO_RECORD = -Times.NEVER;

    private final long limit;
    private long lastRecord;
    private boolean assumed;

    SilenceDetector(long limit, @Nullable Decoder in) {
        this.limit = limit;
        lastRecord = in == null ? NO_RECORD : in.signed();
    }

    @Override
    public void read(Entry entry, Consumer<Episode> found) {
        if (entry.counts()) {
            if (assumed || (lastRecord != NO_RECORD && entry.time() - lastRecord > limit)) {
                found.accept(endingAt(entry.time()));
            }
            assumed = false;
            lastRecord = Math.max(lastRecord, entry.readAt());
        }
    }

    @Override
    public void advanceTo(long time, Consumer<Episode> found) {
        if (time == Times.NEVER && lastRecord != NO_RECORD) {
            found.accept(endingAt(Times.NEVER));
        }
    }

    private Episode endingAt(long end) {
        return new Episode(lastRecord, end, lastRecord + limit + 1, end, false, Fields.EMPTY);
    }

    @Override
    public long undecidedFrom() {
        return lastRecord;
    }

    @Override
    public void assumeEpisode() {
        assumed = true;
    }

    @Override
    public byte[] toBytes() {
        return new Encoder(10).signed(lastRecord).toBytes();
    }
}
