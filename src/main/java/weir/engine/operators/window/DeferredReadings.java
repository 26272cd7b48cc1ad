package weir.engine.operators.window;

import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.engine.OperatorContext;
import weir.engine.state.StateKeys;
import weir.fold.ReorderBuffer;

/**
 * The readings of one series that the {@link Reorderer} holds back.
 *
 * @param since the wall time at which the first came
 * @param staleFrom the wall time from which answers are stale until their rows are out
 * @param parsedWith the aggregate fingerprint of the config that parsed them
 */
record DeferredReadings(ReorderBuffer buffer, long since, long staleFrom, byte[] parsedWith) {
    static DeferredReadings empty(ExpiringSeries series, long since, long staleFrom, byte[] parsedWith) {
        OperatorContext context = series.context();
        byte[] prefix = StateKeys.partsOf(series.key()).toBytes();
        return new DeferredReadings(
                new ReorderBuffer(context.store(), context.budget(), prefix), since, staleFrom, parsedWith);
    }

    void write(Encoder out) {
        buffer.write(out.signed(since).signed(staleFrom).bytes(parsedWith));
    }

    static DeferredReadings read(ExpiringSeries series, Decoder in) {
        DeferredReadings deferred = empty(series, in.signed(), in.signed(), in.bytes());
        deferred.buffer.read(in);
        return deferred;
    }
}
