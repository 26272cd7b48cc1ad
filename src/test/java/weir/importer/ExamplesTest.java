package weir.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.plan.PipelineSettings;
import weir.testing.Rows;
import weir.testing.Typed;
import weir.value.Fields;
import weir.value.Value;

class ExamplesTest {
    static List<Path> examples() throws IOException {
        try (Stream<Path> entries = Files.list(Path.of("config"))) {
            return entries.filter(Files::isDirectory).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("examples")
    void everyPipelineCanBeServedAndGivesItsRows(Path example) throws IOException {
        ServiceSettings config = ConfigFile.load(example.resolve("config.yaml"), Map.of(), Purpose.SERVE);
        Path input;
        try (Stream<Path> files = Files.list(example)) {
            input = files.filter(file -> file.getFileName().toString().startsWith("input."))
                    .findFirst()
                    .orElseThrow();
        }
        List<PipelineSettings> pipelines = config.pipelines();
        for (PipelineSettings pipeline : pipelines) {
            if (example.endsWith("utility") && pipeline.name().equals("quarter-hours")) {
                // Too many rows to keep in a file. UtilityExampleTest checks each of them.
                continue;
            }
            String suffix = pipeline == pipelines.get(pipelines.size() - 1) ? "" : "-" + pipeline.name();
            List<Fields> expected = Ran.rows(Files.readString(example.resolve("expected" + suffix + ".jsonl")));

            Ran ran = Ran.of(config, pipeline, input);

            assertThat(ran.said()).isEmpty();
            assertThat(ran.rejected()).isFalse();
            Typed.assertRowsFit(config, pipeline, ran.rows());
            assertThat(ran.rows())
                    .usingElementComparator((one, other) -> Rows.alike((Value) one, other) ? 0 : 1)
                    .containsExactlyElementsOf(expected);
        }
    }
}
