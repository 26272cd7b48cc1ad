package weir.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Messages.reading;
import static weir.testing.Messages.utf8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.message.Rejection;
import weir.plan.Intake;
import weir.plan.Pipeline;
import weir.plan.ReferenceTables;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.testing.Rows;
import weir.testing.Seeds;
import weir.time.Times;
import weir.value.UserError;

class LookupTest {
    private static final String BY_BUILDING = """
            input: {key: building, time: ts}
            lookup: {table: @meters.csv, match: id, add: building, since: from}
            window: {size: 1h}
            aggregates: {total: sum(v)}
            """;
    private static final String MOVES =
            "id,building,from\nA,north,\nB,north,\nC,south,\nA,south,2026-07-01T00:20:00Z\n";

    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private String located(String yaml) {
        return yaml.replace("@", folder + "/");
    }

    private Harness run(String yaml, String... messages) {
        return new Harness(located(yaml), EmitStrategy.AT_END)
                .send(String.join("\n", messages))
                .finish();
    }

    private List<String> rows(String yaml, String columns, String... messages) {
        Harness run = run(yaml, messages);
        assertThat(run.rejections()).isEmpty();
        return Rows.table(run.lastRows(), columns);
    }

    @Test
    void aRecordGetsTheLatestRowThatIsValidAtItsTime() {
        Seeds.repeat(10, random -> {
            Map<String, TreeMap<Integer, Integer>> prices = new HashMap<>();
            List<String> lines = new ArrayList<>();
            for (int row = 0; row < 30; row++) {
                String id = Seeds.pick(random, "7", "07", "77", "7 7");
                int from = random.nextInt(40) - 1;
                if (prices.computeIfAbsent(id, first -> new TreeMap<>()).putIfAbsent(from, row) == null) {
                    lines.add(id + "," + (from < 0 ? "" : Times.iso(Harness.START + from * Times.SECOND)) + "," + row);
                }
            }
            List<String> messages = new ArrayList<>();
            List<String> expected = new ArrayList<>();
            for (int second = 0; second < 42; second++) {
                for (String id : List.of("7", "07", "77", "7 7", "8")) {
                    Map.Entry<Integer, Integer> row =
                            prices.getOrDefault(id, new TreeMap<>()).floorEntry(second);
                    messages.add(reading(id.equals("77") ? (Object) 77 : id, second, "1,\"price\":-1"));
                    expected.add(row == null ? "null" : row.getValue().toString());
                }
            }
            assertThatCode(() -> file("p.csv", "id,from,eur\n" + String.join("\n", lines)))
                    .doesNotThrowAnyException();
            String yaml =
                    "input: {key: id, time: ts}\nlookup: {table: @p.csv, match: id, add: {price: eur}, since: from}";
            assertThat(rows(yaml, "price", messages.toArray(String[]::new))).isEqualTo(expected);
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "t.csv  | id,Zone,price,code,from/007,01,0.30,0042,2026-07-01/",
                "t.csv  | \uFEFFID;zone;Price;Code;From\r/007;01;0,30;0042;01.07.2026 00:00\r/;;;;\r/;02;1;;\r/",
                "t.json | {\"rows\":[{\"id\":\"007\",\"zone\":\"01\",\"Price\":0.3,\"code\":\"0042\",\"from\":1782856800}]}",
                "t.yaml | - {id: 007, zone: 01, price: 0.30, code: 0042, from: 2026-07-01}"
            })
    void everyKindOfFileGivesTheSameFieldsInTheWindowsZone(String name, String text) throws IOException {
        file(name, text.replace('/', '\n'));
        Harness run = run("""
                input: {key: [id, Zone], time: ts}
                lookup: {table: @%s, match: id, add: [Zone, price, code], since: from}
                merge: {fields: [price, code]}
                window: {size: 1h, zone: Europe/Berlin}
                """.formatted(name), reading("007", -7201, 1), reading("007", -7200, 1));
        Rows.assertMatch(run.lastRows(), Messages.jsonLines("""
                {"Zone":null,"price":null}
                {"Zone":"01","price":0.3,"code":"0042"}
                """));
    }

    @Test
    void aRecordWithoutAKeyNamesTheTableThatFailed() throws IOException {
        file("a.csv", "meter,site\nA,s1\nB,s2\nC,\n");
        file("b.csv", "site,region\ns1,east\n");
        Harness run = run(
                """
                input: {key: region, time: ts, interval: 1s}
                lookup:
                  - {table: @a.csv, match: {meter: id}, add: site}
                  - {table: @b.csv, match: site, add: region}
                """,
                reading("A", 0, 1),
                reading("B", 0, 1),
                reading("C", 0, 1),
                reading("D", 0, 1),
                reading(null, 0, 1));
        assertThat(Rows.table(run.lastRows(), "region site")).containsExactly("east s1");
        assertThat(run.reasons()).containsOnly("no_key");
        assertThat(run.rejections())
                .map(Rejection::detail)
                .containsExactly(
                        "b.csv has no row for site \"s2\"",
                        "a.csv has no site for meter \"C\"",
                        "a.csv has no row for meter \"D\"",
                        "the record has no id to look up in a.csv");
    }

    @Test
    void theFilterSeesWhatIsAddedAndNullValuesDoNot() throws IOException {
        file("t.csv", "id,billed,price\nA,true,0\nB,false,1\n");
        Harness run = run("""
                input: {key: id, time: ts, null_values: [0]}
                lookup: {table: @t.csv, match: id, add: [billed, price]}
                filter: {field: billed, op: eq, value: true}
                """, reading("A", 0, 0), reading("B", 0, 1), "{\"id\":\"A\"}", "{\"id\":\"B\"}");
        assertThat(Rows.table(run.lastRows(), "id v price")).containsExactly("A null 0");
        assertThat(run.reasons()).containsExactly("no_time");
    }

    @Test
    void aPivotsNameAndAWideTablesColumnCanBeMatchedOn() throws IOException {
        file("t.csv", "tag,factor\nt1,10\n");
        String yaml = "input: {key: id, time: ts, %s}\nlookup: {table: @t.csv, match: tag, add: factor}";
        String message = reading("A", 0, "1,\"tag\":\"t1\"");
        assertThat(rows(yaml.formatted("pivot: {name: tag, value: v}"), "t1 factor", message))
                .containsExactly("1 10");
        assertThat(rows(yaml.formatted("unpivot: {name: n, value: x}"), "n x factor", message))
                .containsExactly("v 1 10");
    }

    @Test
    void bothPassesOfARepeatedHourHaveTheirOwnPrice() throws IOException {
        file("t.csv", "from,price\n2025-10-26T02:00+02:00,1\n2025-10-26T02:00+01:00,100\n");
        String[] messages = Stream.of("02:10", "02:50", "02:10", "02:30", "02:50")
                .map("{\"id\":1,\"ts\":\"2025-10-26 %s\",\"v\":2}"::formatted)
                .toArray(String[]::new);
        assertThat(rows("""
                input: {key: id, time: ts, zone: Europe/Berlin}
                lookup: {table: @t.csv, match: [], add: price, since: from}
                derive: {cost: v * price}
                window: {size: 1h}
                aggregates: {cost: sum(cost)}
                """, "cost", messages)).containsExactly("4", "600");
    }

    private static String local(String id, String time, int value) {
        return "{\"id\":\"%s\",\"ts\":\"2025-10-26 %s\",\"v\":%d}".formatted(id, time, value);
    }

    @ParameterizedTest
    @CsvSource({"'', 1", "'', 3", "', interval: 1h', 1", "', interval: 1h', 3", "', duplicates: drop', 1"})
    void eachMeterOfABuildingPassesThroughTheRepeatedHourOnItsOwn(String input, int lag) throws IOException {
        file("meters.csv", MOVES);
        Harness run = new Harness(
                located(BY_BUILDING.replace("ts}", "ts, zone: Europe/Berlin" + input + "}")), EmitStrategy.LIVE);
        List<String> times = List.of("00:00", "01:00", "02:00", "02:00", "03:00", "10:00");
        for (int step = 0; step < times.size() + lag; step++) {
            if (step < times.size()) {
                run.send(local("A", times.get(step), 1 + step));
            }
            int behind = step - lag + 1;
            if (behind >= 0 && behind < times.size()) {
                run.send(local("B", times.get(behind), 10 + 10 * behind));
            }
            run.pass("5s").restart();
        }
        assertThat(Rows.table(run.finish().lastRows(), "total")).containsExactly("11", "22", "33", "44", "55", "66");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"building | []", "id | {field: building, op: eq, value: south}"})
    void aLocalTimeIsRejectedIfItsTwoPassesWouldCountDifferently(String key, String filter) throws IOException {
        file("meters.csv", "id,building,from\nA,north,\nA,south,2025-10-26T02:30+02:00\n");
        Harness run = run(
                BY_BUILDING.replace("building, time: ts}", key + ", time: ts, zone: Europe/Berlin}") + "filter: "
                        + filter,
                local("A", "02:10", 1),
                local("A", "02:50", 2),
                local("A", "02:10+01:00", 4));
        assertThat(run.reasons()).containsExactly("bad_time");
        assertThat(Rows.table(run.lastRows(), "total")).containsExactly("2", "4");
    }

