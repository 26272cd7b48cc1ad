package weir.sensor;

import org.jspecify.annotations.Nullable;
import weir.value.Value;

/**
 * One row of the catalog.
 *
 * @param id null in a catalog that has one sensor for each input and gives them no ids
 */
record Sensor(
        Value id,
        Input input,
        Value label,
        Model model,
        @Nullable Calibration calibration) {
    /** Stands in for a row where the catalog has none. */
    static final Sensor UNCONFIGURED = new Sensor(
            Value.NULL,
            new Input("", ""),
            Value.NULL,
            new Model(Value.NULL, Value.NULL, Value.NULL, Value.NULL, Decoding.IDENTITY, Parameters.NONE),
            null);

    /** What the sensors of one make have in common, and so share on the heap. */
    record Model(Value type, Value units, Value unitsType, Value groupType, Decoding decoding, Parameters parameters) {}

    Value inputLabel() {
        return input.label().isEmpty() ? Value.NULL : new Value.Text(input.label());
    }
}
