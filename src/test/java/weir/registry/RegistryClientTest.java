package weir.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Binary.AVRO_READING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.format.SchemaId;
import weir.format.SchemaText;
import weir.message.InputFormat;
import weir.testing.Configs;
import weir.testing.LocalRegistry;
import weir.testing.Messages;

class RegistryClientTest {
    private static final SchemaId FIRST = SchemaId.of(1);

    private final LocalRegistry registry = new LocalRegistry();

    @AfterEach
    void stop() {
        registry.close();
    }

    private static RegistryClient client(String settings) {
        return new RegistryClient(
                Configs.parse("registry: {" + settings + "}\npipelines:\n - {name: p, input: {key: k, time: t}}")
                        .registry());
    }

    private RegistryClient clientWith(String more) {
        return client("url: '" + registry.url() + "/', " + more);
    }

    @Test
    void referencesComeEachAfterThoseThatItNeeds() {
        registry.register("a/unit", "PROTOBUF", "unit");
        registry.register("a/value", "PROTOBUF", "value", "a/unit");
        int id = registry.register("in-value", "PROTOBUF", "main", "a/value", "a/unit");
        SchemaText schema = clientWith("").schema(SchemaId.of(id));
        assertThat(schema.format()).isEqualTo(InputFormat.PROTOBUF);
        assertThat(schema.references()).containsExactly(Map.entry("a/unit", "unit"), Map.entry("a/value", "value"));
        int broken = registry.register("other", "AVRO", "x", "gone");
        assertThatThrownBy(() -> clientWith("").schema(SchemaId.of(broken)))
                .isInstanceOf(RegistryRefusal.class)
                .hasMessageContaining("\"gone\"");
    }

    @Test
    void itRegistersAndTellsWhatWouldBeRefused() {
        RegistryClient client = clientWith("");
        String changed = AVRO_READING.replace("\"string\"", "\"int\"");
        assertThat(client.incompatibilities("out-value", AVRO_READING)).isEmpty();
        assertThat(client.register("out-value", AVRO_READING))
                .isEqualTo(client.latest("out-value").id());
        assertThat(client.incompatibilities("out-value", changed))
                .singleElement()
                .asString()
                .contains("TYPE_MISMATCH");
        assertThatThrownBy(() -> client.register("out-value", changed))
                .isInstanceOf(RegistryRefusal.class)
                .hasMessageContaining("incompatible");
        assertThat(client.versions("out-value")).containsExactly(1);
    }

    @Test
    void eachLoginIsSentAndNoneIsShown() {
        registry.requireLogin("Basic " + Base64.getEncoder().encodeToString(Messages.utf8("weir:s3+cr/t")));
        clientWith("basic_auth: \"weir:s3+cr/t\\n\"").ping();
        client("url: '" + registry.url().replace("//", "//weir:s3+cr%2Ft@") + "'")
                .ping();
        assertThatThrownBy(clientWith("")::ping).hasMessageContaining("asks for a login");
        assertThatThrownBy(client("url: '" + registry.url().replace("//", "//weir:hunter2@") + "'")::ping)
                .hasMessage("the registry at " + registry.url() + " refuses the login (status 401)");
        registry.requireLogin("Bearer t0ken");
        clientWith("bearer_token: t0ken").ping();
        registry.intercept(call -> LocalRegistry.reply(call, 422, "{\"message\":\"bad\\nBearer t0ken\"}"));
        assertThatThrownBy(() -> clientWith("bearer_token: t0ken").register("s", "x"))
                .hasMessageEndingWith("bad Bearer ***");
        assertThatThrownBy(() -> client("url: 'ftp://weir:hunter2@x', basic_auth: hunter2, bearer_token: 'hunter 2'"))
                .hasMessageContainingAll("registry.url", "registry.b")
                .hasMessageNotContaining("hunter");
    }

