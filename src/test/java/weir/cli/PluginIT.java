package weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import weir.testing.Configs;
import weir.testing.Rig;
import weir.testing.SharedBroker;
import weir.testing.WeirProcess;

/** Every command finds its cluster only through a config provider in a jar of the user's. */
class PluginIT {
    private static final String CONFIG = """
            kafka:
              config.providers: echo
              config.providers.echo.class: example.EchoProvider
              topic.min.insync.replicas: ${echo:any:1}
            """ + Configs.SUMS;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void everyCommandLoadsTheJarsInThePluginFolder(@TempDir Path folder) throws IOException {
        rig.topic("in", 1).send("{\"id\":\"A\",\"ts\":\"2026-07-01T00:00:00Z\",\"v\":7}");
        rig.variable("KAFKA_BOOTSTRAP_SERVERS", "${echo:any:" + SharedBroker.address() + "}");
        Path config = rig.config(CONFIG);
        Path plugins = folder.resolve("my plugins");
        build(
                folder.resolve("classes"),
                Files.createDirectories(plugins.resolve("echo")).resolve("echo.jar"));

        rig.variable("WEIR_PLUGINS", plugins.toString());
        assertThat(rig.run("check", "--connect", config).log()).contains("nor with the cluster");
        WeirProcess service = rig.serve(CONFIG);
        rig.view("out").awaitRows("total", "7");
        assertThat(rig.run("backfill", config, "--pipeline", "sums", "--from", "2026-07-01", "--to", "2026-07-02")
                        .status())
                .isZero();
        assertThat(service.stop()).isZero();
        assertThat(rig.run("reset", config, "--pipeline", "sums", "--yes").status())
                .isZero();
    }

    @Test
    void saysWhereAMissingClassBelongs(@TempDir Path folder) {
        WeirProcess without = rig.run("check", rig.config(CONFIG));
        assertThat(without.status()).isEqualTo(2);
        assertThat(without.log())
                .contains(".yaml:3: kafka.config.providers.echo.class", "example.EchoProvider", "WEIR_PLUGINS");

        WeirProcess misspelt =
                rig.variable("WEIR_PLUGINS", folder.resolve("none").toString()).launch("--version");
        assertThat(misspelt.status()).isEqualTo(2);
        assertThat(misspelt.log()).contains("WEIR_PLUGINS", "is not a folder");
    }

    private static void build(Path classes, Path jar) {
        run(
                "javac",
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes.toString(),
                "src/test/resources/plugin/EchoProvider.java");
        run("jar", "--create", "--file", jar.toString(), "-C", classes.toString(), ".");
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
