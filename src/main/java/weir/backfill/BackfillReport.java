package weir.backfill;

import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * A partition's answer to a backfill.
 *
 * @param series how many it has installed
 */
public record BackfillReport(long id, Stage stage, long series) {
    public enum Stage {
        BEGUN,
        INSTALLING,
        DONE,
        /** The service computes other figures than the backfill's config does. */
        OTHER_CONFIG,
        /** Another backfill is running; this one may ask again. */
        BUSY,
        /** It was cancelled or silent for too long, and has changed nothing. */
        DROPPED
    }

    public Fields toFields() {
        return new Fields.Builder()
                .put("id", Num.of(id))
                .put("stage", new Value.Text(stage.name()))
                .put("series", Num.of(series))
                .build();
    }

    public static BackfillReport of(Fields fields) {
        return new BackfillReport(
                Long.parseLong(fields.get("id").text()),
                Stage.valueOf(fields.get("stage").text()),
                Long.parseLong(fields.get("series").text()));
    }
}
