package weir.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.time.Times;
import weir.value.Fields;

/** The fleet's sample as the service gets it: each message at the time at which it was received. */
class FleetExampleTest {
    private static final Path FOLDER = Path.of("config/fleet");

    private record Report(Map<String, String> cells) {
        String text(String column) {
            return cells.get(column);
        }

        long time(String column) {
            return Times.of(Instant.parse(text(column)));
        }

        String json() {
            return cells.entrySet().stream()
                    .map(cell -> (cell.getValue().matches("[-.0-9]+") ? "\"%s\":%s" : "\"%s\":\"%s\"")
                            .formatted(cell.getKey(), cell.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
    }

    private final List<Report> reports = new ArrayList<>();

    @BeforeEach
    void read() throws IOException {
        List<String> lines = Files.readAllLines(FOLDER.resolve("input.csv"));
        List<String> header = List.of(lines.get(0).split(","));
        for (String line : lines.subList(1, lines.size())) {
            String[] cells = line.split(",");
            reports.add(new Report(
                    header.stream().collect(Collectors.toMap(name -> name, name -> cells[header.indexOf(name)]))));
        }
    }

    private Harness serve(String pipeline) {
        ServiceSettings all = ConfigFile.load(FOLDER.resolve("config.yaml"), Map.of(), Purpose.SERVE);
        Harness service =
                new Harness(all.withPipelines(List.of(all.pipeline(pipeline))), EmitStrategy.LIVE, 1 << 24).skip("5h");
        reports.forEach(
                report -> service.pass(report.time("received") - service.now()).send(report.json()));
        assertThat(service.pass("1m").rejections()).isEmpty();
        return service;
    }

    private static String clock(long time) {
        return Times.iso(time).substring(11, 19);
    }

    private static List<String> table(List<Fields> rows, String figures) {
        return Rows.table(rows, "truck window_start window_end " + figures, FleetExampleTest::clock);
    }

    /** A row with the growth of those registers, from the sample's own cells. */
    private String grown(String truck, String from, String to, String... registers) {
        BiFunction<String, String, BigDecimal> at = (time, register) -> reports.stream()
                .filter(report -> report.text("truck").equals(truck)
                        && report.text("time").contains(time))
                .map(report -> new BigDecimal(report.text(register)))
                .findFirst()
                .orElseThrow();
        return Arrays.stream(registers)
                .map(register -> String.valueOf(at.apply(to, register)
                        .subtract(at.apply(from, register))
                        .doubleValue()))
                .collect(Collectors.joining(" ", truck + " " + from + " " + to + " ", ""));
    }

    @Test
    void neitherAStallNorATunnelNorABacklogSplitsATrip() {
        assertThat(table(serve("trips").lastRows(), "km litres minutes estimated"))
                .containsExactly(
                        grown("truck-1", "05:12:00", "05:51:00", "odometer", "fuel_used") + " 39 false",
                        grown("truck-2", "05:19:17", "06:02:17", "odometer", "fuel_used") + " 43 false",
                        grown("truck-1", "06:14:00", "06:36:00", "odometer", "fuel_used") + " 22 false");
    }

    @Test
    void onlyTheWaitInTheYardIsIdling() {
        assertThat(table(serve("idling").lastRows(), "litres"))
                .containsExactly(grown("truck-2", "05:05:17", "05:19:17", "fuel_used"));
    }

    /** The sample was made with 212 litres put in, and 44 and 80 taken out. */
    @Test
    void sloshAndRepeatsAreNoFuel() {
        assertThat(table(serve("refuels").lastRows(), "litres")).containsExactly("truck-1 06:01:00 06:11:00 212");
        assertThat(table(serve("thefts").pass("6m").lastRows(), "litres"))
                .containsExactly("truck-2 06:22:17 06:32:17 44", "truck-2 07:32:17 07:37:17 80");
    }

    @Test
    void aSilenceIsRaisedOnTimeWithTheLastFixAndABacklogWithdrawsIt() {
        assertThat(serve("silences").sent())
                .map(one -> clock(one.at()).substring(0, 5) + " "
                        + table(Collections.singletonList(one.shaped()), "lat").get(0))
                .containsExactly(
                        "05:43 truck-2 05:28:17 null 47.90576",
                        "05:56 withdrawn",
                        "06:52 truck-2 06:37:17 null 48.06378",
                        "06:56 truck-1 06:41:00 null 48.55294",
                        "07:32 truck-2 06:37:17 07:32:17 48.06378");
    }
}
