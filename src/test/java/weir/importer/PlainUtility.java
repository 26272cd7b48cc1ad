package weir.importer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The quarter hours of config/utility, worked out from its files with nothing of weir's. */
final class PlainUtility {
    static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final int QUARTER = 900;
    private static final int TOLERANCE = QUARTER * 3 / 4;

    /** @param eur what is due for it */
    record Quarter(
            String meter,
            String building,
            ZonedDateTime start,
            double imported,
            double exported,
            boolean night,
            boolean estimated,
            double eur) {}

    private PlainUtility() {}

    /** By meter and then by start. */
    static List<Quarter> quarters(Path example, Path input) throws IOException {
        List<String[]> meters = table(example.resolve("meters.csv"));
        List<String[]> prices = table(example.resolve("prices.csv"));
        Map<String, NavigableMap<Long, String[]>> readings = new TreeMap<>();
        for (String[] line : table(input)) {
            readings.computeIfAbsent(line[0], meter -> new TreeMap<>()).put(seconds(line[1]), line);
        }
        List<Quarter> quarters = new ArrayList<>();
        readings.forEach((meter, own) -> {
            for (long start = own.firstKey() / QUARTER * QUARTER; start <= own.lastKey(); start += QUARTER) {
                long end = start + QUARTER;
                ZonedDateTime local = Instant.ofEpochSecond(start).atZone(BERLIN);
                boolean night = local.getHour() < 6 || local.getHour() > 21;
                String[] price = valid(prices, night ? "night" : "day", 1, start);
                double imported = register(own, 2, end) - register(own, 2, start);
                double exported = register(own, 3, end) - register(own, 3, start);
                double eur = imported * Double.parseDouble(price[2]) - exported * Double.parseDouble(price[3]);
                boolean estimated = !isSure(own, start) || !isSure(own, end);
                String building = valid(meters, meter, 2, start)[1];
                quarters.add(new Quarter(meter, building, local, imported, exported, night, estimated, eur));
            }
        });
        return quarters;
    }

    private static List<String[]> table(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();
    }

    private static long seconds(String time) {
        if (time.contains("T")) {
            return OffsetDateTime.parse(time).toEpochSecond();
        }
        String local = time.contains(" ") ? time.replace(' ', 'T') : time + "T00:00";
        return LocalDateTime.parse(local).atZone(BERLIN).toEpochSecond();
    }

    /** The tables are in order of time. */
    private static String[] valid(List<String[]> table, String name, int since, long time) {
        return table.stream()
                .filter(line -> line[0].equals(name) && (line[since].isEmpty() || seconds(line[since]) <= time))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    /** On the straight line between the readings around that time. */
    private static double register(NavigableMap<Long, String[]> readings, int column, long time) {
        long within = Math.min(readings.lastKey(), Math.max(readings.firstKey(), time));
        long before = readings.floorKey(within);
        long after = readings.ceilingKey(within);
        double low = Double.parseDouble(readings.get(before)[column]);
        double high = Double.parseDouble(readings.get(after)[column]);
        return before == after ? low : low + (high - low) * (within - before) / (after - before);
    }

    /** The import registers never stand still, so only a reading nearby makes an edge sure. */
    private static boolean isSure(NavigableMap<Long, String[]> readings, long edge) {
        return !readings.subMap(edge - TOLERANCE, true, edge + TOLERANCE, true).isEmpty();
    }
}
