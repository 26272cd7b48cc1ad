package weir.file;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only a real process shows: pipes, signals and exit statuses. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RunIT {
    @TempDir
    Path folder;

    private Process process;

    @AfterEach
    void end() {
        process.destroyForcibly();
    }

    @Test
    void aRowComesWhileThePipeIsOpenAndARejectionGivesStatusThree() throws Exception {
        start("--stream", "--format", "csv");
        BufferedReader out = process.inputReader(StandardCharsets.UTF_8);
        try (Writer in = process.outputWriter(StandardCharsets.UTF_8)) {
            in.append("id,ts,v\nA,1,5\nA,11,6\n").flush();
            assertThat(List.of(out.readLine(), out.readLine())).containsExactly("id,total", "A,5");
            in.append("A,soon,7\n");
        }
        assertThat(out.lines()).containsExactly("A,6");
        assertThat(process.waitFor()).isEqualTo(3);
        assertThat(folder.resolve("err"))
                .content()
                .contains("<stdin>:4: bad_time", "3 messages: 2 counted, 1 rejected");
    }

    @Test
    void aClosedPipeEndsItQuietly() throws Exception {
        start("-");
        process.getInputStream().close();
        try (Writer in = process.outputWriter(StandardCharsets.UTF_8)) {
            in.append("id,ts,v\nA,1,5\n");
        }
        assertThat(process.waitFor()).isZero();
        assertThat(folder.resolve("err")).isEmptyFile();
    }

    @Test
    void stateMovesToDiskAndASignalRemovesIt() throws Exception {
        start();
        Writer in = process.outputWriter(StandardCharsets.UTF_8);
        in.append("id,ts,v\n");
        for (int device = 0; device < 150_000; device++) {
            in.append(device + ",1,1\n");
        }
        in.flush();
        eventually(() -> assertThat(folder.resolve("tmp")).isNotEmptyDirectory());
        process.toHandle().destroy();
        assertThat(process.waitFor()).isEqualTo(143);
        assertThat(folder.resolve("tmp")).isEmptyDirectory();
    }

    private void start(String... options) throws IOException {
        Path config = Files.writeString(folder.resolve("config.yaml"), """
                pipelines:
                  - name: sums
                    input: {key: id, time: ts, not_before: 1970-01-01}
                    window: {size: 10s}
                    aggregates: {total: sum(v)}
                    output: {fields: [id, total]}
                """);
        List<String> command = new ArrayList<>(List.of("bin/weir", "run", config.toString()));
        command.addAll(List.of(options));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectError(folder.resolve("err").toFile());
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        builder.environment().put("WEIR_NO_BUILD", "1");
        builder.environment()
                .put("WEIR_JAVA_OPTS", "-Xmx64m -Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp")));
        process = builder.start();
    }
}
