package weir.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.QueryFile;
import weir.config.ServiceSettings;
import weir.importer.PlainUtility.Quarter;
import weir.plan.PipelineSettings;
import weir.query.Query;
import weir.value.Fields;

/** Holds config/utility to the figures of {@link PlainUtility}. */
class UtilityExampleTest {
    private static final Path EXAMPLE = Path.of("config", "utility");

    private final ServiceSettings config = ConfigFile.load(EXAMPLE.resolve("config.yaml"), Map.of(), Purpose.SERVE);
    private Path input;
    private List<Quarter> quarters;

    @Test
    void theSampleHasADayOf23Hours() throws IOException {
        use(EXAMPLE.resolve("input.csv"));
        assertThat(quarters)
                .filteredOn(one -> one.start().getDayOfMonth() == 29)
                .hasSize(3 * 92);
        assertThat(quarters).filteredOn(Quarter::estimated).hasSizeBetween(40, 60);
        check(
                run("quarter-hours", null),
                "meter",
                "window_start",
                Quarter::meter,
                Quarter::start,
                own -> Map.of(
                        "import_kwh", sum(own, Quarter::imported),
                        "export_kwh", sum(own, Quarter::exported),
                        "tariff", own.get(0).night() ? "night" : "day",
                        "estimated", own.get(0).estimated()));
        check(
                run("quarter-hours", "days.yaml"),
                "meter",
                "window_start",
                Quarter::meter,
                UtilityExampleTest::day,
                own -> Map.of(
                        "import_kwh", sum(own, Quarter::imported),
                        "export_kwh", sum(own, Quarter::exported),
                        "peak_kw", 4 * peak(own).imported(),
                        "peak_at", shown(peak(own).start())));
        check(run("buildings", null), "building", "window_start", Quarter::building, UtilityExampleTest::day, own -> {
            Map<String, Object> figures = new HashMap<>(totals(own));
            // The meter that moves at noon leaves no hole in either building.
            figures.put(
                    "covered",
                    900.0 * own.stream().map(Quarter::start).distinct().count());
            return figures;
        });
        check(
                run("buildings", "months.yaml"),
                "building",
                "window_start",
                Quarter::building,
                UtilityExampleTest::month,
                UtilityExampleTest::totals);
        checkBills();
    }

    @Test
    void aWholeMonthWithADayOf25HoursIsBilledInAnyOrder(@TempDir Path folder) throws IOException {
        Random random = new Random(25);
        List<String> lines = new ArrayList<>();
        double imported = 5000.25;
        double exported = 70.75;
        for (int quarter = 0; quarter < 33 * 96; quarter++) {
            Instant time =
                    Instant.parse("2025-09-29T22:00:00Z").plusSeconds(900L * quarter + 100 + random.nextInt(200));
            imported += 0.5 + random.nextDouble();
            exported += quarter % 96 / 32 == 1 ? random.nextDouble() : 0;
            if (quarter % 700 < 600) {
                lines.add(String.format(Locale.ROOT, "0042,%s,%.3f,%.3f", time, imported, exported));
            }
        }
        Collections.shuffle(lines, random);
        lines.add(0, "meter,time,import,export");
        use(Files.write(folder.resolve("october.csv"), lines));
        assertThat(quarters)
                .filteredOn(one -> one.start().getMonthValue() == 10)
                .hasSize(31 * 96 + 4);
        checkBills();
    }

    private void use(Path file) throws IOException {
        input = file;
        quarters = PlainUtility.quarters(EXAMPLE, file);
    }

    private void checkBills() throws IOException {
        check(run("bills", null), "meter", "month", Quarter::meter, UtilityExampleTest::month, own -> {
            ZonedDateTime month = month(own.get(0));
            double estimated = sum(own, one -> one.estimated() ? one.imported() : 0);
            Map<String, Object> bill = new HashMap<>(totals(own));
            bill.put("day_kwh", sum(own, one -> one.night() ? 0 : one.imported()));
            bill.put("night_kwh", sum(own, one -> one.night() ? one.imported() : 0));
            bill.put("peak_kw", 4 * peak(own).imported());
            bill.put("due_eur", sum(own, Quarter::eur));
            bill.replaceAll((column, figure) -> Math.round(100 * (Double) figure) / 100.0);
            bill.put("import_kwh", (Double) bill.get("day_kwh") + (Double) bill.get("night_kwh"));
            bill.put("peak_at", shown(peak(own).start()));
            bill.put("estimated_percent", Math.round(1000 * estimated / sum(own, Quarter::imported)) / 10.0);
            bill.put(
                    "unbilled_hours",
                    Duration.between(month, month.plusMonths(1)).toHours() - own.size() / 4.0);
            return bill;
        });
    }

    private List<Fields> run(String name, String queryFile) throws IOException {
        PipelineSettings pipeline = config.pipeline(name);
        Query query = queryFile == null
                ? null
                : QueryFile.parse(
                        queryFile, Files.readString(EXAMPLE.resolve(queryFile)), QueryFile.schemaOf(pipeline));
        Ran ran = Ran.of(config, pipeline, input, query);
        assertThat(ran.said()).isEmpty();
        return ran.rows();
    }

    /** There must be one row for each key and start, with the figures of its quarter hours. */
    private void check(
            List<Fields> rows,
            String keyColumn,
            String startColumn,
            Function<Quarter, String> key,
            Function<Quarter, ZonedDateTime> start,
            Function<List<Quarter>, Map<String, Object>> figures) {
        Map<String, List<Quarter>> expected =
                quarters.stream().collect(Collectors.groupingBy(one -> key.apply(one) + " " + shown(start.apply(one))));
        Map<String, Fields> found = rows.stream()
                .collect(Collectors.toMap(
                        row -> row.get(keyColumn).text() + " "
                                + row.get(startColumn).text(),
                        row -> row));
        assertThat(found.keySet()).isEqualTo(expected.keySet());
        found.forEach((name, row) -> figures.apply(expected.get(name)).forEach((column, figure) -> {
            if (figure instanceof Double number) {
                assertThat(Double.parseDouble(row.get(column).text()))
                        .as("%s of %s", column, name)
                        .isCloseTo(number, within(1e-7));
            } else {
                assertThat(row.get(column).text()).as("%s of %s", column, name).isEqualTo(figure.toString());
            }
        }));
    }

    private static Map<String, Object> totals(List<Quarter> own) {
        return Map.of(
                "import_kwh", sum(own, Quarter::imported),
                "export_kwh", sum(own, Quarter::exported),
                "estimated_kwh", sum(own, one -> one.estimated() ? one.imported() : 0));
    }

    private static double sum(List<Quarter> own, ToDoubleFunction<Quarter> figure) {
        return own.stream().mapToDouble(figure).sum();
    }

    /** The quarter hours of an outage are equal but for rounding, and the first of them counts. */
    private static Quarter peak(List<Quarter> own) {
        double most = own.stream().mapToDouble(Quarter::imported).max().orElseThrow();
        return own.stream()
                .filter(one -> one.imported() > most - 1e-9)
                .findFirst()
                .orElseThrow();
    }

    private static ZonedDateTime day(Quarter quarter) {
        return quarter.start().truncatedTo(ChronoUnit.DAYS);
    }

    private static ZonedDateTime month(Quarter quarter) {
        return day(quarter).withDayOfMonth(1);
    }

    private static String shown(ZonedDateTime time) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    }
}
