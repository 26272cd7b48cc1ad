package weir.kafka.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.kafka.TopicLayout;
import weir.kafka.TopicNames;

class ClientSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            commit.interval.ms: 20000                                         | 30000
            commit.interval.ms: 50000, transaction.timeout.ms: 60000          | 60000
            commit.interval.ms: 50000, producer.transaction.timeout.ms: 70000 | 70000
            """)
    void aCommitIntervalMayBeAsLongAsTheTransactionTimeout(String properties, String timeout) {
        String text = """
                kafka: {bootstrap.servers: "127.0.0.1:1", %s}
                pipelines:
                  - {name: p, input: {topic: in, key: id, time: ts}, output: {topic: out}}
                """.formatted(properties);
        StreamsConfig config = new ClientSettings(ConfigFile.parse("c.yaml", text, Map.of(), Purpose.CHECK))
                .streams(new TopicLayout(new TopicNames("s", "p"), Map.of(), Map.of(), "", 1, 1, false, "", 0, 0));

        assertThat(config.getProducerConfigs("c").get("transaction.timeout.ms")).hasToString(timeout);
    }
}
