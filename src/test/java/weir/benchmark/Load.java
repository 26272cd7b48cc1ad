package weir.benchmark;

import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;

/**
 * Seeded messages, each a function of its number. Devices report in turn, each every two seconds. After them comes one
 * more from each device, a day later, which makes all of its other windows due.
 */
record Load(String name, int devices, long messages, LongFunction<String> fields) {
    static final long START_MILLIS = 1_735_689_600_000L;
    static final long HALF_HOUR_MILLIS = 1_800_000;
    static final long TRIP_MILLIS = 300_000;
    private static final long DAY_MILLIS = 86_400_000;
    private static final String[] METRICS = {"temperature", "humidity", "pressure"};

    static Load plain(String name, int devices, long messages) {
        return new Load(name, devices, messages, Load::oneMetric);
    }

    static String oneMetric(long n) {
        return "\"" + METRICS[metric(n)] + "\":" + decimal(n) + ",\"fw\":\"1.4.2\",\"rssi\":" + rssi(n)
                + ",\"site\":\"plant-7\",\"ok\":true";
    }

    /** Serves both the counters, which climb with their time and start again every half hour, and the sensors. */
    static Load meters(int devices, long messages) {
        return new Load("meters", devices, messages, n -> meter(time(n, devices) % HALF_HOUR_MILLIS * 3 / 2000));
    }

    /** Counters that climb as their messages are sent, whatever times those have: by time, an eighth of their steps fall. */
    static Load jitteryMeters(int devices, long messages) {
        return new Load("jittery", devices, messages, n -> meter(3 * (n / devices % 900) + noise(n) % 3));
    }

    /** Lifetime registers in kWh with three decimals, each of which climbs with its time at a rate of its own. */
    static Load registers(int devices, long messages) {
        return new Load("registers", devices, messages, n -> {
            long wattHours = 5_000_000 + (time(n, devices) - START_MILLIS) * (1 + n % devices % 7) / 500;
            return energy("register", wattHours / 1000.0);
        });
    }

    /** Meters that report the kWh since their last message. */
    static Load consumption(int devices, long messages) {
        return new Load("consumption", devices, messages, n -> energy("kwh", noise(n) % 2000 / 1000.0));
    }

    private static String energy(String field, double kwh) {
        return "\"" + field + "\":" + kwh + ",\"unit\":\"kWh\",\"fw\":\"1.4.2\",\"site\":\"plant-7\",\"ok\":true";
    }

    /** Each drives for the first four of every five minutes. */
    static Load vehicles(int devices, long messages) {
        return new Load(
                "vehicles",
                devices,
                messages,
                n -> "\"ignition\":" + (n < messages && time(n, devices) % TRIP_MILLIS < 240_000 ? 1 : 0)
                        + ",\"speed\":" + decimal(n) + ",\"fw\":\"1.4.2\",\"site\":\"plant-7\",\"ok\":true");
    }

    private static String meter(long value) {
        return "\"sensor_name\":\"fuel\",\"value\":" + value + ",\"fw\":\"1.4.2\",\"site\":\"plant-7\",\"ok\":true";
    }

    static Load nested(int devices, long messages) {
        String gateways = IntStream.range(0, 6)
                .mapToObj(n -> "{\"gateway_id\":\"eui-58a0cbfffe80%04d\",\"channel\":%d,\"rssi\":-97,\"snr\":7.25,"
                                .formatted(n, n)
                        + "\"location\":{\"latitude\":45.19345,\"longitude\":5.76718,\"source\":\"REGISTRY\"}}")
                .collect(Collectors.joining(","));
        return new Load(
                "nested",
                devices,
                messages,
                n -> "\"uplink\":{\"rx\":[" + gateways + "],\"decoded\":{" + oneMetric(n) + "}}");
    }

    static Load wide(int fields, int devices, long messages) {
        return new Load(
                "wide" + fields,
                devices,
                messages,
                n -> IntStream.range(0, fields)
                        .mapToObj(field -> "\"m" + field + "\":" + decimal(n + field))
                        .collect(Collectors.joining(",")));
    }

    String key(long n) {
        return "dev-" + (1_000_000 + n % devices);
    }

    /** With the closing ones. */
    long total() {
        return messages + devices;
    }

    /** For each partition, how many rows the closing messages leave due in windows of that length. */
    long[] rows(long windowMillis) {
        return rows(windowMillis, 1);
    }

    /** The same for windows that start that often, and of which so many overlap. */
    long[] rows(long windowMillis, int overlap) {
        BitSet seen = new BitSet();
        for (long n = 0; n < messages; n++) {
            seen.set(Math.toIntExact((time(n) - START_MILLIS) / windowMillis * devices + n % devices));
        }
        BitSet panes = (BitSet) seen.clone();
        for (int later = 1; later < overlap; later++) {
            int shift = later * devices;
            panes.stream().forEach(pane -> seen.set(pane + shift));
        }
        long[] rows = new long[Bench.PARTITIONS];
        seen.stream().forEach(window -> rows[Utils.toPositive(Utils.murmur2(Utils.utf8(key(window)))) % rows.length]++);
        return rows;
    }

    long time(long n) {
        return time(n, devices) + (n < messages ? 0 : DAY_MILLIS);
    }

    /** Up to four seconds late. */
    private static long time(long n, int devices) {
        return START_MILLIS + 4000 + n * 2000 / devices - noise(n + 7) % 4000;
    }

    String json(long n) {
        return message(key(n), time(n), fields.apply(n));
    }

    static String message(String device, long time, String fields) {
        return "{\"device_id\":\"" + device + "\",\"ts\":" + time + "," + fields + "}";
    }

    static long noise(long n) {
        return new SplittableRandom(n).nextInt(Integer.MAX_VALUE);
    }

    static int metric(long n) {
        return (int) (noise(n) % METRICS.length);
    }

    static int rssi(long n) {
        return (int) (-40 - noise(n + 1) % 50);
    }

    static double decimal(long n) {
        return noise(n + 3) % 10_000 / 100.0;
    }
}
