package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.json.Json;
import weir.row.RowFitter;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.value.Fields;
import weir.value.JsonText;
import weir.value.Value;

class LimitsTest {
    private static final String WINDOW = "window: {size: 1h}\n";

    private static Harness pipeline(String settings) {
        return new Harness(Live.config(settings), EmitStrategy.AT_END);
    }

    private static String message(String id, int time, String fields) {
        return "{\"id\":\"" + id + "\",\"ts\":" + time + "," + fields + "}";
    }

    private static String fields(int from, int to) {
        return IntStream.range(from, to).mapToObj(at -> "\"f" + at + "\":1").collect(Collectors.joining(","));
    }

    private static String text(String name, int length) {
        return "\"" + name + "\":\"" + "x".repeat(length) + "\"";
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge: {}", WINDOW + "merge: {}", WINDOW + "aggregates: {'*': sum(*)}"})
    void aKeyHasAtMostTenThousandFields(String settings) {
        Harness harness = pipeline(settings);
        harness.send(message("a", 1, fields(0, 6000)))
                .send(message("a", 2, fields(4000, 10_000)))
                .restart();
        assertThat(harness.reasons()).isEmpty();
        harness.send(message("a", 3, fields(9999, 10_001)));
        harness.send(message("a", 4, fields(0, 1))).send(message("b", 4, fields(10_000, 10_001)));
        assertThat(harness.reasons()).containsExactly("too_large");
        assertThat(harness.finish().lastRows())
                .allMatch(row -> row.has("f10000") == row.get("id").text().equals("b"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"merge: {}", WINDOW + "merge: {fields: [p, q]}", WINDOW + "aggregates: {p: last(p), q: first(q)}"
            })
    void aReadingThatWouldMakeItsRowTooLargeIsRejected(String settings) {
        Harness harness = pipeline(settings);
        harness.send(message("a", 1, text("p", 600_000))).restart().send(message("a", 2, text("q", 600_000)));
        harness.send(message("a", 3, text("p", 700_000))).send(message("a", 4, text("q", 5)));
        assertThat(harness.reasons()).containsExactly("too_large");
        Fields last = harness.finish().lastRows().get(harness.lastRows().size() - 1);
        assertThat(last.get("p").text()).hasSize(700_000);
        assertThat(last.get("q").text()).hasSize(5);
    }

    @Test
    void countersThatAWildcardFindsCountAcrossWindows() {
        Harness harness = pipeline(WINDOW + "aggregates: {'*': increase(*)}");
        harness.send(message("a", 0, fields(0, 2))).send(message("a", 3600, fields(2, 10_001)));
        assertThat(harness.reasons()).containsExactly("too_large");
    }

    @Test
    void aLargeFieldThatManyRecordsShareCountsForEach() {
        String message = message("a", 1, text("p", 500_000) + ",\"items\":[" + "{},".repeat(2000) + "{}]");
        String input = "input: {key: id, time: ts, each: items}\n" + WINDOW;
        Harness reading = pipeline(input + "aggregates: {all: collect(p)}").send(message);
        assertThat(reading.reasons()).containsExactly("too_large");
        assertThat(reading.finish().lastRows()).isEmpty();
        assertThat(pipeline(input + "aggregates: {n: count(), x: sum(unseen)}")
                        .send(message)
                        .reasons())
                .isEmpty();
    }

    @Test
    void aLargeValueThatWasReplacedTakesNoRoom() {
        Harness harness = pipeline("merge: {fields: [p, q]}");
        harness.send(message("a", 1, text("p", 600_000))).send(message("a", 2, text("p", 1)));
        assertThat(harness.send(message("a", 3, text("q", 600_000))).reasons()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"input: {key: id, time: ts}", "input: {key: id, time: ts, interval: 1m}"})
    void soIsARecordThatIsARowOfItsOwn(String settings) {
        Harness harness = pipeline(settings).send(message("a", 1, text("p", 1_100_000)));
        assertThat(harness.reasons()).containsExactly("too_large");
        assertThat(harness.finish().lastRows()).isEmpty();
    }

    @Test
    void aLongCollectIsCutAtItsEndAndSaysSo() {
        Harness harness = pipeline(WINDOW + "aggregates: {all: collect(p), n: count()}\noutput: {fields: [all, n]}");
        for (int time = 599; time >= 0; time--) {
            harness.send(message("a", time, "\"p\":\"" + time + "é\\n".repeat(2500) + "\""));
        }
        Fields row = harness.finish().lastRows().get(0);
        assertThat(harness.reasons()).isEmpty();
        assertThat(Rows.table(harness.lastRows(), "n truncated")).containsExactly("600 true");
        assertThat(JsonText.bytes(row).length).isBetween(1_000_000, RowFitter.DEFAULT_MESSAGE_BYTES);
        assertThat(((Value.Items) row.get("all")).items().get(100).text()).startsWith("100é");
    }

    @Test
    void aMessageMayHaveSixteenMebibytes() {
        Harness harness = pipeline(WINDOW + "aggregates: {n: count()}");
        int room = Json.MAX_BYTES - message("a", 1, text("p", 0)).length();
        harness.send(message("a", 1, text("p", room))).send(message("a", 1, text("p", room + 1)));
        assertThat(harness.reasons()).containsExactly("too_large");
        assertThat(Rows.table(harness.finish().lastRows(), "n")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "merge: {}",
                WINDOW + "aggregates: {n: count()}",
                WINDOW + "merge: {}\naggregates: {a.b: collect(p)}"
            })
    void aMessageMayBeAHundredLevelsDeep(String settings) {
        Harness harness = pipeline(settings);
        for (int depth : new int[] {100, 101, 100_000}) {
            harness.send(message("a", 1, "\"p\":" + "{\"p\":".repeat(depth - 1) + "1" + "}".repeat(depth - 1)))
                    .restart();
        }
        assertThat(harness.reasons()).containsExactly("too_large", "too_large");
        assertThat(harness.finish().lastRows()).hasSize(1);
    }

    @Test
    void theHeapHoldsOnlyAsManyKeysAsItsBudgetAllows() {
        Harness harness = new Harness(
                Configs.parse(Live.config(WINDOW + "aggregates: {n: count()}")), EmitStrategy.AT_END, 200_000);
        for (int at = 0; at < 6000; at++) {
            harness.send(message("d" + at % 3000, 1, "\"v\":1"));
            assertThat(harness.engine().cache().size()).isLessThan(400);
        }
        assertThat(Rows.table(harness.finish().lastRows(), "n")).hasSize(3000).containsOnly("2");
    }
}
