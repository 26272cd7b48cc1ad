package weir.kafka.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static weir.testing.Messages.reading;
import static weir.testing.Messages.utf8;
import static weir.testing.Rows.table;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.config.ServiceSettings;
import weir.kafka.TopicNames;
import weir.kafka.store.StreamsStore;
import weir.testing.Configs;
import weir.testing.Published;
import weir.time.Times;

class PipelineTopologyTest {
    private static final String SUMS = """
            input: {key: id, time: ts}
            window: {size: 1m, grace: 0s}
            aggregates: {n: count(), total: sum(v)}
            """;

    private Driven driven;

    private void start(String yaml, int partitions) {
        ServiceSettings config = Configs.parse(yaml);
        driven = new Driven(config, config.pipelines().get(0), partitions);
    }

    @AfterEach
    void stop() {
        driven.close();
    }

    @Test
    void keysARowByItsSeriesAsTextAndItsWindowAndStampsItWithTheTimeOfSending() {
        start(SUMS, 1);
        driven.send(reading(7, 10, 1)).send("anything", reading(7, 60, 2));

        assertThat(driven.take("out")).singleElement().satisfies(row -> {
            assertThat(row.key())
                    .asString()
                    .isEqualTo(
                            "{\"id\":\"7\",\"window_start\":\"2026-07-01T00:00:00Z\",\"window_end\":\"2026-07-01T00:01:00Z\"}");
            assertThat(row.value()).asString().startsWith("{\"id\":7,").endsWith("\"revision\":0,\"n\":1,\"total\":1}");
            assertThat(row.getRecordTime()).isEqualTo(Times.instant(driven.now()));
        });
    }

    @Test
    void readsTheKeyFromTheKafkaRecord() {
        start("input: {key: {id: $key.id, site: $header.site, source: $topic}, time: ts}", 2);
        driven.send("{\"id\":\"A\"}", "{\"ts\":1782864000,\"v\":3}", new RecordHeader("site", utf8("Zürich")))
                .settle();

        assertThat(table(driven.lastRows(), "id site source v")).containsExactly("A Zürich in 3");
    }

    @Test
    void keepsTheBytesAndThePlaceOfWhatItRejects() {
        start(SUMS, 1);
        String badValue = reading("A", 20, "\"E04\"");
        driven.send(reading("A", 10, 1))
                .send("k", "{\"id\":")
                .send("k2", badValue)
                .send("k3", null)
                .settle();

        List<Published> letters = driven.deadLetters();
        assertThat(letters)
                .extracting(Published::key, Published::value)
                .containsExactly(tuple("k", "{\"id\":"), tuple("k2", badValue));
        assertThat(letters.get(0).headers())
                .contains(
                        entry("weir.reason", "malformed"),
                        entry("weir.pipeline", "test"),
                        entry("weir.topic", "in"),
                        entry("weir.partition", "0"),
                        entry("weir.offset", "1"))
                .containsKey("weir.detail")
                .hasSize(6);
        assertThat(letters.get(1).headers())
                .contains(entry("weir.reason", "bad_value"), entry("weir.partial", "true"), entry("weir.offset", "2"));
        assertThat(table(driven.lastRows(), "n total")).containsExactly("2 1");
    }

