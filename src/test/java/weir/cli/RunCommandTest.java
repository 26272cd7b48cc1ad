package weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
    @Test
    void rejectsNeverOverwriteACatalog(@TempDir Path folder) throws IOException {
        String rows = "sensor_id,device_id,input_label\n1,*,fuel\n";
        Path catalog = Files.writeString(folder.resolve("catalog.csv"), rows);
        Path input = Files.writeString(folder.resolve("input.jsonl"), "");
        Path config = Files.writeString(folder.resolve("config.yaml"), """
                pipelines:
                  - name: tanks
                    input: {key: [device_id, sensor_name], time: ts}
                    sensors: {catalog: catalog.csv}
                """);
        StringWriter errors = new StringWriter();

        int status = Main.commandLine()
                .setErr(new PrintWriter(errors, true))
                .execute("run", config.toString(), input.toString(), "--rejects", catalog.toString());

        assertThat(status).isEqualTo(Exit.USER_ERROR);
        assertThat(errors.toString()).contains("would overwrite");
        assertThat(catalog).hasContent(rows);
    }
}
