package weir.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import weir.demo.EmbeddedBroker;

/** One real broker for all tests of this JVM, started on first use. */
public final class SharedBroker {
    private static final Path FOLDER = folder();
    private static final EmbeddedBroker BROKER = start();
    private static final Admin ADMIN = Admin.create(Map.of("bootstrap.servers", address()));
    private static final Producer<String, String> PRODUCER = producer(Map.of());

    private SharedBroker() {}

    private static Path folder() {
        try {
            return Files.createTempDirectory("weir-test-broker");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static EmbeddedBroker start() {
        Locale.setDefault(Locale.ROOT);
        EmbeddedBroker broker = new EmbeddedBroker(FOLDER, 0, Map.of("auto.create.topics.enable", "false"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            ADMIN.close(Duration.ZERO);
            PRODUCER.close(Duration.ZERO);
            broker.close();
            FileUtils.deleteQuietly(FOLDER.toFile());
        }));
        return broker;
    }

    public static String address() {
        return BROKER.address();
    }

    public static Admin admin() {
        return ADMIN;
    }

    static Producer<String, String> producer() {
        return PRODUCER;
    }

    /** A new one, for the caller to close. It takes messages of any size that a test needs. */
    public static Producer<String, String> producer(Map<String, Object> overrides) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "bootstrap.servers",
                address(),
                "max.request.size",
                32 << 20,
                "buffer.memory",
                64 << 20,
                "compression.type",
                "lz4"));
        properties.putAll(overrides);
        return new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer());
    }

    /** A new one for binary messages, for the caller to close. */
    public static Producer<byte[], byte[]> binaryProducer() {
        return new KafkaProducer<>(
                Map.of("bootstrap.servers", address()), new ByteArraySerializer(), new ByteArraySerializer());
    }

    public static <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }
}