    @Test
    void writesOneDeadLetterForEachMessageAndReason() {
        start(SUMS, 1);
        driven.send("[{\"ts\":1},{\"ts\":2},{\"id\":\"A\"},{\"id\":\"A\"}," + reading("A", 1, 5) + "]")
                .settle();

        assertThat(driven.deadLetters())
                .extracting(letter -> letter.header("reason"), letter -> letter.header("partial"))
                .containsExactlyInAnyOrder(tuple("no_key", "true"), tuple("no_time", "true"));
        assertThat(table(driven.lastRows(), "n total")).containsExactly("1 5");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void writesOneDeadLetterForABatchThatIsTooLate(int partitions) {
        start(SUMS.replace("grace: 0s", "grace: 0s, corrections: 1m"), partitions);
        List<String> devices = List.of("A", "B", "C", "D", "E", "F");
        devices.forEach(device -> driven.send(reading(device, 10, 1)).send(reading(device, 70, 1)));
        for (int second = 0; second < 100; second++) {
            driven.idle(1).hearOthers();
        }
        for (String device : devices) {
            driven.send("[" + reading(device, 11, 1) + "," + reading(device, 12, 1) + "]")
                    .settle();
        }

        assertThat(driven.deadLetters())
                .extracting(letter ->
                        letter.header("reason") + " " + letter.header("offset") + " " + letter.header("partial"))
                .containsExactlyElementsOf(IntStream.range(12, 18)
                        .mapToObj(offset -> "too_late " + offset + " null")
                        .toList());
        assertThat(driven.deadLetters())
                .allSatisfy(letter -> assertThat(letter.value()).contains("00:00:11", "00:00:12"));
        assertThat(table(driven.lastRows(), "revision n")).hasSize(12).containsOnly("0 1");
    }

    @Test
    void cutsADeadLetterToWhatItsTopicTakes() {
        start(SUMS, 1);
        String huge = "x".repeat(2 * Driven.MESSAGE_BYTES);
        driven.send("k", huge).send(huge, huge).send(huge, "{}");

        assertThat(driven.deadLetters()).hasSize(3).allSatisfy(letter -> {
            assertThat(letter.header("truncated")).isEqualTo("true");
            assertThat(letter.key().length()
                            + letter.value().length()
                            + letter.headers().toString().length())
                    .isBetween(Driven.MESSAGE_BYTES / 2, Driven.MESSAGE_BYTES);
        });
        assertThat(driven.deadLetters().get(0).key()).isEqualTo("k");
        assertThat(driven.deadLetters().get(2).value()).isEqualTo("{}");
    }

    @Test
    void withdrawsARowThatACorrectionTakesOutOfTheFilter() {
        start(SUMS + "output: {filter: {field: total, op: gt, value: 0}}", 1);
        driven.send(reading("A", 10, 5)).settle().send(reading("A", 20, -9)).settle();

        List<Published> sent = driven.rows();
        assertThat(table(sent.stream().map(Published::row).toList(), "total")).containsExactly("5", "withdrawn");
        assertThat(sent.get(1).key()).isEqualTo(sent.get(0).key());
    }

    @Test
    void sendsAQuietKeyOnlyOnceEveryPartitionIsReadToItsEnd() {
        start(SUMS, 3);
        driven.send(reading("A", 10, 1))
                .send(reading("B", 10, 2))
                .lag(600)
                .hearOthers()
                .lag(1);
        assertThat(driven.rows()).as("while its own partition lags").isEmpty();
        driven.send(reading("A", 11, 10))
                .send(reading("B", 11, 20))
                .lag(1)
                .idle(600)
                .idle(600);
        assertThat(driven.rows()).as("while the others lag").isEmpty();

        driven.hearOthers().idle(1);
        assertThat(table(driven.lastRows(), "id revision total")).containsExactly("A 0 11", "B 0 22");
    }

    @Test
    void storesAndRoutesLargeValuesInParts() {
        start("""
                input: {key: id, time: ts}
                window: {size: 1m}
                aggregates: {longest: max(v), n: count()}
                output: {fields: [id, n]}
                """, 3);
        String large = "[" + "1,".repeat(700_000) + "1]";
        List.of("A", "B", "C", "D")
                .forEach(device -> driven.send(reading(device, 10, large)).send(reading(device, 11, 1)));
        driven.settle();

        for (String topic : List.of(
                driven.layout().names().routed(), driven.layout().names().changelog(TopicNames.STATE_STORE))) {
            assertThat(driven.take(topic).stream()
                            .mapToInt(one -> one.value() == null ? 0 : one.value().length)
                            .max()
                            .orElseThrow())
                    .isBetween(StreamsStore.PART_BYTES, StreamsStore.PART_BYTES + 100);
        }
        assertThat(driven.deadLetters())
                .extracting(letter -> letter.header("reason"))
                .containsExactly("too_large", "too_large", "too_large", "too_large");
        assertThat(table(driven.lastRows(), "id n")).containsExactly("A 1", "B 1", "C 1", "D 1");
    }
}
