package weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.LocalService;
import weir.testing.Rig;

class ServingIT {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void theChartsProbePassesOnceAnyPipelineRuns() throws IOException {
        String probe = Pattern.compile("readinessProbe:\\s+httpGet: \\{path: ([^,]+)")
                .matcher(Files.readString(Path.of("helm/weir/templates/statefulset.yaml")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        LocalService service = rig.start("""
                pipelines:
                  - {name: good, input: {topic: @in, key: id, time: ts}, output: {topic: @good}}
                  - {name: waits, input: {topic: @missing, key: id, time: ts}, output: {topic: @waits}}
                """);
        assertThat(service.get(probe).statusCode()).isEqualTo(503);

        rig.topic("in", 1);
        eventually(() -> assertThat(service.get(probe).statusCode()).isEqualTo(200));
        assertThat(service.get("/health/ready").statusCode()).isEqualTo(503);
    }
}
