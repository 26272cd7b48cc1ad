package weir.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.config.Configs.only;
import static weir.config.Configs.parse;
import static weir.config.Configs.pipeline;
import static weir.config.Configs.problems;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.config.yaml.KnownSettings;
import weir.plan.PipelineSettings;
import weir.time.CalendarDuration;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;

class ConfigFileTest {
    private static final String CLEAN = """
            pipelines:
              - name: climate
                input: {key: [gerät], time: ts}
                window:
                  size: 1m
                  grace: 10s
                aggregates:
                  mean: avg(temperature)
            """;

    @TempDir
    Path folder;

    @Test
    void tellsEveryProblemInTheOrderOfTheFile() {
        String text = CLEAN.replace("grace", "garce")
                        .replace("avg", "avrg")
                        .replace("time: ts", "time: ts, zone: Europe/Berlinn")
                + "      mean: max(v)\nhtpp: {}\n";
        assertThat(problems(text))
                .containsExactly(
                        "c.yaml:3: input.zone: \"Europe/Berlinn\" is not a time zone; did you mean \"Europe/Berlin\"?",
                        "c.yaml:6: there is no setting \"garce\" under window; did you mean \"grace\"?",
                        "c.yaml:8: aggregates.mean: there is no function \"avrg\"; did you mean \"avg\"?",
                        "c.yaml:9: \"mean\" is repeated; it is also on line 8",
                        "c.yaml:10: there is no setting \"htpp\" at the top level; did you mean \"http\"?");
    }

