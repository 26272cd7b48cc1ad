package weir.engine.operators.window;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.fold.CarriedSpans;
import weir.lineage.Provenance;
import weir.merge.Latest;
import weir.time.Times;

/**
 * What a window leaves to the next one.
 *
 * @param latest the merged values at its end; not to be changed
 * @param heldUntil when the last value so far expires
 * @param unquoted how the key was written, for windows without a reading
 * @param cycleEnd its end, unless a cycle moved that
 * @param provenance of all readings so far
 */
public record CarryOver(
        Latest latest, long heldUntil, int unquoted, long cycleEnd, CarriedSpans spans, Provenance provenance) {
    public static final CarryOver NOTHING =
            new CarryOver(new Latest(), -Times.NEVER, 0, -Times.NEVER, CarriedSpans.NONE, Provenance.NONE);

    public CarryOver with(Latest more) {
        Latest both = latest.copy();
        both.addAll(more);
        return new CarryOver(both, heldUntil, unquoted, cycleEnd, spans, provenance);
    }

    public CarryOver with(Provenance more) {
        return new CarryOver(latest, heldUntil, unquoted, cycleEnd, spans, provenance.with(more));
    }

    public CarryOver with(CarriedSpans other) {
        return new CarryOver(latest, heldUntil, unquoted, cycleEnd, other, provenance);
    }

    public CarryOver endingAt(long time) {
        return new CarryOver(latest, heldUntil, unquoted, time, spans, provenance);
    }

    public Encoder write(Encoder out) {
        latest.write(out);
        out.signed(heldUntil).count(unquoted).signed(cycleEnd);
        spans.write(out);
        provenance.write(out);
        return out;
    }

    public static CarryOver read(Decoder in) {
        CarryOver carryOver = new CarryOver(
                Latest.read(in),
                in.signed(),
                in.below(Integer.MAX_VALUE),
                in.signed(),
                in.isExtended() ? CarriedSpans.read(in) : CarriedSpans.NONE,
                Provenance.NONE);
        return carryOver.with(in.isExtended() ? Provenance.read(in) : Provenance.unnamed(carryOver.cycleEnd - 1));
    }
}
