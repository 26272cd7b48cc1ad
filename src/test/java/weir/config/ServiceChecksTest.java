package weir.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.config.Configs.parse;
import static weir.config.Configs.pipeline;
import static weir.config.Configs.problems;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceChecksTest {
    private static final String SERVED = "pipelines:\n" + link("a", "in", "out");

    private static String link(String name, String from, String to) {
        return "  - {name: %s, input: {topic: %s, key: id, time: ts}, window: {size: 1m}, output: {topic: %s}}\n"
                .formatted(name, from, to);
    }

    @Test
    void defaultsStayOnThisMachine() {
        ServiceSettings service = parse(SERVED);
        assertThat(service.kafka()).isEqualTo(Map.of("bootstrap.servers", "localhost:9092", "application.id", "weir"));
        assertThat(service.http()).isEqualTo(new HttpSettings("127.0.0.1", 8080, null, null));
        assertThat(service.deadLetters()).isEqualTo("weir-dead-letters");
        assertThatThrownBy(() -> service.pipeline("aa")).hasMessageContaining("did you mean \"a\"");
    }

    @Test
    void kafkaIsFlattenedAndOverriddenByItsOwnVariablesOnly() {
        String text = """
                kafka:
                  bootstrap: {servers: [a:9092, b:9092]}
                  application.id: ${UNSET}
                  ssl.key.password: 007
                  ssl.keystore.password: ${file:/run/secrets:store}
                """ + SERVED;
        Map<String, String> environment = Map.of(
                "KAFKA_APPLICATION_ID", "plant",
                "KAFKA_A__B___C_D", "1",
                "KAFKA_BOOTSTRAP_SERVERS", "",
                "KAFKA_PORT", "tcp://kafka:9092",
                "KAFKA_PORT_9092_TCP_ADDR", "kafka",
                "KAFKA_SERVICE_HOST", "kafka",
                "KAFKA_UI_SERVICE_PORT_HTTP", "80",
                "KAFKA_HEAP_OPTS", "-Xmx1g",
                "KAFKA_OPTS", "-Dx",
                "KAFKA_HOME", "/opt/kafka");
        ServiceSettings service = ConfigFile.parse("c.yaml", text, environment, Purpose.SERVE);
        assertThat(service.kafka())
                .isEqualTo(Map.of(
                        "bootstrap.servers", "a:9092,b:9092",
                        "application.id", "plant",
                        "a_b-c.d", "1",
                        "ssl.key.password", "007",
                        "ssl.keystore.password", "${file:/run/secrets:store}"));
        assertThat(service.deadLetters()).isEqualTo("plant-dead-letters");
        assertThat(service.toString()).doesNotContain("007");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            kafka: {bootstrap_servers: hunter2} => did you mean "bootstrap.servers"
            bootstrap.servers: hunter2 => belongs under kafka
            kafka: {a.b: hunter2, a: {b: hunter2}} => repeated
            kafka: {application.id: hunter2!} => part of topic names
            kafka: {password: x,hunter2} => a comma ends the value
            kafka: {password: *hunter2} => alias
            kafka: {password: !hunter2 } => tag
            kafka: {password: @hunter2} => quotes
            kafka: {password: "hunter2\\q"} => backslash
            kafka: {password: "hunter2} => never closed
            kafka: password=hunter2 => pairs
            http: {port: 70000} => from 0 to 65535
            http: {host: 'localhost:80'} => without scheme or port
            dead_letters: in => is the dead-letter topic
            dead_letters: out => is the dead-letter topic
            dead_letters: a b => cannot name a Kafka topic
            """)
    void aMistakeGivesOneProblemAndShowsNoSecret(String line, String cause) {
        assertThat(problems(line + "\n" + SERVED))
                .singleElement()
                .asString()
                .contains(cause)
                .doesNotContain("hunter2");
    }

    @Test
    void aRunNeedsNeitherTopicsNorTheServicesVariables() {
        String text = "kafka: {bootstrap.servers: ${A}}\nhttp: {port: ${B}}\npipelines:\n" + link("a", "${C}", "${D}");
        assertThat(ConfigFile.parse("c.yaml", text, Map.of(), Purpose.RUN)
                        .pipeline("a")
                        .input()
                        .topics())
                .isEmpty();
        assertThat(problems(text)).hasSize(4).allMatch(problem -> problem.contains("is not set"));
    }

    @Test
    void aServiceNeedsTopicsButNotBelowARollUp() {
        assertThatThrownBy(() -> ConfigFile.parse("c.yaml", pipeline("merge: {}"), Map.of(), Purpose.SERVE))
                .hasMessageContainingAll("input.topic is missing", "output.topic is missing");
        assertThat(problems("kafka: {}\n" + pipeline("merge: {}"))).hasSize(2);
        String rolled = pipeline("input: {topic: in, key: id, time: ts} | window: {size: 1m}")
                + "  - {name: b, input: {pipeline: p}, window: {size: 1h}, output: {topic: out}}\n";
        assertThat(parse(rolled).pipelines()).hasSize(2);
        assertThat(problems(rolled.replace("topic: out", "topic: in")))
                .singleElement()
                .asString()
                .contains("would come back");
        assertThat(problems(rolled.replace("pipeline: p", "pipeline: p, topic: x")))
                .singleElement()
                .asString()
                .contains("either a topic or");
    }

    @Test
    void rowsMayFlowOnButNotInACircle() {
        assertThat(parse(SERVED + link("b", "out", "next")).pipelines()).hasSize(2);
        assertThat(problems(SERVED + link("b", "out", "in")))
                .hasSize(2)
                .allMatch(problem -> problem.contains("would come back"));
    }

    @Test
    void namesAreDistinctAndFitForTopics() {
        assertThat(problems(SERVED + link("A", "x", "y")))
                .containsExactly("c.yaml:3: name: \"A\" is taken by the pipeline on line 2");
        assertThat(problems(SERVED + link("../b", "x", "y")))
                .singleElement()
                .asString()
                .contains("part of topic names");
        assertThat(problems("pipelines: []")).singleElement().asString().contains("at least one");
        assertThat(problems("")).singleElement().asString().contains("pipelines is missing");
    }
}