    @Test
    void theSpansOfTwoMetersInOneBuildingAddUpAndATombstoneTakesBackOne() throws IOException {
        file("meters.csv", MOVES);
        Harness run = new Harness(located(BY_BUILDING.replace("ts}", "ts, interval: 10m}")), EmitStrategy.AT_END);
        Stream.of(
                        reading("B", 0, 2),
                        reading("A", 0, 1),
                        reading("B", 0, 4),
                        reading("B", 600, 8),
                        reading("A", 600, 16))
                .forEach(run::send);
        run.send(Messages.tombstone(9, reading("A", 600, 0)));
        assertThat(Rows.table(run.finish().lastRows(), "building total")).containsExactly("north 13");
    }

    @Test
    void twoMetersInOneBuildingAreNoDuplicates() throws IOException {
        file("meters.csv", MOVES);
        String[] messages = {reading("B", 0, 2), reading("A", 0, 1), reading("B", 0, 4)};
        String windowed = BY_BUILDING.replace("ts}", "ts, duplicates: drop}");
        assertThat(rows(windowed, "total", messages)).containsExactly("3");
        assertThat(rows(windowed.replace("drop", "replace"), "total", messages)).containsExactly("5");
        assertThat(rows(windowed.substring(0, windowed.indexOf("window")), "id v", messages))
                .containsExactly("B 2", "A 1");
    }