    @Test
    void aRedirectIsNotFollowed() {
        try (LocalRegistry elsewhere = new LocalRegistry()) {
            registry.intercept(call -> {
                call.getResponseHeaders().add("Location", elsewhere.url() + "/schemas/ids/1");
                return LocalRegistry.reply(call, 307, "moved");
            });
            assertThatThrownBy(() -> clientWith("bearer_token: t").schema(FIRST))
                    .isInstanceOf(RegistryUnavailable.class)
                    .hasMessageContaining("redirect");
            assertThat(elsewhere.requests()).isEmpty();
        }
    }

    @Test
    void onlyARegistrysOwnWordMakesAnIdUnknown() {
        assertThat(clientWith("").schema(FIRST)).isNull();
        registry.intercept(call ->
                call.getRequestURI().getPath().contains("guids") && LocalRegistry.reply(call, 404, "no such route"));
        assertThat(clientWith("").schema(new SchemaId(0, LocalRegistry.guidOf(1))))
                .as("where there are no GUIDs")
                .isNull();
        assertThatThrownBy(() -> client("url: '" + registry.url() + "/wrong'").schema(FIRST))
                .isInstanceOf(RegistryUnavailable.class)
                .hasMessageContaining("is registry.url right?");
        for (int status : new int[] {200, 404, 429, 503}) {
            registry.intercept(call -> LocalRegistry.reply(call, status, "<html>a proxy's page</html>"));
            assertThatThrownBy(() -> clientWith("").schema(FIRST)).isInstanceOf(RegistryUnavailable.class);
        }
    }

    @Test
    void anAnswerIsBoundedInSizeAndTime() {
        registry.intercept(call -> {
            try (call) {
                call.sendResponseHeaders(200, 0);
                while (true) {
                    call.getResponseBody().write(new byte[1 << 16]);
                }
            } catch (IOException hungUp) {
                return true;
            }
        });
        assertThatThrownBy(() -> clientWith("timeout: 20s").schema(FIRST))
                .isInstanceOf(RegistryRefusal.class)
                .hasMessageContaining("4 MiB");
        registry.intercept(neverAnswered -> true);
        assertThatThrownBy(() -> clientWith("timeout: 50ms").schema(FIRST)).hasMessageEndingWith("does not answer");
    }

    @Test
    void anotherServerIsTriedWhenOneFails() {
        try (LocalRegistry failing = new LocalRegistry()) {
            failing.intercept(call -> LocalRegistry.reply(call, 500, "{}"));
            registry.register("s", "AVRO", "\"int\"");
            RegistryClient client = client("url: '" + failing.url() + "," + registry.url() + "'");
            assertThat(client.schema(FIRST)).isEqualTo(client.schema(FIRST)).isNotNull();
            assertThat(failing.requests()).hasSize(1);
        }
    }

    @Test
    void tlsTrustsOnlyWhatItIsTold(@TempDir Path folder) throws Exception {
        Path keystore = folder.resolve("server.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "s",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=s",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-storepass",
                        "secret",
                        "-keystore",
                        keystore.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        byte[] certificate = KeyStore.getInstance(keystore.toFile(), "secret".toCharArray())
                .getCertificate("s")
                .getEncoded();
        Path ca = Files.writeString(
                folder.resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(certificate)
                        + "\n-----END CERTIFICATE-----\n");
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(RegistryTls.keys(keystore, "secret"), RegistryTls.trust(ca), null);
        try (LocalRegistry secure = new LocalRegistry(tls)) {
            String url = "url: '" + secure.url() + "', timeout: 20s";
            client(url + ", ca: '" + ca + "', keystore: '" + keystore + "', keystore_password: secret")
                    .ping();
            assertThatThrownBy(client(url)::ping).hasMessageContaining("see registry.ca");
        }
        assertThatThrownBy(clientWith("ca: gone.pem")::ping)
                .isInstanceOf(RegistryUnavailable.class)
                .hasMessageContaining("gone.pem");
        assertThatThrownBy(() -> RegistryTls.keys(keystore, "hunter2")).hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> RegistryTls.trust(keystore)).hasMessageContaining("holds no certificates");
    }
}
