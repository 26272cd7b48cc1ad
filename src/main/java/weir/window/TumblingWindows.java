package weir.window;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import weir.time.CalendarDuration;
import weir.time.Interval;
import weir.time.Times;

/**
 * Cuts all of time into windows. Those of an hour or less have their exact length. Longer ones start at fixed local
 * times, so in Berlin the day of 29 March 2026 has 23 hours and its night shift 7. For sliding windows these are the panes, of the length {@code every}.
 */
public final class TumblingWindows {
    private static final LocalDateTime EPOCH = LocalDateTime.of(1970, 1, 1, 0, 0);
    private static final long WEEK = 7 * Times.DAY;
    private static final long FIRST_MONDAY = 4 * Times.DAY;

    /** Exact windows need one offset for ever, or stored ones would move: the zone's standard offset at this date. */
    private static final Instant OFFSET_DATE = Instant.parse("2025-01-01T00:00:00Z");

    private final CalendarDuration size;
    private final ZoneId zone;
    private final boolean exact;
    private final int originMonths;
    private final long origin;

    public TumblingWindows(WindowSettings settings) {
        this(settings.step(), settings.episodes() == null ? settings.zone() : ZoneOffset.UTC, settings.offset());
    }

    public TumblingWindows(CalendarDuration size, ZoneId zone, CalendarDuration offset) {
        this.size = size;
        this.zone = zone;
        exact = size.months() == 0
                && (size.micros() <= Times.HOUR || zone.getRules().isFixedOffset());
        originMonths = offset.months();
        long local = offset.micros() + (size.months() == 0 && size.micros() % WEEK == 0 ? FIRST_MONDAY : 0);
        origin =
                exact ? local - zone.getRules().getStandardOffset(OFFSET_DATE).getTotalSeconds() * Times.SECOND : local;
    }

    public Interval windowOf(long time) {
        if (exact) {
            long start = time - Math.floorMod(time - origin, size.micros());
            return new Interval(start, start + size.micros());
        }
        long number = numberOf(time);
        return new Interval(start(number), start(number + 1));
    }

    /** How many edges lie after the first time, up to and including the second. */
    public long edgesBetween(long from, long to) {
        return numberOf(to) - numberOf(from);
    }

    /** Where the window with that number starts. */
    public long startOf(long number) {
        return exact ? origin + number * size.micros() : start(number);
    }

    /** Windows are numbered in order. */
    public long numberOf(long time) {
        long number = estimate(time);
        while (!exact && start(number) > time) {
            number--;
        }
        while (!exact && start(number + 1) <= time) {
            number++;
        }
        return number;
    }

    private long estimate(long time) {
        if (size.months() == 0) {
            return Math.floorDiv(time - origin, size.micros());
        }
        LocalDateTime local = Times.local(time - origin);
        return Math.floorDiv((local.getYear() - 1970) * 12 + local.getMonthValue() - 1 - originMonths, size.months());
    }

    private long start(long number) {
        LocalDateTime local = CalendarDuration.of(origin).addTo(size.addTo(EPOCH.plusMonths(originMonths), number), 1);
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        return change != null && change.isGap() ? Times.of(change.getInstant()) : Times.of(local, zone);
    }
}
