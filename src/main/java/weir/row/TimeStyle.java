package weir.row;

import weir.time.Times;
import weir.value.Num;
import weir.value.Value;

/** How rows show their times. */
public enum TimeStyle {
    ISO,
    EPOCH_MS;

    public Value show(long time) {
        return switch (this) {
            case ISO -> new Value.Text(Times.iso(time));
            case EPOCH_MS -> Num.of(Math.floorDiv(time, Times.MILLISECOND));
        };
    }
}
