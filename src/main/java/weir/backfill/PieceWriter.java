package weir.backfill;

import java.util.function.Consumer;
import weir.codec.Encoder;
import weir.codec.ValuePart;
import weir.value.SeriesKey;

/** Sends the results of one series in pieces, each in as many parts as it needs. {@link Staging.Pieces} reads them. */
final class PieceWriter {
    private static final int PART_BYTES = 256 << 10;

    private final SeriesKey series;
    private final Consumer<Recomputation.Part> parts;
    private Encoder piece = new Encoder();
    private int number;

    PieceWriter(SeriesKey series, Consumer<Recomputation.Part> parts) {
        this.series = series;
        this.parts = parts;
    }

    Encoder piece() {
        return piece;
    }

    boolean isFull() {
        return piece.size() >= PART_BYTES / 2;
    }

    /** Begins the next piece. An empty one is not sent. */
    void send() {
        ValuePart.split(
                piece.toBytes(),
                PART_BYTES,
                (part, index) ->
                        parts.accept(new Recomputation.Part(series, number++, part.appendTo(Encoder.extended(64)))));
        piece = new Encoder();
    }
}
