package weir.kafka.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import weir.testing.Rig;
import weir.testing.Topic;
import weir.testing.TopicView;
import weir.testing.WeirProcess;

class FullDiskIT {
    private static final int DISK_BYTES = 200 << 20;
    private static final int SERIES = 500;
    private static final String CONFIG = """
            pipelines:
              - name: sums
                input: {topic: @in, key: id, time: ts}
                window: {size: 1m}
                aggregates: {total: sum(v), blob: last(blob)}
                output: {topic: @out, fields: [id, total]}
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void saysThatTheDiskIsFullAndGoesOnWhenThereIsRoom(@TempDir Path disk) throws Exception {
        if (!succeeds("mount", "-t", "tmpfs", "-o", "size=" + DISK_BYTES, "tmpfs", disk.toString())) {
            System.err.println("SKIPPED: the test of a full disk needs the right to mount a tmpfs");
            assumeTrue(false);
        }
        try {
            rig.variable("KAFKA_STATE_DIR", disk.resolve("state").toString()).variable("WEIR_JAVA_OPTS", "-Xmx256m");
            Topic in = rig.topic("in", 1);
            fill(disk);
            try (WeirProcess service = rig.serve(CONFIG)) {
                awaitFull(service, disk);
                service.awaitReady();

                fill(disk);
                // More than RocksDB keeps in memory.
                Random random = new Random(1);
                byte[] blob = new byte[60_000];
                for (int id = 0; id < SERIES; id++) {
                    random.nextBytes(blob);
                    in.send("{\"id\":%d,\"ts\":1782864000,\"v\":1,\"blob\":\"%s\"}"
                            .formatted(id, Base64.getEncoder().encodeToString(blob)));
                }
                awaitFull(service, disk);
                TopicView out = rig.view("out");
                out.awaitMessages(SERIES);
                service.awaitReady();
                assertThat(out.messages()).hasSize(SERIES);
                assertThat(out.lastRows())
                        .allMatch(row -> row.get("total").text().equals("1"));
                assertThat(service.log()).doesNotContain("a fault in weir");
            }
        } finally {
            assertThat(succeeds("umount", disk.toString())).isTrue();
        }
    }

    private static void fill(Path disk) {
        assertThatIOException().isThrownBy(() -> Files.write(disk.resolve("ballast"), new byte[DISK_BYTES + 1]));
    }

    /** And then makes room. */
    private static void awaitFull(WeirProcess service, Path disk) throws IOException {
        eventually(
                () -> assertThat(service.get("/health/ready").body()).contains("\"ready\":false", "the disk is full"));
        Files.delete(disk.resolve("ballast"));
    }

    private static boolean succeeds(String... command) throws InterruptedException {
        try {
            return new ProcessBuilder(command).start().waitFor() == 0;
        } catch (IOException e) {
            return false;
        }
    }
}
