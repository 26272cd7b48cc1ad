package weir.kafka.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertyCheckTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    num.standby.replica       | 1        | did you mean "num.standby.replicas"?
                    consumer.max.pol.records  | 1        | did you mean "consumer.max.poll.records"?
                    ssl_truststore_password   | hunter2  | did you mean "ssl.truststore.password"?
                    security.protocol         | SASL_SLL | SASL_SSL
                    commit.interval.ms        | 1s       | Not a number
                    sasl.client.callback.handler.class | example.Handler | plugins folder
                    sasl.jaas.config          | Module required password hunter2;   | is not of the form
                    producer.sasl.jaas.config | Module hunter2;                     | is not of the form
                    sasl.jaas.config          | Module required password="hunter2"  | is not of the form
                    """)
    void namesWhatIsWrongAndNoSecret(String name, String value, String expected) {
        assertThat(PropertyCheck.of(Map.of(name, value))).singleElement().satisfies(finding -> {
            assertThat(finding.text()).contains(expected).doesNotContain("hunter2");
            assertThat(finding.certain()).isTrue();
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    group.instance.id              | weir-0
                    restore.consumer.fetch.max.bytes | 1000000
                    topic.min.insync.replicas      | 2
                    config.providers.file.class    | org.apache.kafka.common.config.provider.FileConfigProvider
                    request.timeout.ms             | ${file:/etc/kafka:timeout}
                    security.protocol              | sasl_ssl
                    acks                           | all
                    topic.max.message.bytes        | 8000000
                    sasl.jaas.config               | Module required username="weir" password="x";
                    """)
    void takesWhatKafkaTakes(String name, String value) {
        assertThat(PropertyCheck.of(Map.of(name, value))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"schema.registry.url", "vault.role", "topic.retention.ms", "topic.cleanup.policy"})
    void onlyNotesWhatAPlugInMayReadOrWeirIgnores(String name) {
        assertThat(PropertyCheck.of(Map.of(name, "x"))).singleElement().matches(finding -> !finding.certain());
    }
}
