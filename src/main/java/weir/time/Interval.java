package weir.time;

/** Half-open: 08:00 to 08:01 holds 08:00:00 and 08:00:59.999999, and not 08:01:00. */
public record Interval(long start, long end) implements Comparable<Interval> {
    public static final Interval ALL = new Interval(-Times.NEVER, Times.NEVER);

    /** From that time on, without end. */
    public static Interval from(long start) {
        return new Interval(start, Times.NEVER);
    }

    /** The empty interval at a time, which sorts before every window that starts then. */
    public static Interval at(long time) {
        return new Interval(time, time);
    }

    public boolean holds(long time) {
        return time >= start && time < end;
    }

    public boolean overlaps(Interval other) {
        return start < other.end && other.start < end;
    }

    /** Its length is 0 or less if they do not overlap. */
    public Interval intersection(Interval other) {
        return new Interval(Math.max(start, other.start), Math.min(end, other.end));
    }

    public long length() {
        return end - start;
    }

    @Override
    public int compareTo(Interval other) {
        return start != other.start ? Long.compare(start, other.start) : Long.compare(end, other.end);
    }
}
