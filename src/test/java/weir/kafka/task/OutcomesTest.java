package weir.kafka.task;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.config.ServiceSettings;
import weir.testing.Configs;

/** With three partitions, most of these devices' readings cross the routed topic. */
class OutcomesTest {
    private static final int DEVICES = 12;

    private static Driven sent(String settings, int partitions, String messages) {
        ServiceSettings config = Configs.parse(settings);
        Driven driven = new Driven(config, config.pipelines().get(0), partitions);
        for (int device = 0; device < DEVICES; device++) {
            driven.send(
                    messages.replace("@", "'id':" + device + ",'ts':178289280").replace('\'', '"'));
        }
        return driven.settle();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void eachMessageOfAMergeHasOneOutcome(int partitions) {
        String messages = """
                {@7,'t':4}
                {@5,'t':1,'h':50}
                {@1,'t':0}
                [{@2,'t':0},{@3,'h':0}]
                [{@4,'t':0},{@8,'h':0}]
                [{@4,'t':0},{'t':1}]
                """;
        try (Driven driven = sent("input: {key: id, time: ts}\nmerge: {}", partitions, messages)) {
            assertThat(driven.count("weir.messages", "outcome", "counted")).isEqualTo(3 * DEVICES);
            assertThat(driven.count("weir.messages", "outcome", "superseded")).isEqualTo(2 * DEVICES);
            assertThat(driven.count("weir.messages", "outcome", "partial")).isEqualTo(DEVICES);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aMessageOfSeveralSeriesIsSupersededOnlyIfAllOfThemAre(int partitions) {
        String messages = """
                [{@5,'t':1,'part':'a'},{@5,'t':1,'part':'b'}]
                [{@1,'t':0,'part':'a'},{@1,'t':0,'part':'b'}]
                [{@2,'t':0,'part':'b'},{@3,'t':0,'part':'a'},{@3,'t':0,'part':'b'}]
                [{@4,'t':0,'part':'a'},{@6,'t':0,'part':'b'}]
                [{@7,'t':0,'part':'a'},{@4,'t':0,'part':'b'}]
                """;
        try (Driven driven = sent("input: {key: [id, part], time: ts}\nmerge: {}", partitions, messages)) {
            assertThat(driven.count("weir.messages", "outcome", "counted")).isEqualTo(3 * DEVICES);
            assertThat(driven.count("weir.messages", "outcome", "superseded")).isEqualTo(2 * DEVICES);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "window: {size: 1m}\naggregates: {total: sum(v)}"})
    void aSpanIsReplacedOnlyByAnotherValue(String window) {
        try (Driven driven = sent(
                "input: {key: id, time: ts, interval: 1s}\n" + window,
                3,
                "{@1,'v':1}\n{@1,'v':1}\n{@1,'v':2}\n{@2,'v':3}")) {
            assertThat(driven.count("weir.replaced.spans")).isEqualTo(DEVICES);
        }
    }
}
