package weir.backfill;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weir.codec.Encoder;
import weir.message.Reading;
import weir.message.Rejection;

/** What one partition's side of a backfill sends, other than rows. It must go out in the transaction that caused it. */
public final class BackfillOutbox {
    private record PendingCommand(int partition, UnaryOperator<Encoder> writer) {}

    private record RefusedReading(Reading reading, Rejection rejection) {}

    private final List<PendingCommand> commands = new ArrayList<>();
    private final List<RefusedReading> refusals = new ArrayList<>();

    private @Nullable BackfillReport report;

    BackfillOutbox() {}

    void report(long id, BackfillReport.Stage stage, long series) {
        report = new BackfillReport(id, stage, series);
    }

    void answer(long id, MoveCheck.MoveAnswer moves) {
        report = new BackfillReport(id, BackfillReport.Stage.BEGUN, 0, moves);
    }

    void tell(int partition, UnaryOperator<Encoder> writer) {
        commands.add(new PendingCommand(partition, writer));
    }

    void refuse(Reading reading, Rejection rejection) {
        refusals.add(new RefusedReading(reading, rejection));
    }

    /** The last thing that the command has to be told since the last call, if any. */
    public @Nullable BackfillReport takeReport() {
        BackfillReport taken = report;
        report = null;
        return taken;
    }

    /** Gives each command's partition, and what writes the command. */
    public void takeCommands(BiConsumer<Integer, UnaryOperator<Encoder>> action) {
        commands.forEach(command -> action.accept(command.partition, command.writer));
        commands.clear();
    }

    /** Gives the readings that waited for a backfill and do not count after all. */
    public void takeRefusals(BiConsumer<Reading, Rejection> action) {
        refusals.forEach(refusal -> action.accept(refusal.reading, refusal.rejection));
        refusals.clear();
    }
}
