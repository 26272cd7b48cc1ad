package weir.expression;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.message.InputSettings;
import weir.message.TimeSettings;
import weir.time.TimeFormat;
import weir.time.WrittenTime;
import weir.value.DecimalMark;
import weir.value.Path;
import weir.value.Value;

/**
 * How a pipeline's expressions read times and numbers, and whose clock they show.
 *
 * @param zone that of {@code hour} and its kin
 * @param inputZone that of times which name none
 * @param timePaths the fields that are known to have the format
 */
public record Conventions(
        ZoneId zone,
        ZoneId inputZone,
        TimeFormat format,
        List<Path> timePaths,
        @Nullable DecimalMark mark) {
    public static final Conventions DEFAULT =
            new Conventions(ZoneOffset.UTC, ZoneOffset.UTC, TimeFormat.AUTOMATIC, List.of(), null);

    /** @param zone the window's, or else the input's */
    public static Conventions of(InputSettings input, ZoneId zone) {
        TimeSettings time = input.time();
        return time == null
                ? new Conventions(zone, zone, TimeFormat.AUTOMATIC, List.of(), null)
                : new Conventions(
                        zone,
                        time.zone(),
                        time.format(),
                        input.timePaths().stream()
                                .filter(path -> !path.readsEnvelope())
                                .toList(),
                        input.decimalMark());
    }

    /** {@link Expression#NO_TIME} if the value is no time. Another field's number need not have the unit of the record's time. */
    long timeOf(Value value, boolean hasFormat) {
        WrittenTime written = hasFormat || value.number() == null ? format.read(value) : null;
        written = written == null ? TimeFormat.AUTOMATIC.read(value) : written;
        return written == null ? Expression.NO_TIME : written.in(inputZone);
    }

    /** Stored digests depend on it. */
    String describeTimes() {
        return "in " + zone.normalized().getId() + " from "
                + inputZone.normalized().getId() + " " + format;
    }
}
