package weir.kafka.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.serialization.StringSerializer;
import weir.demo.EmbeddedBroker;
import weir.testing.Rig;
import weir.testing.SharedBroker;

/** A broker with TLS, SASL and an authorizer, whose user "weir" has no rights until it is granted some. */
final class SecuredBroker implements AutoCloseable {
    static final String PASSWORD = "Quartz7Heron";
    static final String MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule";

    private static final String STORE_PASSWORD = "of-the-key-store";

    private final Path folder;
    private final String address;
    private final Admin admin;
    private EmbeddedBroker broker;

    SecuredBroker(Path folder) throws Exception {
        this.folder = folder;
        makeCertificate();
        broker = start(0);
        address = broker.address();
        admin = Admin.create(superUser());
    }

    private void makeCertificate() throws Exception {
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                folder.resolve("broker.p12").toString(),
                "-storepass",
                STORE_PASSWORD));
        keytool.addAll(
                List.of("-genkeypair -alias broker -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1".split(" ")));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        byte[] certificate = KeyStore.getInstance(folder.resolve("broker.p12").toFile(), STORE_PASSWORD.toCharArray())
                .getCertificate("broker")
                .getEncoded();
        Files.writeString(
                folder.resolve("ca.crt"),
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(certificate)
                        + "\n-----END CERTIFICATE-----\n");
    }

    private EmbeddedBroker start(int port) {
        Map<String, String> settings = new HashMap<>(trust());
        // PLAINTEXT is only the name of its listener.
        settings.put("listener.security.protocol.map", "PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT");
        settings.put("inter.broker.listener.name", "PLAINTEXT");
        settings.put("sasl.enabled.mechanisms", "PLAIN");
        settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
        settings.put(
                "listener.name.plaintext.plain.sasl.jaas.config",
                login("admin", "admin").replace(";", " user_admin=\"admin\" user_weir=\"" + PASSWORD + "\";"));
        settings.put("ssl.keystore.type", "PKCS12");
        settings.put("ssl.keystore.location", folder.resolve("broker.p12").toString());
        settings.put("ssl.keystore.password", STORE_PASSWORD);
        settings.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        settings.put("super.users", "User:admin;User:ANONYMOUS");
        settings.put("auto.create.topics.enable", "false");
        return new EmbeddedBroker(folder.resolve("data"), port, settings);
    }

    private Map<String, String> trust() {
        return Map.of(
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                folder.resolve("ca.crt").toString());
    }

    static String login(String user, String password) {
        return MODULE + " required username=\"" + user + "\" password=\"" + password + "\";";
    }

    /** All that a client needs but its login. */
    Map<String, String> connection() {
        Map<String, String> properties = new HashMap<>(trust());
        properties.putAll(
                Map.of("bootstrap.servers", address, "security.protocol", "SASL_SSL", "sasl.mechanism", "PLAIN"));
        return properties;
    }

    Map<String, Object> superUser() {
        Map<String, Object> properties = new HashMap<>(connection());
        properties.put("sasl.jaas.config", login("admin", "admin"));
        return properties;
    }

    void createTopic(String name) {
        SharedBroker.await(
                admin.createTopics(List.of(new NewTopic(name, 2, (short) 1))).all());
    }

    void grow(String topic, int partitions) {
        SharedBroker.await(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                .all());
    }

    void send(String topic, int partition, String message) {
        try (Producer<String, String> producer =
                new KafkaProducer<>(superUser(), new StringSerializer(), new StringSerializer())) {
            SharedBroker.await(producer.send(new ProducerRecord<>(topic, partition, null, message)));
        }
    }

    static AclBinding right(ResourcePattern resource, AclOperation operation) {
        return new AclBinding(resource, new AccessControlEntry("User:weir", "*", operation, AclPermissionType.ALLOW));
    }

    void grant(List<AclBinding> rights) {
        SharedBroker.await(admin.createAcls(rights).all());
        rights.forEach(right -> awaitCount(right, 1));
    }

    void revoke(AclBinding right) {
        SharedBroker.await(admin.deleteAcls(List.of(right.toFilter())).all());
        awaitCount(right, 0);
    }

    private void awaitCount(AclBinding right, int count) {
        Rig.eventually(() -> assertThat(
                        SharedBroker.await(admin.describeAcls(right.toFilter()).values()))
                .hasSize(count));
    }

    void stop() {
        broker.close();
    }

    void startAgain() {
        broker = start(Integer.parseInt(address.substring(address.indexOf(':') + 1)));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        broker.close();
    }
}
