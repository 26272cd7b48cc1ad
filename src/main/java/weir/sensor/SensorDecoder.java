package weir.sensor;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.message.NoReading;
import weir.message.Parsed;
import weir.message.Reading;
import weir.message.Rejection;
import weir.message.Rejection.Reason;
import weir.message.Span;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.Value;
import weir.value.Wording;

/** The first half of {@code sensors}: a reading becomes one for each sensor of its input, decoded. Thread-safe. */
public record SensorDecoder(SensorSettings settings, LiveCatalog catalog, boolean holdsValues) {
    /** One status word can become 64 readings, and a large batch of them must not fill the heap. */
    private static final int MAX_ADDED_READINGS = 250_000;

    /** Replaces the message's readings. The key of each gets one more part, for its sensor. */
    public void decode(Parsed parsed) {
        Catalog current = catalog.sensors();
        int added = 0;
        for (Reading reading : parsed.takeReadings()) {
            List<Value> key = reading.key().texts();
            List<Sensor> sensors = current.serving(key.get(settings.device()), key.get(settings.name()));
            added += sensors.size() - 1;
            if (added > MAX_ADDED_READINGS) {
                parsed.takeReadings();
                String detail = "sensors that share an input would add more than " + MAX_ADDED_READINGS
                        + " readings to the message";
                parsed.reject(new Rejection(Reason.TOO_LARGE, detail));
                return;
            }
            Value sent = settings.value().in(reading.fields());
            NoReading ended = NoReading.in(reading.fields());
            Num raw = sent.number();
            boolean isState = raw == null && (sent.isNull() || sent instanceof Value.Text);
            for (int at = 0; at < sensors.size(); at++) {
                Sensor sensor = sensors.get(at);
                Span span = reading.span();
                if (isState || (raw != null && !sensor.model().parameters().admits(raw))) {
                    // A record that is sent again replaces the earlier one, also when it has no reading to give.
                    if (span != null) {
                        parsed.add(of(sensor, reading, span.withdrawal(), Fields.EMPTY));
                    } else if (ended.covers(settings.value())) {
                        parsed.add(of(sensor, reading, null, ended.alone()));
                    }
                } else {
                    parsed.add(of(sensor, reading, span, decoded(sensor, reading, sent, raw, parsed)));
                }
            }
        }
    }

    private Fields decoded(Sensor sensor, Reading reading, Value sent, @Nullable Num raw, Parsed parsed) {
        Fields record = reading.fields();
        Path place = settings.value();
        Decoding decoding = sensor.model().decoding();
        Num value = raw == null ? null : decoding.decode(raw, sent);
        Calibration table = sensor.calibration();
        String fault;
        if (value == null) {
            fault = " where " + (raw == null ? "a number" : decoding.needs()) + " is needed";
        } else if (table != null && !table.covers(value.toDouble())) {
            fault = ", which decodes to " + Wording.quote(value) + ", far outside the calibration table of "
                    + sensor.input() + " (" + table.range() + ")";
        } else {
            return value.equals(sent) ? record : place.put(record, value);
        }
        parsed.reject(new Rejection(Reason.BAD_VALUE, place + " is " + Wording.quote(sent) + fault), reading);
        return holdsValues ? NoReading.in(record).with(place).putInto(place.remove(record)) : place.remove(record);
    }

    private static Reading of(Sensor sensor, Reading reading, @Nullable Span span, Fields fields) {
        SeriesKey series = reading.key().with(SensorIds.keyPart(sensor.id()));
        return new Reading(
                series, reading.unquoted(), reading.moment(), span, fields, reading.repeatsAfter(), reading.origin());
    }
}
