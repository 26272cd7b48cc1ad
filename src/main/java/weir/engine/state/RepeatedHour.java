package weir.engine.state;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.Reading;
import weir.message.Span;
import weir.time.Times;

/** Decides which pass a local time belongs to when clocks go back, from the order in which one key's readings come. */
public final class RepeatedHour {
    private static final long STEP_BACK = 30 * Times.MINUTE;
    private static final long SAME_NIGHT = 12 * Times.HOUR;
    private static final long NONE = -Times.NEVER;

    private long previous = NONE;

    /** The highest time that the key has shown in the hour, as of the first pass. */
    private long highest = NONE;

    private boolean secondPass;

    Reading resolve(Reading reading) {
        long time = reading.time();
        long repeat = reading.repeatsAfter();
        long before = previous;
        previous = time;
        if (repeat == 0) {
            // From after the hour to before it: the night is being sent again.
            highest = before > highest && time < highest ? NONE : highest;
            return reading;
        }
        long stepBack = Math.min(STEP_BACK, repeat / 2);
        if (Math.abs(time - highest) > SAME_NIGHT) {
            highest = time;
            secondPass = before - repeat - time >= stepBack && before - time < 3 * repeat;
        } else {
            Span span = reading.span();
            boolean wholeHourAgain = span != null && span.length() >= repeat && time == highest;
            secondPass |= highest - time >= stepBack || wholeHourAgain;
            highest = Math.max(highest, time);
        }
        return reading.shifted(secondPass ? repeat : 0);
    }

    void write(Encoder out) {
        out.signed(previous).signed(highest).flag(secondPass);
    }

    static RepeatedHour read(Decoder in) {
        RepeatedHour hour = new RepeatedHour();
        hour.previous = in.signed();
        hour.highest = in.signed();
        hour.secondPass = in.flag();
        return hour;
    }
}
