package weir.plan;

import java.util.ArrayList;
import java.util.List;
import weir.expression.Derived;
import weir.lineage.Lineage;
import weir.row.Row;
import weir.row.TimeStyle;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Rounding;
import weir.value.Value;

/** A pipeline's {@code compute}: formulas over the fields of a row, whatever kind of window made it. Thread-safe. */
public final class Computation {
    public static final String WINDOW_SECONDS = "window_seconds";

    private final List<Derived> entries;
    private final Lineage lineage;

    /** The lineage of a row whose figures are all known. */
    private final Fields allKnown;

    Computation(List<Derived> entries, Lineage lineage) {
        this.entries = entries;
        this.lineage = lineage;
        allKnown = lineage.withComputed(lineage.rows());
    }

    /** The row with each result among its figures, as a null if there is none. */
    Row apply(Row row) {
        Fields before = row.lineage();
        Fields after = before == null || before.equals(lineage.rows()) ? allKnown : lineage.withComputed(before);
        Fields seen = withLength(row.fields(TimeStyle.ISO), row);
        Fields figures = row.figures();
        for (Derived entry : entries) {
            Value result = lacksUnknownInput(entry, seen, after)
                    ? Value.NULL
                    : entry.expression().valueFor(seen, row.time().start());
            seen = entry.output().put(seen, result);
            figures = entry.output().put(figures, Rounding.shown(result));
        }
        return row.with(figures, before == null ? null : after);
    }

    private static Fields withLength(Fields fields, Row row) {
        boolean hasEnd = row.hasWindow() && !fields.get(Row.WINDOW_END).isNull();
        return hasEnd && !fields.has(WINDOW_SECONDS)
                ? fields.with(WINDOW_SECONDS, Times.seconds(row.time().length()))
                : fields;
    }

    /** A figure that is null after a change of config may have had a value, so {@code coalesce} must not stand in for it. */
    private boolean lacksUnknownInput(Derived entry, Fields seen, Fields rowLineage) {
        String name = entry.output().toString();
        return !rowLineage.get(name).equals(allKnown.get(name))
                && entry.expression().inputs().stream()
                        .anyMatch(input -> input.in(seen).isNull());
    }

    /** Those figures, and the ones from which they are computed. */
    List<Path> withSources(List<Path> figures) {
        List<Path> all = new ArrayList<>(figures);
        for (int at = entries.size() - 1; at >= 0; at--) {
            if (all.stream().anyMatch(entries.get(at).output()::overlaps)) {
                all.addAll(entries.get(at).expression().inputs());
            }
        }
        return all;
    }
}
