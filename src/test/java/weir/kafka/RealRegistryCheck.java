package weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static weir.testing.Binary.hex;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import weir.config.RegistryReader;
import weir.registry.RegistryClient;
import weir.testing.Rig;
import weir.testing.Rows;
import weir.testing.SharedBroker;
import weir.testing.TopicView;
import weir.testing.WeirProcess;
import weir.value.Fields;

/** Confluent's serializers, Apicurio Registry and a real broker. Only {@code bin/registry-test} runs it. */
class RealRegistryCheck {
    private static final Path PEERS = Path.of(System.getProperty("weir.peers", ""));
    private static final List<String> WRITERS = List.of("twin", "json", "avro", "protobuf");
    private static final Duration OUTAGE = Duration.ofMinutes(1);
    private static final String COLUMNS = "meter window_start n watts top total state site";

    private static final String PIPELINE = """
              - name: NAME
                input: {topic: @NAME, format: FORMAT, key: $key.meter, time: ts}
                window: {size: 1m}
                aggregates:
                  n: count(power.watts)
                  watts: avg(power.watts)
                  top: time_of_max(power.watts)
                  total: last(power.total)
                  state: last(state)
                  site: last(site)
                output: {topic: @NAME-out}
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    @TempDir
    Path folder;

    private int port;

    private String url() {
        return "http://127.0.0.1:" + port + "/apis/ccompat/v6";
    }

    /** Its database is a file, so that it comes back with its schemas. */
    private Process startRegistry() throws IOException {
        Process registry = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dquarkus.http.host=127.0.0.1",
                        "-Dquarkus.http.port=" + port,
                        "-Dquarkus.oidc.tenant-enabled=false",
                        "-Dquarkus.datasource.jdbc.url=jdbc:h2:file:" + folder.resolve("registry"),
                        "-jar",
                        PEERS.resolve("registry/target/registry-0-runner.jar").toString())
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target", "registry.log").toFile())
                .start();
        rig.closing(() -> registry.destroyForcibly().waitFor());
        RegistryClient client = new RegistryClient(RegistryReader.of(url(), null, null));
        eventually(() -> assertThatCode(() -> client.versions("any")).doesNotThrowAnyException());
        return registry;
    }

    private List<String> serialized() throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder("node", "src/test/registry/serialize.js", url(), rig.name(""))
                .redirectError(folder.resolve("errors").toFile());
        command.environment().put("NODE_PATH", PEERS.resolve("node_modules").toString());
        Process node = command.start();
        List<String> lines = node.inputReader().lines().toList();
        assertThat(node.waitFor())
                .as(Files.readString(folder.resolve("errors")))
                .isZero();
        return lines;
    }

    private static void send(List<String> lines, String part) {
        try (Producer<byte[], byte[]> producer = SharedBroker.binaryProducer()) {
            lines.stream()
                    .map(line -> line.split(" "))
                    .filter(words -> words[1].equals(part))
                    .map(words -> producer.send(new ProducerRecord<>(words[0], hex(words[2]), hex(words[3]))))
                    .toList()
                    .forEach(SharedBroker::await);
        }
    }

    private void awaitSameRows(List<TopicView> outputs, int readings) {
        eventually(() -> {
            List<Fields> twins = outputs.get(0).lastRows();
            assertThat(twins.stream()
                            .mapToDouble(row -> row.get("n").number().toDouble())
                            .sum())
                    .isEqualTo(readings);
            assertThat(outputs)
                    .allSatisfy(output ->
                            assertThat(Rows.table(output.lastRows(), COLUMNS)).isEqualTo(Rows.table(twins, COLUMNS)));
        });
    }

    @Test
    void eachFormatGivesTheRowsOfItsJsonTwinAcrossAnOutage() throws Exception {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Process registry = startRegistry();
        List<String> messages = serialized();
        WRITERS.forEach(writer -> rig.topic(writer, 2));
        String config = WRITERS.stream()
                .map(writer -> PIPELINE.replace("NAME", writer).replace("FORMAT", writer.replace("twin", "json")))
                .collect(Collectors.joining("", "registry: {url: '" + url() + "'}\npipelines:\n", ""));
        WeirProcess check = rig.run("check", "--connect", rig.config(config));
        assertThat(check.status()).as(check.log()).isZero();

        send(messages, "early");
        WeirProcess weir = rig.serve(config);
        List<TopicView> outputs =
                WRITERS.stream().map(writer -> rig.view(writer + "-out")).toList();
        awaitSameRows(outputs, 200);

        registry.destroy();
        registry.waitFor();
        send(messages, "late");
        Thread.sleep(OUTAGE.toMillis());
        assertThat(weir.log())
                .contains("avro: waiting for a schema", "protobuf: waiting for a schema")
                .doesNotContain("Exception");
        assertThat(weir.get("/health/ready").statusCode()).isEqualTo(503);
        startRegistry();
        awaitSameRows(outputs, 400);
        assertThat(rig.deadLetters().messages()).isEmpty();

        try (Producer<byte[], byte[]> producer = SharedBroker.binaryProducer()) {
            for (String unknown : List.of("00 00001000 00", "01" + "ab".repeat(16))) {
                SharedBroker.await(producer.send(new ProducerRecord<>(rig.name("avro"), hex(unknown))));
            }
        }
        assertThat(rig.deadLetters().awaitMessages(2))
                .allMatch(letter -> letter.header("detail").contains("does not know the schema"));
    }
}
