package weir.lookup;

import java.time.ZoneId;
import java.util.List;
import weir.reference.ReferenceRow;
import weir.time.TimeFormat;
import weir.time.Times;
import weir.time.WrittenTime;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * The column that says from when a table's rows are valid.
 *
 * @param format that of the pipeline's input, which the table may share
 * @param zone of times that name none
 */
public record SinceColumn(String name, TimeFormat format, ZoneId zone) {
    /** 2001-01-01. A smaller number is a year, a date in digits or a spreadsheet's day. */
    private static final long EARLIEST_NUMBER = 978_307_200 * Times.SECOND;

    /** @throws UserError if the cell is no time */
    long in(ReferenceRow row) {
        Value cell = row.label(name);
        if (cell.isNull()) {
            return -Times.NEVER;
        }
        for (TimeFormat each : List.of(format, TimeFormat.AUTOMATIC)) {
            WrittenTime time = each.read(cell);
            if (time != null
                    && (time.local()
                            || time.micros() >= EARLIEST_NUMBER
                            || time.micros() == 0
                            || cell.number() == null)) {
                return time.in(zone);
            }
        }
        throw new UserError(
                name + " is " + Wording.quote(cell) + ", which is no time that reads only one way; write it like"
                        + " 2026-07-01 or 2026-07-01T08:00:00+02:00");
    }
}
