package weir.fuzz;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weir.codec.UnreadableState;
import weir.engine.EmitStrategy;
import weir.testing.Harness;
import weir.testing.MemoryStore;

/**
 * Damaged state gives {@link UnreadableState} and no other failure. The input's first byte picks one entry of the
 * stores that the sample messages leave, and the rest replaces its value.
 */
final class StateTarget {
    private record Place(int pipeline, MemoryStore store, byte[] key) {}

    private static final List<Place> PLACES = new ArrayList<>();

    static {
        for (int pipeline = 0; pipeline < MessageTarget.PIPELINES.size(); pipeline++) {
            MemoryStore store =
                    MessageTarget.play(MessageTarget.sample(pipeline)).store();
            for (byte[] key : store.keys()) {
                PLACES.add(new Place(pipeline, store, key));
            }
        }
    }

    private StateTarget() {}

    static boolean read(byte[] input) {
        if (input.length == 0) {
            return false;
        }
        Place place = PLACES.get((input[0] & 0xFF) % PLACES.size());
        Harness harness =
                new Harness(MessageTarget.PIPELINES.get(place.pipeline), EmitStrategy.AS_DUE, 1 << 20).flush();
        place.store.keys().forEach(key -> harness.store().put(key, place.store.get(key)));
        harness.store().put(place.key, Arrays.copyOfRange(input, 1, input.length));
        try {
            harness.restart();
            MessageTarget.sendAll(harness, MessageTarget.sample(place.pipeline));
            harness.finish();
            return true;
        } catch (UnreadableState e) {
            return false;
        }
    }

    static List<byte[]> samples() {
        List<byte[]> samples = new ArrayList<>();
        for (Place place : PLACES) {
            byte[] value = place.store.get(place.key);
            byte[] sample = new byte[value.length + 1];
            sample[0] = (byte) samples.size();
            System.arraycopy(value, 0, sample, 1, value.length);
            samples.add(sample);
        }
        return samples;
    }
}
