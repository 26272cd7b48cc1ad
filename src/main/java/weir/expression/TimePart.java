package weir.expression;

import java.time.ZoneId;
import java.util.Locale;
import weir.time.Times;
import weir.value.Num;

/** The functions that give a number for a time. */
enum TimePart {
    HOUR,
    MINUTE,
    WEEKDAY,
    DAY,
    MONTH,
    YEAR,
    EPOCH;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    Num of(long time, ZoneId zone) {
        return switch (this) {
            case HOUR -> Num.of(Times.local(time, zone).getHour());
            case MINUTE -> Num.of(Times.local(time, zone).getMinute());
            case WEEKDAY -> Num.of(Times.local(time, zone).getDayOfWeek().getValue());
            case DAY -> Num.of(Times.local(time, zone).getDayOfMonth());
            case MONTH -> Num.of(Times.local(time, zone).getMonthValue());
            case YEAR -> Num.of(Times.local(time, zone).getYear());
            case EPOCH -> Times.seconds(time);
        };
    }
}
