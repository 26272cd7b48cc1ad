package weir.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.kafka.admin.StateCompatibility;
import weir.testing.Configs;
import weir.value.Fields;
import weir.value.UserError;

/** Settings that do not go with episodes are refused, once, and with what to write. */
class EpisodeSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            window: {while: v > 1}                                     | hold is missing: an episode must know how long a value stays valid without a new reading, as in hold: 10m
            hold: 1m, window: {while: v > 1, size: 1m}                 | window.size: an episode lasts as long as its condition, and has no size; leave it out
            hold: 1m, window: {by: s, offset: 1m}                      | window.offset: it is for windows that have a size
            hold: 1m, window: {by: s, every: 1m}                       | window.every: it is for windows that have a size
            hold: 1m, window: {by: s, fill: true}                       | window.fill: it is for windows that have a size
            hold: 1m, window: {by: s, gap: 1m}                         | window.gap: a pause cannot join stretches that by tells apart; leave one of them out
            hold: 1m, window: {by: s, until: v < 1}                    | window.until: it ends what while has started; add while
            hold: 1m, window: {by: []}                                 | window.by: it needs a field, as in by: [state]
            hold: 1m, window: {by: id}                                 | each key has episodes of its own, so leave it out
            hold: 1m, window: {by: open}                               | would overwrite the row's own open; give it another name with derive
            hold: 1m, window: {by: s}, aggregates: {s: last(s)}        | would overwrite the field s of window.by
            hold: 1m, window: {by: s}, aggregates: {open: first(v)}    | would overwrite the row's own open
            hold: 1m, window: {while: v >}                             | window.while:
            hold: 1m, window: {while: true}, cycles: {field: c}        | cycles: they move the edges of windows that have a size
            window: {until: v < 1}                                     | write both, and no size, as in window: {while: temp > 80, until: temp < 75}
            window: {size: 1m, for: 2m}                                | window.for: it belongs to episodes; write a condition, and no size
            window: {gap: 2m}                                          | window.gap: it belongs to episodes
            window: {silent: 1m, while: v > 1}                         | window.while: a silence has no condition; give each a pipeline of its own
            window: {silent: 1m, for: 1m}                              | window.for: silent already says how long
            window: {silent: 1m, gap: 1m}                              | window.gap: any record ends a silence; leave it out
            window: {silent: 0s}                                       | window.silent:
            window: {silent: 1m}, aggregates: {n: count()}             | leave them out, and write merge: {fields: [...]}
            """)
    void refuses(String settings, String problem) {
        assertThatThrownBy(() ->
                        Configs.parseAsGiven("pipelines: {name: p, input: {key: id, time: ts}, " + settings + "}"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(problem)
                .hasMessageNotContaining("\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p > 80     | p > 85            | false
            for: 2m    | for: 3m           | false
            a * b      | a + b             | false
            hold: 10m  | hold: 5m          | false
            p > 80     | p>80              | true
            q: a - 1   | q: a - 2          | true
            max(q)     | min(q)            | true
            for: 2m    | for: 2m, grace: 1s | true
            """)
    void onlyWhatMovesEpisodesMustStayAsItIs(String old, String changed, boolean compatible) {
        String yaml =
                "input: {key: id, time: ts}\nhold: 10m\nderive: {p: a * b, q: a - 1}\nwindow: {while: p > 80, for: 2m}\naggregates: {x: max(q)}";
        assertThat(meaning(yaml).equals(meaning(yaml.replace(old, changed)))).isEqualTo(compatible);
    }

    private static Fields meaning(String yaml) {
        return StateCompatibility.of(Configs.parse(yaml).pipelines().get(0));
    }
}
