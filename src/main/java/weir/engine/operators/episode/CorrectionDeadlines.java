package weir.engine.operators.episode;

import java.util.ArrayList;
import java.util.List;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;

/** Until when each part of a series' past can be corrected. There are only a few, since they lie a quarter of {@code corrections} apart. */
final class CorrectionDeadlines {
    /** The times before {@code time} are final once the retention clock shows {@code at}. */
    private record Deadline(long time, long at) {}

    /** In order of both. */
    private final List<Deadline> deadlines = new ArrayList<>(0);

    private long latestTime = -Times.NEVER;

    /** Returns whether it needs a timer of its own. */
    boolean add(long time, long at) {
        if (time <= latestTime) {
            return false;
        }
        latestTime = time;
        int last = deadlines.size() - 1;
        boolean joins = last >= 0 && deadlines.get(last).at >= at;
        deadlines.add(new Deadline(time, joins ? deadlines.remove(last).at : at));
        return !joins;
    }

    /** A reading of that time has come, so corrections start again for all that follows it. */
    void restartFrom(long time) {
        if (time < latestTime) {
            latestTime = time;
            deadlines.replaceAll(deadline -> new Deadline(Math.min(deadline.time, time), deadline.at));
        }
    }

    /** Returns the time before which all has become final; long ago if nothing has. */
    long takeDue(long retentionTime) {
        long time = -Times.NEVER;
        while (!deadlines.isEmpty() && deadlines.get(0).at <= retentionTime) {
            time = deadlines.remove(0).time;
        }
        return time;
    }

    void write(Encoder out) {
        out.signed(latestTime)
                .list(
                        deadlines,
                        (deadline, same) ->
                                out.count(latestTime - deadline.time).count(deadline.at));
    }

    void read(Decoder in) {
        latestTime = in.signed();
        deadlines.addAll(in.list(same -> new Deadline(latestTime - in.count(), in.count())));
    }
}
