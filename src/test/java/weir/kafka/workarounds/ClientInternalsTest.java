package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.JaasContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

class ClientInternalsTest {
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"me\" password=\"secret\"";

    @Test
    void theNoisyLoggersAreClasses() {
        assertThat(ClientInternals.NOISY_LOGGERS)
                .allSatisfy(name -> assertThat(getClass().getResource("/" + name.replace('.', '/') + ".class"))
                        .isNotNull());
    }

    @Test
    void theAdminClientHasTheTextOfItsDeath() throws IOException {
        assertThat(textsOf("clients/admin/KafkaAdminClient$AdminClientRunnable"))
                .contains(ClientInternals.DEAD_ADMIN);
    }

    @Test
    void theRoutineWarningsAreStillWordedSo() throws IOException {
        assertThat(textsOf("clients/producer/internals/Sender")).contains("attempts left). Error: {}");
        assertThat(ClientInternals.ROUTINE_WARNINGS)
                .containsExactly(
                        "left). Error: " + Errors.CONCURRENT_TRANSACTIONS,
                        "left). Error: " + Errors.OUT_OF_ORDER_SEQUENCE_NUMBER,
                        "Performing controller activation");
        assertThat(textsOf("controller/ActivationRecordsGenerator")).contains("Performing controller activation");
    }

    private static String textsOf(String kafkaClass) throws IOException {
        return IOUtils.resourceToString("/org/apache/kafka/" + kafkaClass + ".class", StandardCharsets.ISO_8859_1);
    }

    @Test
    void rocksDbHasTheTextForAStoreLeftOpen(@TempDir Path folder) throws RocksDBException {
        try (RocksDB open = RocksDB.open(folder.toString())) {
            assertThatThrownBy(() -> RocksDB.open(open.getName()).close())
                    .hasMessageContaining(ClientInternals.STORE_LEFT_OPEN);
        }
    }

    /** The keys end at each place in a word of four bytes. The numbers must never change: stored state is placed by them. */
    @ParameterizedTest
    @CsvSource({"21, 1173551340", "abc, 479470107", "pump, 1210691697", "meter, 441196709", "zähler-7, 1443182667"})
    void theHashIsTheStoredOneAndTheProducers(String text, int hash) {
        byte[] key = text.getBytes(StandardCharsets.UTF_8);

        assertThat(ClientInternals.hashOf(key)).isEqualTo(hash);
        assertThat(BuiltInPartitioner.partitionForKey(key, 1009)).isEqualTo(hash % 1009);
    }

    @Test
    void knowsATopicName() {
        assertThat(ClientInternals.isTopicName("a.B_c-1")).isTrue();
        assertThat(List.of("", "..", "a b", "a".repeat(250))).noneMatch(ClientInternals::isTopicName);
    }

    @Test
    void knowsAJaasLineAndTheFailureThatMayQuoteOne() {
        assertThat(ClientInternals.isJaasLine(LOGIN + ";")).isTrue();
        assertThat(ClientInternals.isJaasLine(LOGIN)).isFalse();

        Throwable refusal =
                catchThrowable(() -> JaasContext.loadClientContext(Map.of("sasl.jaas.config", new Password(LOGIN))));
        assertThat(ClientInternals.quotesJaas(refusal)).isTrue();
        assertThat(ClientInternals.quotesJaas(new IllegalArgumentException())).isFalse();
    }
}
