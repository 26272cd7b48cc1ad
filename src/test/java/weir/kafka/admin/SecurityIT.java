package weir.kafka.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.kafka.admin.SecuredBroker.PASSWORD;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;
import weir.testing.Endpoint;
import weir.testing.Messages;
import weir.testing.Rig;
import weir.testing.WeirProcess;
import weir.value.Fields;

/** A cluster with TLS, SASL and exactly the rights that docs/security.md lists. */
class SecurityIT {
    private static final String CONFIG = """
            pipelines:
              - name: sums
                input: {topic: telemetry, key: id, time: ts}
                window: {size: 1m}
                aggregates: {total: sum(v)}
                archive: {retention: 400d}
              - name: hours
                input: {pipeline: sums}
                window: {size: 1h}
                aggregates: {total: sum(total)}
                output: {topic: climate-1m}
            """;

    private static SecuredBroker broker;

    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeAll
    static void startBroker(@TempDir Path folder) throws Exception {
        Locale.setDefault(Locale.ROOT);
        broker = new SecuredBroker(folder);
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    private Map<String, String> variables(String login) {
        Map<String, String> variables = new HashMap<>();
        broker.connection()
                .forEach((name, value) ->
                        variables.put("KAFKA_" + name.toUpperCase(Locale.ROOT).replace('.', '_'), value));
        variables.put("KAFKA_SASL_JAAS_CONFIG", login);
        variables.put(
                "KAFKA_STATE_DIR",
                rig.file("marker", "").resolveSibling("state").toString());
        variables.forEach(rig::variable);
        return variables;
    }

    /** From the page's table, so that it cannot drift from what is proven here. */
    private static List<AclBinding> documentedRights() throws IOException {
        Matcher row = Pattern.compile(
                        "(?m)^\\| (Topic|Group|Transactional id) \\| `([\\w-]+)(\\*?)` \\| ([\\w, ]+) \\|")
                .matcher(Files.readString(Path.of("docs/security.md")));
        List<AclBinding> rights = new ArrayList<>();
        while (row.find()) {
            ResourcePattern resource = new ResourcePattern(
                    ResourceType.fromString(row.group(1).replace(' ', '_')),
                    row.group(2),
                    row.group(3).isEmpty() ? PatternType.LITERAL : PatternType.PREFIXED);
            for (String operation : row.group(4).split(", ")) {
                rights.add(SecuredBroker.right(resource, AclOperation.fromString(operation)));
            }
        }
        return rights;
    }

    @Test
    void livesOnTheDocumentedRightsAndRecoversFromWhatGoesMissing() throws IOException {
        Path config = rig.config(CONFIG);
        ServiceSettings settings =
                ConfigFile.load(config, variables(SecuredBroker.login("weir", PASSWORD)), Purpose.SERVE);
        assertThat(ConnectionCheck.of(settings).problems())
                .contains(
                        "weir may not see the topic telemetry, on which it needs READ",
                        "weir may not see the topic climate-1m, on which it needs WRITE, DESCRIBE_CONFIGS",
                        "weir may not see the topic weir-sums-routed, on which it needs READ, WRITE, DELETE",
                        "weir lacks READ on the group weir-hours",
                        "weir lacks WRITE on transactional ids that start with weir-sums-");

        rig.variable("WEIR_LOG", "info");
        WeirProcess service = rig.launch("serve", config);
        awaitUnready(service, "a right is missing");
        List<AclBinding> rights = documentedRights();
        broker.grant(rights);
        awaitUnready(service, "waiting for the topic telemetry");
        assertThat(ConnectionCheck.of(settings).problems())
                .containsExactly("the topic telemetry does not exist; weir serve would wait for it");
        broker.createTopic("telemetry");
        broker.send("telemetry", 0, reading(1));
        service.awaitReady();
        awaitTotal(settings, 1);
        assertThat(ConnectionCheck.of(settings)).isEqualTo(new ConnectionCheck.Report(List.of(), List.of()));

        AclBinding writing = SecuredBroker.right(
                new ResourcePattern(ResourceType.TOPIC, "climate-1m", PatternType.LITERAL), AclOperation.WRITE);
        AclBinding seeing = SecuredBroker.right(writing.pattern(), AclOperation.DESCRIBE);
        broker.grant(List.of(seeing));
        broker.revoke(writing);
        broker.send("telemetry", 0, reading(2));
        awaitUnready(service, "a right is missing");
        assertThat(ConnectionCheck.of(settings).problems()).containsExactly("weir lacks WRITE on the topic climate-1m");
        broker.grant(List.of(writing));
        broker.revoke(seeing);
        awaitTotal(settings, 3);

        broker.stop();
        awaitUnready(service, "does not answer");
        broker.startAgain();
        broker.send("telemetry", 0, reading(4));
        awaitTotal(settings, 7);
        service.awaitReady();

        broker.grow("telemetry", 3);
        broker.send("telemetry", 2, reading(8));
        awaitTotal(settings, 15);

        assertThat(service.get("/metrics").body()
                        + service.get("/api/pipelines").body())
                .doesNotContain(PASSWORD);
        assertThat(service.stop()).isZero();
        assertThat(service.log()).contains("sasl.jaas.config = [hidden]").doesNotContain(PASSWORD);
        try (Reset reset = new Reset(settings)) {
            reset.carryOut(reset.plan("sums"));
            assertThat(reset.plan("sums")).isEmpty();
        }
    }

    @Test
    void saysWhatIsWrongWithALoginAndKeepsItsSecret() {
        Path config = rig.config(CONFIG);
        rig.variable("WEIR_LOG", "debug").variable("WEIR_LOG_FORMAT", "json");
        variables(SecuredBroker.login("weir", "Wrong9Otter"));
        WeirProcess refused = rig.launch("serve", config);
        eventually(() -> assertThat(refused.log()).contains("sums: the cluster refuses the login"));
        refused.stop();
        assertThat(refused.log()).doesNotContain("Wrong9Otter");
        assertThat(refused.log().lines()).allMatch(line -> ((Fields) Messages.json(line)).has("formattedMessage"));

        variables(SecuredBroker.MODULE + " required username=\"weir\" " + PASSWORD + ";");
        for (WeirProcess malformed : List.of(rig.launch("serve", config), rig.launch("check", "--connect", config))) {
            assertThat(malformed.status()).isEqualTo(2);
            assertThat(malformed.log())
                    .contains("sasl.jaas.config: it is not of the form")
                    .doesNotContain(PASSWORD);
        }

        Map<String, String> distrustful = variables(SecuredBroker.login("weir", PASSWORD));
        distrustful.keySet().removeIf(name -> name.contains("TRUSTSTORE"));
        assertThat(ConnectionCheck.of(ConfigFile.load(config, distrustful, Purpose.SERVE))
                        .problems())
                .singleElement()
                .asString()
                .startsWith("TLS with the cluster failed");
    }

    private static String reading(int value) {
        return "{\"id\":\"A\",\"ts\":\"2026-07-01T00:00:00Z\",\"v\":" + value + "}";
    }

    private static void awaitTotal(ServiceSettings settings, int total) {
        Map<String, String> asAdmin = new HashMap<>(settings.kafka());
        asAdmin.put("sasl.jaas.config", SecuredBroker.login("admin", "admin"));
        ClientSettings clients = new ClientSettings(
                new ServiceSettings(asAdmin, settings.http(), settings.deadLetters(), settings.pipelines(), null));
        List<String> rows = new ArrayList<>(List.of(""));
        try (CompactedTopic output = new CompactedTopic(clients, "climate-1m")) {
            eventually(() -> {
                output.readToEnd((key, value) -> rows.add(new String(value, StandardCharsets.UTF_8)));
                assertThat(rows).last().asString().endsWith("\"total\":" + total + "}");
            });
        }
    }

    private static void awaitUnready(Endpoint service, String reason) {
        eventually(() -> assertThat(service.get("/health/ready").body()).contains("\"ready\":false", reason));
        assertThat(service.get("/health/live").statusCode()).isEqualTo(200);
    }
}
