package weir.backfill;

import org.jspecify.annotations.Nullable;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * A partition's answer to a backfill.
 *
 * @param series how many it has installed
 * @param moves its answer to the last question of a {@link MoveCheck}, while the stage is still {@code BEGUN}
 */
public record BackfillReport(long id, Stage stage, long series, MoveCheck.@Nullable MoveAnswer moves) {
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

    public BackfillReport(long id, Stage stage, long series) {
        this(id, stage, series, null);
    }

    public Fields toFields() {
        Fields fields = new Fields.Builder()
                .put("id", Num.of(id))
                .put("stage", new Value.Text(stage.name()))
                .put("series", Num.of(series))
                .build();
        return moves == null ? fields : fields.with("moves", moves.toValue());
    }

    public static BackfillReport of(Fields fields) {
        return new BackfillReport(
                Long.parseLong(fields.get("id").text()),
                Stage.valueOf(fields.get("stage").text()),
                Long.parseLong(fields.get("series").text()),
                fields.get("moves") instanceof Value.Items moves ? MoveCheck.MoveAnswer.of(moves.items()) : null);
    }
}
