package weir.row;

import java.time.ZoneId;
import java.util.Map;
import weir.value.ColumnType;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/**
 * A pipeline's {@code output.types}.
 *
 * @param columns by their names after {@code rename}, in the config's order
 * @param zone of times that name none
 */
public record DeclaredTypes(Map<Path, ColumnType> columns, ZoneId zone) {
    /** @param room the bytes that the row may grow to */
    Fields apply(Fields shaped, TimeStyle style, int room) {
        Fields typed = converted(shaped, style);
        if (RowFitter.fits(typed, room) || RowFitter.size(typed) <= RowFitter.size(shaped)) {
            return typed;
        }
        // JSON within JSON text is escaped, which at most doubles it.
        return converted(RowFitter.fit(shaped, room / 2), style);
    }

    private Fields converted(Fields shaped, TimeStyle style) {
        Conversion conversion = new Conversion(style, zone);
        if (Row.hasRescued(shaped)) {
            conversion.rescue(Path.of(Row.RESCUED), shaped.get(Row.RESCUED));
        }
        Fields row = shaped;
        for (Map.Entry<Path, ColumnType> column : columns.entrySet()) {
            Path place = column.getKey();
            Value value = place.in(shaped);
            row = value.isNull() ? row : place.put(row, conversion.convert(place, column.getValue(), value));
        }
        return conversion.withRescued(row);
    }
}
