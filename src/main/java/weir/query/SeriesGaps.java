package weir.query;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.time.Interval;

/**
 * For {@code mark_gaps}: finds the time in which one series gives no cover, and the groups that lack it.
 *
 * <p>A row that gives no cover names its group. A hole does not, so it counts for the groups of the rows on either side: a meter
 * that has moved does not mark its old building. If the series ever returns to a group, as it does to a night tariff, any of its
 * groups may lack the hole, and it counts for all.
 */
final class SeriesGaps {
    private final MissingTime missing;
    private final Interval range;
    private final Set<GroupKey> groups = new HashSet<>();
    private final Map<GroupKey, IntervalUnion> holesBeside = new HashMap<>();
    private final IntervalUnion allHoles = new IntervalUnion();
    private long room;
    private boolean returns;
    private @Nullable GroupKey previous;

    /** All time before this has been counted. */
    private long counted;

    private long coveredUntil;

    // Of the rows that give no cover: the furthest end, and the group of the last.
    private long uncoveredUntil;
    private @Nullable GroupKey uncoveredGroup;

    /** @param before the group of the last row before the range, if that passes the filter */
    SeriesGaps(MissingTime missing, Interval range, @Nullable GroupKey before) {
        this.missing = missing;
        this.range = range;
        counted = range.start();
        coveredUntil = range.start();
        uncoveredUntil = range.start();
        if (before != null) {
            enter(before);
        }
    }

    /** Takes the rows that pass the filter, in order of start. */
    void add(GroupKey group, long start, long end, boolean covers) {
        countUntil(start, group);
        enter(group);
        if (covers) {
            coveredUntil = Math.max(coveredUntil, end);
        } else {
            uncoveredUntil = Math.max(uncoveredUntil, end);
            uncoveredGroup = group;
        }
    }

    private void enter(GroupKey group) {
        if (!group.equals(previous)) {
            returns |= !groups.add(group);
            previous = group;
        }
    }

    private void countUntil(long time, @Nullable GroupKey next) {
        long from = Math.max(counted, coveredUntil);
        counted = time;
        if (uncoveredGroup != null && from < Math.min(uncoveredUntil, time)) {
            missing.add(uncoveredGroup, new Interval(from, Math.min(uncoveredUntil, time)));
        }
        Interval hole = new Interval(Math.max(from, uncoveredUntil), time);
        if (hole.length() > 0) {
            room += allHoles.add(hole);
            addHoleBeside(previous, hole);
            addHoleBeside(next, hole);
            MissingTime.requireBounded(room);
        }
    }

    private void addHoleBeside(@Nullable GroupKey group, Interval hole) {
        if (group != null) {
            room += holesBeside
                    .computeIfAbsent(group, first -> new IntervalUnion())
                    .add(hole);
        }
    }

    void finish() {
        countUntil(range.end(), null);
        for (GroupKey group : groups) {
            IntervalUnion holes = returns ? allHoles : holesBeside.get(group);
            if (holes != null) {
                holes.stretches().forEach(hole -> missing.add(group, hole));
            }
        }
    }
}
