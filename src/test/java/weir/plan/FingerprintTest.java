package weir.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.config.ServiceSettings;
import weir.testing.Configs;

class FingerprintTest {
    private static final String CONFIG = """
            pipelines:
              - name: below
                input:
                  topic: in
                  key: {id: {path: name, pattern: 'a(.*)'}}
                  time: ts
                  time_format: epoch_s
                  zone: UTC
                  max_ahead: 1d
                  each: items
                  null_values: [-200, N/A]
                  duplicates: drop
                  decimal_mark: point
                filter: [{field: q, op: ge, value: 90}]
                hold: 5m
                merge: {fields: [v, c], defaults: {v: 0}, trigger: v, complete: true}
                derive: {p: v * 2}
                window: {size: 1m, grace: 1s, corrections: 1d, fill: true}
                cycles: {field: c, drift: 5s, threshold: 0.1, periods: {x: 2m, y: 3m}}
                aggregates: {total: sum(p), n: count()}
                output: {topic: minutes, rename: {n: m}}
                archive: {retention: 9d}
                forget: 30d
              - name: above
                input: {pipeline: below}
                window: {size: 6h}
                aggregates: {total: sum(total)}
                output: {topic: hours}
            """;

    /** Of the figures below and above, and of the rows below and above. */
    private static List<Long> fingerprints(String yaml) {
        ServiceSettings service = Configs.parseAsGiven(yaml);
        List<PipelineSettings> all = service.pipelines();
        return Stream.concat(
                        all.stream().map(one -> new Pipeline(one, all).stateFingerprint()),
                        all.stream().map(one -> Pipeline.fingerprintOfRows(one, all)))
                .toList();
    }

    private static String changed(String from, String to) {
        assertThat(CONFIG).contains(from);
        List<Long> before = fingerprints(CONFIG);
        List<Long> after = fingerprints(CONFIG.replace(from, to));
        return IntStream.range(0, 4)
                .mapToObj(at -> before.get(at).equals(after.get(at)) ? "-" : "x")
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v * 2                     | v * 3                     | xxxx
            value: 90                 | value: 91                 | xxxx
            op: ge                    | op: gt                    | xxxx
            -200                      | -999                      | xxxx
            fill: true                | fill: false               | xxxx
            drift: 5s                 | drift: 6s                 | xxxx
            threshold: 0.1            | threshold: 0.2            | xxxx
            each: items               | each: others              | xxxx
            epoch_s                   | epoch_ms                  | xxxx
            max_ahead: 1d             | max_ahead: 2d             | xxxx
            a(.*)                     | b(.*)                     | xxxx
            point                     | comma                     | xxxx
            drop                      | replace                   | xxxx
            hold: 5m                  | hold: 6m                  | xxxx
            {v: 0}                    | {v: 1}                    | xxxx
            trigger: v                | trigger: c                | xxxx
            complete: true            | complete: false           | xxxx
            sum(p)                    | max(p)                    | xxxx
            sum(total)                | max(total)                | -x-x
            {n: m}                    | {n: k}                    | --x-
            grace: 1s                 | grace: 2s                 | ----
            corrections: 1d           | corrections: 2d           | ----
            retention: 9d             | retention: 8d             | ----
            forget: 30d               | forget: 40d               | xxxx
            topic: minutes            | topic: others             | ----
            v * 2                     | v*2                       | ----
            zone: UTC                 | zone: Z                   | ----
            -200, N/A                 | N/A, -200                 | ----
            x: 2m, y: 3m              | y: 3m, x: 2m              | ----
            total: sum(p), n: count() | n: count(), total: sum(p) | ----
            """)
    void followsWhatBearsOnFigures(String from, String to, String expected) {
        assertThat(changed(from, to)).isEqualTo(expected);
    }

    @Test
    void countsASettingThatIsAddedOrRefusesItsType() {
        record Later(Object setting) {}
        assertThat(Fingerprint.of(new Later("a"))).isNotEqualTo(Fingerprint.of(new Later("b")));
        assertThatThrownBy(() -> Fingerprint.of(new Later(new Object()))).hasMessageContaining("no fingerprint");
    }

    /** Stored state names its config by such digests, so other values would turn figures null at an upgrade. */
    @Test
    void isTheSameInEveryProcess() {
        List<PipelineSettings> all = Configs.parseAsGiven(CONFIG).pipelines();
        assertThat(fingerprints(CONFIG).get(1)).isEqualTo(5618430966462666894L);
        assertThat(AggregationPlans.of(all.get(1), all).lineage().id().text()).isEqualTo("2140022495");
    }
}
