package weir.row;

import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import weir.filter.Condition;
import weir.value.Fields;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.TreeBuilder;

/**
 * Applies a pipeline's {@code output}: its filter, then its choice of fields, then their new names, then their types.
 *
 * @param room the bytes that a row of a series may have
 */
public record Output(OutputSettings settings, TimeFigures timeFigures, ToIntFunction<SeriesKey> room) {

    /** Null if the filter drops the row. */
    public @Nullable Fields shape(Row row) {
        TimeStyle style = settings.timeStyle();
        Fields fields = timeFigures.shown(row, style).fields(style);
        for (Condition condition : settings.filter().conditions()) {
            // A date in the filter means the same however the row's times are printed.
            if (!condition.holdsFor(condition.namesTime() ? row.fields(TimeStyle.ISO) : fields)) {
                return null;
            }
        }
        Fields shaped = renamed(chosen(fields));
        DeclaredTypes types = settings.types();
        return types == null ? shaped : types.apply(shaped, style, room.applyAsInt(row.series()));
    }

    private Fields chosen(Fields fields) {
        if (settings.fields().isEmpty()) {
            return fields;
        }
        TreeBuilder kept = new TreeBuilder();
        for (Path field : settings.fields()) {
            if (field.isIn(fields)) {
                kept.put(field.inRow(), field.in(fields));
            }
        }
        // Always kept, or a subscriber would take a cut list for the whole one.
        if (fields.has(Row.TRUNCATED)) {
            kept.put(Row.TRUNCATED, fields.get(Row.TRUNCATED));
        }
        return kept.build();
    }

    /** All at once, so that two fields can swap names. A field at the top keeps its place among the columns. */
    private Fields renamed(Fields fields) {
        if (settings.rename().isEmpty()) {
            return fields;
        }
        Fields rest = fields;
        for (Path old : settings.rename().keySet()) {
            rest = old.remove(rest);
        }
        TreeBuilder row = new TreeBuilder();
        for (int at = 0; at < fields.size(); at++) {
            String name = fields.name(at);
            Path renamed = settings.rename().get(Path.of(name));
            if (renamed != null && renamed.depth() == 1) {
                row.put(renamed, fields.value(at));
            } else if (rest.has(name)) {
                row.put(name, rest.get(name));
            }
        }
        for (Map.Entry<Path, Path> change : settings.rename().entrySet()) {
            if (change.getKey().isIn(fields)) {
                row.put(change.getValue(), change.getKey().in(fields));
            }
        }
        return row.build();
    }
}