    private static String rollUp(String lookup) {
        return """
                pipelines:
                  - {name: meters, input: {key: id, time: ts, interval: 10m}}
                  - name: buildings
                    input: {pipeline: meters, key: building}
                    lookup: %s
                    window: {size: 1h}
                    aggregates: {total: sum(v)}
                """.formatted(lookup);
    }

    @Test
    void aMeterOwesABuildingCoverOnlyWhileItIsThere() throws IOException {
        file("meters.csv", MOVES);
        List<String> messages = new ArrayList<>();
        for (int step = 0; step < 18; step++) {
            for (String id : step < 12 ? List.of("A", "B", "C") : List.of("B", "C")) {
                messages.add(reading(id, 600L * step, 1));
            }
        }
        Seeds.repeat(5, random -> {
            Collections.shuffle(messages, random);
            String yaml = rollUp("{table: @meters.csv, match: id, add: building, since: from}");
            Harness run = new Harness(located(yaml), EmitStrategy.LIVE).skip("1d");
            messages.forEach(message -> (random.nextInt(8) == 0 ? run.pass("5s").restart() : run).send(message));
            assertThat(Rows.table(run.finish().lastRows(), "building total covered"))
                    .containsExactly(
                            "north 8 3600",
                            "south 10 3600",
                            "north 6 3600",
                            "south 12 3600",
                            "north 6 3600",
                            "south 6 0");
        });
    }

    @Test
    void aRevisedFigureThatIsMatchedOnTakesItsRowAlong() throws IOException {
        file("t.csv", "v,building\n1,north\n2,south\n");
        assertThat(rows(
                        rollUp("{table: @t.csv, match: v, add: building}"),
                        "building total",
                        reading("A", 0, 1),
                        reading("A", 0, 2)))
                .containsExactly("south 2");
    }

