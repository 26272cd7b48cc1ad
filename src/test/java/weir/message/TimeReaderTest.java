package weir.message;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.engine.EmitStrategy;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.time.Times;
import weir.value.Fields;

class TimeReaderTest {
    private static Harness harness(String settings) {
        return new Harness(
                Configs.parseAsGiven("input: {key: id, time: ts, " + settings + "}"), EmitStrategy.AT_END, 1 << 28);
    }

    private static Parsed read(String settings, String members) {
        byte[] json = Messages.utf8("{\"id\":1," + members.replace('\'', '"') + "}");
        return harness(settings).send(new Message("in", 0, 0, 0, Harness.START / 1000, null, Fields.EMPTY, json, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            zone: UTC             | 7              | 7 reads as 1970-01-01T00:00:07Z, which is before 2001-01-01T00:00:00Z (not_before)
            zone: Asia/Tokyo      | '2000-12-31'   | before 2000-12-31T15:00:00Z (not_before)
            not_before: 2020-01-01| '2019-12-31'   | before 2020-01-01T00:00:00Z (not_before)
            time_format: epoch_ms | 1782000000     | (not_before); time_format: epoch_s would fit
            time_format: epoch_s  | 1782000000000  | does not fit the time_format epoch_s; time_format: epoch_ms would fit
            zone: UTC             | 20260630       | (not_before); time_format: yyyyMMdd would fit
            zone: UTC             | '202606300800' | (not_before); time_format: yyyyMMddHHmm would fit
            zone: UTC             | 20260630080000 | (max_ahead); time_format: yyyyMMddHHmmss would fit
            fallback_time: got    | 7              | (not_before); fallback_time got is missing
            fallback_time: id     | null           | the record has no ts; fallback_time id is 1, which is no usable time either
            """)
    void aRejectionSaysWhyAndWhatWouldFit(String settings, String time, String detail) {
        assertThat(read(settings, "'ts':" + time).rejections().get(0).detail()).endsWith(detail);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            zone: Asia/Tokyo                                 | 'ts':'2001-01-01'               | 2000-12-31T15:00 | 0
            interval: 1h, time_marks: end                    | 'ts':'2001-01-01'               | 2000-12-31T23:00 | 0
            not_before: 1990-01-01                           | 'ts':'1995-01-01'               | 1995-01-01T00:00 | 0
            fallback_time: $timestamp                        | 'ts':'2026-01-01'               | 2026-01-01T00:00 | 0
            fallback_time: $timestamp, time_format: epoch_s  | 'ts':7                          | 2026-07-01T00:00 | 1
            fallback_time: $timestamp                        | 'ts':'2106-02-07'               | 2026-07-01T00:00 | 1
            fallback_time: got, time_format: epoch_s         | 'got':'2026-02-03'              | 2026-02-03T00:00 | 1
            fallback_time: got, time_format: dd/MM/yyyy      | 'ts':'soon','got':'03/02/2026'  | 2026-02-03T00:00 | 1
            """)
    void takesTheFirstUsableTime(String settings, String members, String time, int fallbacks) {
        Parsed parsed = read(settings, members);
        assertThat(parsed.rejections()).isEmpty();
        assertThat(Times.iso(parsed.readings().get(0).time())).isEqualTo(time + ":00Z");
        assertThat(parsed.fallbackTimes()).isEqualTo(fallbacks);
    }

    @Test
    void aTombstoneNeverFallsBack() {
        Message tombstone =
                new Message("in", 0, 0, 0, Harness.START / 1000, Messages.utf8("{\"id\":1}"), Fields.EMPTY, null, null);
        assertThat(harness("interval: 1h, fallback_time: $timestamp")
                        .send(tombstone)
                        .readings())
                .isEmpty();
    }
}
