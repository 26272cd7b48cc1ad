package weir.kafka.workarounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.junit.jupiter.api.Test;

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
        assertThat(IOUtils.resourceToString(
                        "/org/apache/kafka/clients/admin/KafkaAdminClient$AdminClientRunnable.class",
                        StandardCharsets.ISO_8859_1))
                .contains(ClientInternals.DEAD_ADMIN);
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