    @Test
    void aFigureIsUnknownWhereItsLookupHasChanged() throws IOException {
        file("t.csv", "id,net,gross\nA,1,2\n");
        String yaml = located("""
                input: {key: id, time: ts}
                lookup: {table: @t.csv, match: id, add: {price: net}}
                window: {size: 1m}
                aggregates: {price: sum(price), total: sum(v)}
                """);
        Harness run = new Harness(yaml, EmitStrategy.LIVE).send(reading("A", 0, 1));
        run.restart(yaml.replace("net}", "gross}")).send(reading("A", 1, 1)).send(reading("A", 60, 1));
        assertThat(Rows.table(run.finish().lastRows(), "price total")).containsExactly("null 2", "2 1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "id,building,from/A,n,/B,n,/A,n,/                           | meters.csv:4: lines 2 and 4 are both for id \"A\"",
                "id,building,from/A,n,2026-07-01/A,s,2026-07-01T00:00Z/     | meters.csv:3: lines 2 and 3 are both for id \"A\" from",
                "id,building,from/A,n,20260701/                             | meters.csv:2: from is \"20260701\", which is no time",
                "id,bilding,from/A,n,/                                      | no line is a header with the column \"building\"",
                "{\"id\":1,\"bilding\":2,\"from\":null}                | did you mean \"bilding\"?",
                "id,building,from/A,n                                       | meters.csv:2: the row has 2 cells for 3 columns"
            })
    void aBrokenTableIsAnError(String text, String expected) throws IOException {
        file("meters.csv", text.replace('/', '\n'));
        assertThatThrownBy(() -> run(BY_BUILDING)).isInstanceOf(UserError.class).hasMessageContaining(expected);
    }

    @Test
    void noErrorSuggestsASettingOfTheInput() throws IOException {
        file(
                "t.csv",
                "id;price\nA;1.234\n"
                        + IntStream.range(0, 1100).mapToObj(id -> id + ";\n").collect(Collectors.joining())
                        + "B;1,5\n");
        assertThatThrownBy(() -> run("input: {key: id, time: ts}\nlookup: {table: @t.csv, match: id, add: price}"))
                .hasMessageContaining("t.csv:2: \"1.234\" could be")
                .hasMessageNotContaining("input.");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{table: t.csv, add: a}                     | lookup.match is missing",
                "{table: t.csv, match: id, add: []}         | lookup.add: it needs a column",
                "{table: t.csv, match: id, add: [a, a]}     | \"a\" is repeated",
                "{table: t.csv, match: id, add: window_end} | is the record's time",
                "{table: t.csv, match: id, add: a, sinse: s} | did you mean \"since\"?",
                "{table: {topic: a b}, match: id, add: a}   | cannot name a Kafka topic"
            })
    void aMistakeInTheConfigIsOneProblem(String lookup, String expected) {
        assertThatThrownBy(() -> Configs.parse(rollUp(lookup)))
                .hasMessageStartingWith("test.yaml:5: ")
                .hasMessageContaining(expected)
                .hasMessageNotContaining("\n");
    }

    @Test
    void aTopicIsWhatCompactionLeavesOfIt() {
        ServiceSettings config =
                Configs.parse("input: {key: id, time: ts}\nlookup: {table: {topic: t}, match: id, add: site}");
        ReferenceTables tables = ReferenceTables.of(config.pipelines().get(0));
        Intake intake = new Pipeline(config.pipelines().get(0), config.pipelines(), 1 << 20, tables).intake();
        BiFunction<String, String, String> after = (key, value) -> {
            List<String> problems = tables.all()
                    .get(0)
                    .apply(key == null ? null : utf8(key), value == null ? null : utf8(value))
                    .problems();
            return Stream.of("A", "B")
                            .map(id -> intake.read(Messages.of(0, reading(id, 0, 1)), Harness.START)
                                    .readings()
                                    .get(0)
                                    .fields()
                                    .get("site")
                                    .text())
                            .collect(Collectors.joining(" "))
                    + (problems.isEmpty() ? "" : " !");
        };
        assertThat(after.apply("1", "{\"id\":\"A\",\"site\":1}")).isEqualTo("1 null");
        assertThat(after.apply("1", "{\"id\":\"B\",\"site\":2}")).isEqualTo("null 2");
        assertThat(after.apply("1", "{\"id\":\"B\",")).isEqualTo("null 2 !");
        assertThat(after.apply("2", "{\"id\":\"B\",\"site\":3}")).isEqualTo("null 2 !");
        assertThat(after.apply("1", null)).isEqualTo("null 3");
        assertThat(after.apply("A", "{\"site\":4}")).isEqualTo("4 3");
        assertThat(after.apply("A", null)).isEqualTo("null 3");
        assertThat(after.apply(null, "{\"id\":\"B\",\"site\":5}")).isEqualTo("null 5");
        assertThatThrownBy(() -> new Pipeline(config.pipelines().get(0), config.pipelines()))
                .hasMessageContaining("as a file and not a topic");
    }
}
