package weir.engine.operators.record;

import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.state.Footprint;
import weir.engine.state.Series;
import weir.value.SeriesKey;

/** The state of one key in a pipeline without windows or spans. */
final class RecordSeries extends Series {
    /** Null unless the pipeline merges. */
    @Nullable
    MergedValues merged;

    RecordSeries(SeriesKey key) {
        super(key);
    }

    @Override
    protected boolean hasLargeHead() {
        return merged != null || super.hasLargeHead();
    }

    @Override
    protected void writeState(Encoder out) {
        out.optional(merged, MergedValues::write);
    }

    @Override
    protected void readState(Decoder in) {
        merged = in.optional(MergedValues::read);
    }

    /** What it skips belongs to windows, and is empty. */
    @Override
    protected void readReleased(Decoder in) {
        in.raw(4);
        in.signed();
        readReleasedTimes(in);
        in.raw(3);
        setFootprint(Footprint.read(in));
        in.flag();
        boolean hasRepeatedHour = in.flag();
        boolean hasMerged = in.flag();
        readReleasedRepeatedHour(in, hasRepeatedHour);
        merged = hasMerged ? MergedValues.read(in) : null;
    }
}
