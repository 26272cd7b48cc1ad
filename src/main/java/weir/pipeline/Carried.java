package weir.pipeline;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.lineage.Provenance;
import weir.merge.Latest;
import weir.value.Times;

/**
 * What a window leaves to the next one.
 *
 * @param latest the merged values at its end; not to be changed
 * @param heldUntil when the last value so far expires
 * @param unquoted how the key was written, for windows without a reading
 * @param cycleEnd its end, unless a cycle moved that
 * @param provenance of all readings so far
 */
record Carried(Latest latest, long heldUntil, int unquoted, long cycleEnd, Provenance provenance) {
    static final Carried NOTHING = new Carried(new Latest(), -Times.NEVER, 0, -Times.NEVER, Provenance.NONE);

    Carried with(Latest more) {
        Latest both = latest.copy();
        both.addAll(more);
        return new Carried(both, heldUntil, unquoted, cycleEnd, provenance);
    }

    Carried with(Provenance more) {
        return new Carried(latest, heldUntil, unquoted, cycleEnd, provenance.with(more));
    }

    Carried endingAt(long time) {
        return new Carried(latest, heldUntil, unquoted, time, provenance);
    }

    void write(Encoder out) {
        latest.write(out);
        out.signed(heldUntil).count(unquoted).signed(cycleEnd);
        provenance.write(out);
    }

    static Carried read(Decoder in) {
        Carried carried =
                new Carried(Latest.read(in), in.signed(), in.below(Integer.MAX_VALUE), in.signed(), Provenance.NONE);
        return carried.with(in.isExtended() ? Provenance.read(in) : Provenance.unnamed(carried.cycleEnd - 1));
    }
}
