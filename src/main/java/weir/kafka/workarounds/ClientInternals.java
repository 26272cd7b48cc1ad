package weir.kafka.workarounds;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.utils.Utils;

/** Small things that Kafka's clients offer only through internal classes and texts. Tested by ClientInternalsTest. */
public final class ClientInternals {
    /** These repeat, many times a second or with a stack trace, what weir reports once in its own words. */
    public static final List<String> NOISY_LOGGERS = List.of(
            "org.apache.kafka.clients.NetworkClient",
            "org.apache.kafka.clients.admin.internals.AdminMetadataManager",
            "org.apache.kafka.clients.consumer.internals.CompletedFetch");

    /** Kafka warns of these in the normal course of things, through loggers that have real warnings too. */
    public static final List<String> ROUTINE_WARNINGS = List.of(
            "left). Error: CONCURRENT_TRANSACTIONS",
            "left). Error: OUT_OF_ORDER_SEQUENCE_NUMBER",
            "Performing controller activation");

    /** In the message of each call to an admin client whose thread has died. */
    public static final String DEAD_ADMIN = "The AdminClient thread has exited";

    /** In RocksDB's refusal to open a store that this process has never closed. */
    public static final String STORE_LEFT_OPEN = "lock hold by current process";

    private ClientInternals() {}

    /** The Java producer's hash of a key. It places series in partitions and buckets, so it is part of the stored format. */
    public static int hashOf(byte[] key) {
        return Utils.toPositive(Utils.murmur2(key));
    }

    public static Headers newHeaders() {
        return new RecordHeaders();
    }

    public static boolean isTopicName(String name) {
        return Topic.isValid(name);
    }

    public static boolean isJaasLine(String line) {
        try {
            JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(line)));
            return true;
        } catch (IllegalArgumentException | KafkaException e) {
            return false;
        }
    }

    /** Kafka names the word at which it gave up on a JAAS line, and that is often the password. */
    public static boolean quotesJaas(Throwable cause) {
        return Arrays.stream(cause.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals("org.apache.kafka.common.security.JaasConfig"));
    }
}
