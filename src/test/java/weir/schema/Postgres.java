package weir.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import weir.testing.Messages;

/** A PostgreSQL server on loopback, with a folder of its own. Its programs are in the folder that {@code weir.postgres} names. */
final class Postgres implements AutoCloseable {
    static final String USER = "weir";

    private final Path folder = Files.createTempDirectory("weir-postgres");
    private final int port = freePort();

    Postgres() throws IOException {
        if (isRoot()) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
        run("", "initdb", "-D", "data", "-U", USER, "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
        run("", "pg_ctl", "start", "-D", "data", "-l", "log", "-o", "-h 127.0.0.1 -k '' -F -c timezone=UTC -p " + port);
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** PostgreSQL refuses to run as root. */
    private static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    /** A line for each row, with | between its columns. */
    List<String> execute(String sql) throws IOException {
        return run(
                        sql,
                        "psql",
                        "-XAtq",
                        "-v",
                        "ON_ERROR_STOP=1",
                        "postgresql://" + USER + "@127.0.0.1:" + port + "/postgres?client_encoding=UTF8")
                .lines()
                .toList();
    }

    private String run(String input, String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(isRoot() ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.add(Path.of(System.getProperty("weir.postgres"), program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(Messages.utf8(input));
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }

    @Override
    public void close() throws IOException {
        run("", "pg_ctl", "stop", "-D", "data", "-m", "immediate");
        FileUtils.deleteDirectory(folder.toFile());
    }
}
