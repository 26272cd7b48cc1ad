package weir.sensor;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import weir.value.UserError;
import weir.value.Value;

/** The sensors of each input, in order of their ids. One thread may change it while any number read. */
final class Catalog {
    /** Every reading of an input is decoded once for each of its sensors. */
    static final int MAX_SENSORS_OF_INPUT = 256;

    private static final List<Sensor> UNCONFIGURED = List.of(Sensor.UNCONFIGURED);

    private final Map<Input, List<Sensor>> byInput = new ConcurrentHashMap<>();

    /** The sensors of this device's input, or else those for any device, or else {@link Sensor#UNCONFIGURED}. */
    List<Sensor> serving(Value device, Value name) {
        if (name.isNull()) {
            return UNCONFIGURED;
        }
        List<Sensor> own =
                device.isNull() ? null : byInput.get(new Input(SensorIds.withoutPoint(device.text()), name.text()));
        return own != null ? own : forAnyDevice(name);
    }

    private List<Sensor> forAnyDevice(Value name) {
        return byInput.getOrDefault(new Input(Input.ANY_DEVICE, name.text()), UNCONFIGURED);
    }

    /** The sensor that decoded a series' readings. Null if it has since left the catalog. */
    @Nullable
    Sensor behind(Value device, Value name, Value id) {
        Sensor sensor = withId(serving(device, name), id);
        if (sensor == null && !name.isNull()) {
            sensor = withId(forAnyDevice(name), id);
        }
        return sensor == null && id.isNull() ? Sensor.UNCONFIGURED : sensor;
    }

    private static @Nullable Sensor withId(List<Sensor> sensors, Value id) {
        for (int at = 0; at < sensors.size(); at++) {
            if (sensors.get(at).id().equals(id)) {
                return sensors.get(at);
            }
        }
        return null;
    }

    List<Sensor> rowsOf(Input input) {
        return byInput.getOrDefault(input, List.of());
    }

    /** Replaces the sensor of the same input and id, in one step. */
    void put(Sensor sensor) {
        List<Sensor> sensors = othersThan(sensor);
        if (sensors.size() >= MAX_SENSORS_OF_INPUT) {
            throw new UserError(sensor.input() + " has more than " + MAX_SENSORS_OF_INPUT + " sensors");
        }
        sensors.add(sensor);
        sensors.sort(Comparator.comparing(Sensor::id, SensorIds.ORDER));
        byInput.put(sensor.input(), List.copyOf(sensors));
    }

    void remove(Sensor sensor) {
        List<Sensor> rest = othersThan(sensor);
        if (rest.isEmpty()) {
            byInput.remove(sensor.input());
        } else {
            byInput.put(sensor.input(), List.copyOf(rest));
        }
    }

    private List<Sensor> othersThan(Sensor sensor) {
        List<Sensor> others = new ArrayList<>(rowsOf(sensor.input()));
        others.removeIf(other -> other.id().equals(sensor.id()));
        return others;
    }
}
