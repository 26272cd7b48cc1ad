package weir.backfill;

import java.util.HashMap;
import java.util.Map;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.Message;
import weir.message.Reading;
import weir.plan.Pipeline;
import weir.time.Interval;

/**
 * What a backfill and the partitions tell each other. The command begins on every partition, sends the parts of its
 * results, and proposes them to the coordinator in one message. The partitions then run a two-phase commit among
 * themselves, so wherever the command stops, either all of them install or none does.
 */
public record BackfillCommands(long id) {
    /** The partition that is asked first, and that decides. */
    public static final int COORDINATOR = 0;

    /** How often a command says that it is alive. */
    public static final long ALIVE_EVERY_MILLIS = 2000;

    /** Stored by position: add only at the end. */
    enum CommandKind {
        BEGIN,
        PART,
        /** From the coordinator: all are prepared, so install. */
        END,
        /** From the command to the coordinator: all parts are sent. */
        PROPOSE,
        /** From the coordinator to the others. */
        PREPARE,
        /** Their answer: from now on the guard refuses there, and no other backfill can begin. */
        PREPARED,
        /** From a command that will not propose, or from a partition that cannot prepare. */
        CANCEL,
        ALIVE,
        /** From the command, before it proposes: a question of its {@link MoveCheck}. */
        CHECK_MOVES
    }

    /** An input partition. */
    public record Source(String topic, int partition) {}

    /**
     * How the results relate to what the service has.
     *
     * @param readUntil the offsets from which on readings are the service's to add
     * @param range narrower than the one begun with if the topic starts later
     * @param allSeries whether the source had all there is, so that a series which it lacks has no rows
     * @param files whether the source was files, which may well lack rows that there were
     */
    public record Proposal(Map<Source, Long> readUntil, Interval range, boolean allSeries, boolean files) {
        boolean leavesToService(Reading reading) {
            Message origin = reading.origin();
            return origin.offset() >= readUntil.getOrDefault(new Source(origin.topic(), origin.partition()), 0L);
        }

        Encoder write(Encoder out) {
            out.count(readUntil.size());
            readUntil.forEach((source, offset) ->
                    out.name(source.topic).count(source.partition).count(offset));
            return out.interval(range).flag(allSeries).flag(files);
        }

        static Proposal read(Decoder in) {
            Map<Source, Long> readUntil = new HashMap<>();
            in.repeat(() -> readUntil.put(new Source(in.name(), in.integer()), in.count()));
            return new Proposal(readUntil, in.interval(), in.flag(), in.flag());
        }
    }

    public Encoder begin(Encoder out, Pipeline pipeline, Interval range) {
        return start(out, CommandKind.BEGIN).fixed(pipeline.stateFingerprint()).interval(range);
    }

    public Encoder part(Encoder out, Recomputation.Part part) {
        start(out, CommandKind.PART).bytes(part.series().bytes());
        return out.count(part.number()).bytes(part.bytes());
    }

    public Encoder checkMoves(Encoder out, MoveCheck.MoveQuestion question) {
        return question.write(start(out, CommandKind.CHECK_MOVES));
    }

    public Encoder propose(Encoder out, int partitions, Proposal proposal) {
        return proposal.write(start(out, CommandKind.PROPOSE).count(partitions));
    }

    Encoder prepare(Encoder out, int partitions, Proposal proposal) {
        return proposal.write(start(out, CommandKind.PREPARE).count(partitions));
    }

    Encoder prepared(Encoder out) {
        return start(out, CommandKind.PREPARED);
    }

    public Encoder cancel(Encoder out) {
        return start(out, CommandKind.CANCEL);
    }

    public Encoder alive(Encoder out) {
        return start(out, CommandKind.ALIVE);
    }

    Encoder end(Encoder out, Proposal proposal) {
        return proposal.write(start(out, CommandKind.END));
    }

    private Encoder start(Encoder out, CommandKind kind) {
        return out.count(kind.ordinal()).fixed(id);
    }
}
