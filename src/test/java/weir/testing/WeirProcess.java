package weir.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** {@code bin/weir} as a child process, with its output kept in files. */
public final class WeirProcess implements Endpoint, AutoCloseable {
    private static final Pattern URL = Pattern.compile("http://127\\.0\\.0\\.1:\\d+");

    private final List<String> command =
            new ArrayList<>(List.of(Path.of("bin/weir").toAbsolutePath().toString()));
    private final Path folder;
    private final Process process;

    /** @param folder a new one, for its output and its temporary files */
    WeirProcess(Path folder, Map<String, String> environment, List<String> arguments) throws IOException {
        this.folder = folder;
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        Map<String, String> variables = builder.environment();
        variables.keySet().removeIf(name -> name.startsWith("KAFKA_") || name.equals("JAVA_TOOL_OPTIONS"));
        variables.putAll(environment);
        variables.put("WEIR_NO_BUILD", "1");
        variables.put("JAVA_HOME", System.getProperty("java.home"));
        // A test is over before the optimising compiler has paid for itself.
        variables.put(
                "WEIR_JAVA_OPTS",
                "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + Files.createDirectory(temporaryFolder()) + " "
                        + environment.getOrDefault("WEIR_JAVA_OPTS", ""));
        process = builder.start();
        process.getOutputStream().close();
    }

    public Path temporaryFolder() {
        return folder.resolve("tmp");
    }

    /** Standard output so far. */
    public String output() {
        return read("out");
    }

    /** Standard error so far. */
    public String log() {
        return read("err");
    }

    /** Waits until it has said where it listens. */
    @Override
    public String url() {
        eventually(() -> assertThat(!process.isAlive() || URL.matcher(log()).find())
                .as("it listens")
                .isTrue());
        if (!process.isAlive()) {
            throw new IllegalStateException("weir has exited with " + process.exitValue());
        }
        return URL.matcher(log()).results().findFirst().orElseThrow().group();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Waits for its end, and returns its exit status. */
    public int status() {
        return process.onExit()
                .orTimeout(Rig.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    /** Sends SIGTERM, and returns the exit status. */
    public int stop() {
        process.destroy();
        return status();
    }

    /** As {@code kill -9}. */
    public void kill() {
        process.destroyForcibly();
        status();
    }

    /** @param name such as STOP, CONT or INT */
    public void signal(String name) {
        try {
            Process kill = new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid()).start();
            assertThat(kill.onExit().join().exitValue()).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String read(String file) {
        try {
            return new String(Files.readAllBytes(folder.resolve(file)), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        kill();
    }

    @Override
    public String toString() {
        return String.join(" ", command);
    }
}
