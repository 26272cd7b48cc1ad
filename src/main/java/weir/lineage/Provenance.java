package weir.lineage;

import java.util.ArrayList;
import java.util.List;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** The configs under which some state took in readings, each with the time of its latest reading. Immutable. */
public record Provenance(List<Contribution> sources) {
    public static final Provenance NONE = new Provenance(List.of());

    /** Stands for the time of a config that has rewritten state, and has added no reading to it. */
    public static final long NO_READING = -Times.NEVER;

    /** For state of formats 1 and 2, which does not name its config. */
    public static final Value UNNAMED = Num.of(0);

    /** As {@link #UNNAMED}, for the rows that a roll-up reads. */
    public static final Value UNNAMED_ROWS = Value.Bool.FALSE;

    /** For readings of which nothing is left, not even their config. */
    public static final Value LOST = Num.of(1);

    /** @param config a {@link Definitions#id}, the {@link RowLineage} of rows below, or one of the constants above */
    public record Contribution(Value config, long until) {}

    public static Provenance unnamed(long until) {
        return NONE.with(UNNAMED, until).with(UNNAMED_ROWS, until);
    }

    public boolean isEmpty() {
        return sources.isEmpty();
    }

    public boolean includes(Provenance other) {
        return other.sources.stream().allMatch(source -> includes(source.config, source.until));
    }

    private boolean includes(Value config, long until) {
        for (int at = 0; at < sources.size(); at++) {
            if (sources.get(at).until >= until && sources.get(at).config.equals(config)) {
                return true;
            }
        }
        return false;
    }

    public Provenance with(Value config, long until) {
        if (includes(config, until)) {
            return this;
        }
        List<Contribution> more = new ArrayList<>(sources.size() + 1);
        for (Contribution source : sources) {
            if (!source.config.equals(config)) {
                more.add(source);
            }
        }
        more.add(new Contribution(config, until));
        return new Provenance(more);
    }

    public Provenance with(Provenance other) {
        Provenance both = isEmpty() ? other : this;
        for (Contribution source : other.sources) {
            both = both.with(source.config, source.until);
        }
        return both;
    }

    /** With a row that a roll-up has read. */
    public Provenance withRow(Fields record, long time) {
        Fields lineage = RowLineage.in(record);
        // A withdrawal has no fields, and no lineage unless the roll-up's own filter made it one.
        return lineage != null ? with(lineage, time) : record.size() > 0 ? with(UNNAMED_ROWS, time) : this;
    }

    /** For readings that are known to lie before the time. */
    public Provenance before(long end) {
        Provenance earlier = NONE;
        for (Contribution source : sources) {
            earlier = earlier.with(source.config, Math.min(source.until, end - 1));
        }
        return earlier;
    }

    public void write(Encoder out) {
        out.list(sources, (source, into) -> into.value(source.config).signed(source.until));
    }

    public static Provenance read(Decoder in) {
        return new Provenance(in.list(same -> new Contribution(in.value(), in.signed())));
    }
}