    @Test
    void aStraySettingExcusesOnlyItsOwnPipeline() {
        assertThat(problems(pipeline("input: {key: id} | time: ts") + "  - {name: q, input: {key: id}}\n"))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileAsWindowsSavesIt(String encoding) throws IOException {
        String saved = "\uFEFF---\n" + CLEAN.replace("size: ", "size:\t").replace("10s", "10s\t# wait 😀") + "---\n";
        Path file =
                Files.writeString(folder.resolve("c.yaml"), saved.replace("\n", " \r\n"), Charset.forName(encoding));
        assertThat(ConfigFile.load(file, Map.of(), Purpose.RUN)).isEqualTo(parse(CLEAN));
        assertThat(ConfigFile.check(file, Map.of()).canServe()).isFalse();
    }

    @Test
    void namesTheCauseWhenAFileCannotBeRead() throws IOException {
        Path file = folder.resolve("c.yaml");
        assertThatThrownBy(() -> ConfigFile.check(file, Map.of()))
                .hasMessageEndingWith("c.yaml: there is no such file");
        Files.writeString(file, CLEAN, StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> ConfigFile.check(file, Map.of()))
                .hasMessageContainingAll("c.yaml:3", "save it as UTF-8");
        Files.writeString(file, pipeline("merge: {}"), StandardCharsets.UTF_16LE);
        assertThatThrownBy(() -> ConfigFile.check(file, Map.of())).hasMessageContaining("UTF-16");
        Files.writeString(file, "#".repeat(1 << 21));
        assertThatThrownBy(() -> ConfigFile.check(file, Map.of())).hasMessageContaining("larger than 1 MiB");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            `      grace` => `\tgrace` => 6 => tab
            `      grace` => `   \u00A0  grace` => 6 => no-break
            `      grace` => `     grace` => 6 => indentation
            `      grace` => `       grace` => 6 => indentation
            grace: 10s => grace:10s => 6 => space after the colon
            10s => “10s” => 6 => curly quotes
            avg(temperature) => 'duration(s, “on”)' => 8 => curly quotes
            avg(temperature) => a > 1 ? b : c => 8 => in quotes
            avg(temperature) => "a b" * 2 => 8 => single quotes
            mean: => *_avg: => 8 => name in quotes
            grace: => *_avg: => 6 => name in quotes
            [gerät] => [ids[0]] => 3 => single quotes
            10s => ${GRACE} => 6 => "GRACE" is not set
            10s => ${GRACE:10s} => 6 => ${NAME:-default}
            """)
    void namesTheLineAndTheCauseOfBadYaml(String clean, String saved, int line, String cause) {
        assertThat(problems(CLEAN.replace(clean, saved)))
                .singleElement()
                .asString()
                .startsWith("c.yaml:" + line + ": ")
                .contains(cause);
    }

    @Test
    void namesAFenceThatWasCopiedAlong() {
        assertThat(problems("```yaml\n" + CLEAN + "```\n"))
                .singleElement()
                .asString()
                .contains("Markdown");
    }

    @Test
    void aSecondDocumentIsNotPassedOver() {
        assertThat(problems(CLEAN + "---\n" + CLEAN)).singleElement().asString().contains("second document");
    }

    @Test
    void readsJsonIndentedWithTabs() {
        String json =
                "{\n\t\"pipelines\": [{\n\t\t\"name\":\"p\",\n\t\t\"input\": {\"key\":\t\"id\", \"time\": \"ts\"}\n\t}]\n}\n";
        assertThat(parse(json).pipeline("p").input().keyNames()).containsExactly("id");
    }

    @Test
    void valuesStayAsTheyWereWritten() {
        PipelineSettings pipeline =
                only("input: {key: [007, 1.10e3, no], time: ts, null_values: [007, -200, '5', no, 0xFF, true]}");
        assertThat(pipeline.input().keyNames()).containsExactly("007", "10e3", "no");
        assertThat(pipeline.input().nullValues())
                .containsExactly(
                        new Value.Text("007"),
                        Num.of(-200),
                        new Value.Text("5"),
                        new Value.Text("no"),
                        Num.of(255),
                        Value.Bool.TRUE);
    }

    @Test
    void variablesAreFilledInOnceAndNeverReadAsYaml() {
        String text =
                pipeline("input: {key: id, time: ts, null_values: [${A}, ${EMPTY:-a,b}, $${A}, ${N:-5}, '${N:-5}']}");
        Map<String, String> environment = Map.of("A", "x: [${B}] $1\\", "EMPTY", "");
        assertThat(ConfigFile.parse("c.yaml", text, environment, Purpose.RUN)
                        .pipeline("p")
                        .input()
                        .nullValues())
                .containsExactly(
                        new Value.Text("x: [${B}] $1\\"),
                        new Value.Text("a,b"),
                        new Value.Text("${A}"),
                        Num.of(5),
                        new Value.Text("5"));
    }

    @Test
    void anchorsAndMergeKeysShareSettings() {
        PipelineSettings pipeline = parse("x-shared: &w {size: 1m, grace: 1s, corrections: 1h}\n"
                        + pipeline("window: {size: 5m, <<: *w, corrections: null}"))
                .pipeline("p");
        assertThat(pipeline.window().size()).isEqualTo(CalendarDuration.parse("5m"));
        assertThat(pipeline.window().grace()).isEqualTo(CalendarDuration.parse("1s"));
        assertThat(pipeline.window().corrections()).isNull();
    }

    @Test
    void boundsNestingAliasesAndTheNumberOfProblems() {
        StringBuilder wide = new StringBuilder("x-0: &a0 [1]\n");
        StringBuilder deep = new StringBuilder(wide);
        for (int level = 1; level < 99; level++) {
            wide.append("x-%d: &a%1$d [*a%d, *a%2$d]\n".formatted(level, level - 1));
            deep.append("x-%d: &a%1$d [*a%d]\n".formatted(level, level - 1));
        }
        assertThat(problems(wide.toString())).singleElement().asString().contains("aliases expand");
        assertThat(problems(deep.toString())).singleElement().asString().contains("levels deep");
        assertThat(problems("[".repeat(100_000))).singleElement().asString().contains("levels deep");
        assertThat(problems("x-a: &a [*a]\n" + CLEAN))
                .singleElement()
                .asString()
                .contains("alias");
        assertThat(problems("a: 1\n".repeat(5000)))
                .hasSize(202)
                .last()
                .asString()
                .contains("stopped after 200");
    }

    @Test
    void theDocsNameEverySetting() throws IOException {
        StringBuilder pages = new StringBuilder();
        try (var files = Files.newDirectoryStream(Path.of("docs"), "*.md")) {
            for (Path page : files) {
                pages.append(Files.readString(page));
            }
        }
        String docs = pages.toString();
        for (KnownSettings section : Sections.ALL) {
            assertThat(section.names()).allMatch(name -> docs.contains(name + "`") || docs.contains(name + ":"));
        }
    }

    @Property(seed = "21", tries = 3000)
    void aDamagedConfigLoadsOrHasProblemsWithLines(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> scraps =
                List.of("|\n| |\t|: |- |,|[|]|{|}|'|\"|*|&a |*a|!|#|${|\\U9|~|.|0|<<: |? |%|😀|null".split("\\|"));
        StringBuilder text = new StringBuilder("kafka: {a: b}\n" + CLEAN + """
                    merge: {fields: [a, b.c], defaults: {b: {c: 1}}}
                    derive: {d: a * 2}
                    cycles: {field: a, drift: 1s, periods: {x: 1h}}
                    output: {filter: {field: a, op: in, value: [1]}, fields: [a, d], rename: {a: e}}
                  - {name: up, input: {pipeline: climate, key: {k: {path: a, pattern: "x"}}}, window: {size: 1d}, output: {topic: o}}
                """);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(4), scraps.get(random.nextInt(scraps.size())));
        }
        try {
            assertThat(ConfigFile.parse("c.yaml", text.toString(), Map.of(), Purpose.RUN)
                            .pipelines())
                    .isNotEmpty();
        } catch (UserError e) {
            assertThat(e.getMessage().lines()).isNotEmpty().allMatch(line -> line.matches("c\\.yaml:[0-9]+: .+"));
        }
    }
}
