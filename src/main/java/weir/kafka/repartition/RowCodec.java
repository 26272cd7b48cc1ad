package weir.kafka.repartition;

import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.UUID;
import weir.codec.Decoder;
import weir.codec.Digest;
import weir.codec.Encoder;
import weir.json.Json;
import weir.message.Message;
import weir.message.Parsed;
import weir.message.Rejection;
import weir.plan.Intake;
import weir.row.Row;
import weir.time.Interval;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.SeriesKey;
import weir.value.Value;

/** A row as it travels to a roll-up. Its figures are JSON, so that it is no larger than the row that was published. */
public final class RowCodec {
    private RowCodec() {}

    /** Compaction keeps a window's last row, and each withdrawal, which may be for another group than that row. */
    public static byte[] key(Row row, boolean withdrawn) {
        if (!row.hasWindow()) {
            // No such row replaces another, however alike they are.
            return UUID.randomUUID().toString().getBytes(StandardCharsets.US_ASCII);
        }
        return new Encoder()
                .bytes(row.series().bytes())
                .interval(row.time())
                .signed(withdrawn ? new Digest().add(row.figures()).value() | 1 : 0)
                .toBytes();
    }

    public static byte[] write(Row row, boolean withdrawn) {
        return Routed.ROW
                .start()
                .flag(withdrawn)
                .bytes(row.series().bytes())
                .value(row.key())
                .interval(row.time())
                .optional(row.cycle())
                .count(row.revision())
                .bytes(JsonText.bytes(row.figures()))
                .value(Objects.requireNonNullElse(row.lineage(), Value.NULL))
                .flag(row.estimated())
                .toBytes();
    }

    public static Parsed read(Decoder in, Message message, Intake intake) {
        boolean withdrawn = in.flag();
        SeriesKey series = in.series();
        Fields key = in.fields();
        Interval time = in.interval();
        Interval cycle = in.optional(Decoder::interval);
        long revision = in.count();
        try {
            Fields figures = (Fields) Json.parse(in.bytes());
            Fields lineage = in.isExtended() && in.value() instanceof Fields stored ? stored : null;
            Row row = new Row(series, key, time, cycle, revision, figures, lineage, in.isExtended() && in.flag());
            return intake.readRow(message, row, withdrawn);
        } catch (Json.Unreadable e) {
            return Parsed.rejected(new Rejection(Rejection.Reason.TOO_LARGE, e.getMessage()));
        }
    }
}
