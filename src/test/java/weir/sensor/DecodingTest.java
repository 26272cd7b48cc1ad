package weir.sensor;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.utf8;

import java.math.BigDecimal;
import java.math.BigInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.message.Parsed;
import weir.value.Num;
import weir.value.SeriesKey;

class DecodingTest {
    private static final String VOLUME = "val_low val_high vol_low vol_high calibrated_volume";

    private static Site with(String columns) {
        Site site = Site.ofTopic();
        String row = "{'sensor_id':1,'device_id':'d','input_label':'in'," + columns + "}";
        assertThat(site.table().apply(null, utf8(row.replace('\'', '"'))).problems())
                .isEmpty();
        return site;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "100  | 1    | -180                | -1.8",
                "10   | 3    | 3                   | 0.9",
                "1    | 0.1  | \"3\"               | 0.3",
                "0.1  | null | 0.7                 | 7",
                "3    | 1    | 3                   | 1",
                "3    | 1    | 1                   | 0.333333333333333",
                "-2   | 1    | \"1e3\"             | -500",
                "0    | 5    | 7.5                 | 7.5",
                "null | 5    | \" 200. \"          | 200.0",
                "2    | 0    | 9                   | 0",
                "1    | 2    | true                | 2",
                "1    | 10   | 9223372036854775807 | 92233720368547758070",
                "1    | 1e10 | 1e300               | bad_value",
                "1    | 1    | NaN                 | bad_value",
                "1    | 1    | {\"a\":1}           | bad_value",
                "1    | 1    | \"parked\"          | filtered",
                "1    | 1    | \"\"                | filtered",
                "1    | 1    | null                | filtered"
            })
    void scalesAsAPersonWould(String divider, String multiplier, String raw, String expected) {
        Site site = with("'divider':" + divider + ",'multiplier':" + multiplier);
        assertThat(site.read("d", "in", raw, "value")).isEqualTo(expected);
    }

    @Property(seed = "1", tries = 300)
    void aPowerOfTenOnlyMovesThePoint(@ForAll int raw, @ForAll @IntRange(max = 9) int places) {
        String decoded = with("'divider':" + BigInteger.TEN.pow(places)).read("d", "in", "" + raw, "value");
        assertThat(new BigDecimal(decoded)).isEqualByComparingTo(BigDecimal.valueOf(raw, places));
    }

    @Property(seed = "1", tries = 300)
    void takesAnyBitOfAWordHoweverItIsWritten(@ForAll long word, @ForAll @IntRange(max = 63) int bit) {
        Site site = with("'divider':10,'parameters':{'calc_method':'bit_index','bit_index':" + bit + "}");
        String unsigned = Long.toUnsignedString(word);
        for (String raw : new String[] {"" + word, unsigned, '"' + unsigned + '"', '"' + unsigned + ".0\""}) {
            assertThat(site.read("d", "in", raw, "value"))
                    .isEqualTo(BigInteger.valueOf(word).testBit(bit) ? "1" : "0");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "18446744073709551615 | 1",
                "9223372036854775807  | 0",
                "5.0                  | 0",
                "18446744073709551616 | bad_value",
                "-9223372036854775809 | bad_value",
                "1.5                  | bad_value",
                "1.8e19               | bad_value",
                "\"1.8E+19\"          | bad_value"
            })
    void refusesWordsWhoseBitsAreUnknown(String raw, String expected) {
        Site site = with("'parameters':{'calc_method':'bit_index','bit_index':'63'}");
        assertThat(site.read("d", "in", raw, "value")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"-11,filtered", "-10,-1", "600,60", "600.5,filtered"})
    void limitsApplyToTheRawValue(String raw, String expected) {
        Site site = with("'divider':10,'parameters':{'calc_method':'other','min':-10,'max':'600'}");
        assertThat(site.read("d", "in", raw, "value")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "0.01,bad_value",
        "0.02,null 0.1 null 90 90",
        "0.1,0.1 0.1 90 90 90",
        "0.2,0.1 0.3 90 60 75",
        "0.3,0.3 0.3 60 60 60",
        "0.7,0.3 0.9 60 0.3 20.2",
        "0.98,0.9 null 0.3 null 0.3",
        "0.981,bad_value"
    })
    void readsAFallingTableInAnyOrder(String raw, String expected) {
        Site site = with(
                "'calibration_data':[{'in':0.9,'out':0.3},{'in':0.1,'out':90},{'In':'0.3','Out':60},{'in':0.1,'out':90.0}]");
        assertThat(site.read("d", "in", raw, VOLUME)).isEqualTo(expected);
    }

    @Test
    void aTableOfOnePointKnowsNoOtherValue() {
        Site site = with("'calibration_data':[{'in':0,'out':5}]");
        assertThat(site.read("d", "in", "-0.0", VOLUME)).isEqualTo("0 0 5 5 5");
        assertThat(site.decode("d", "in", "1", 1).rejections().get(0).detail()).contains("its only point is 0");
        assertThat(with("'calibration_data':[]").read("d", "in", "3", VOLUME)).isEqualTo("null null null null 3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'1':'On','parked':'P'}",
                "{'1.0':'On'}",
                "{'true':'On'}",
                "[{'value':1.0,'title':'On'},{'value':'1','title':'On'}]",
                "{'value':1,'title':'On'}"
            })
    void findsTitlesByNumber(String titles) {
        Site site = with("'parameters':{'value_titles':" + titles + "}");
        assertThat(site.read("d", "in", "1", "value_title")).isEqualTo("On");
        assertThat(site.read("d", "in", "1.0", "value_title")).isEqualTo("On");
        assertThat(site.read("d", "in", "10", "value_title")).isEqualTo("null");
    }

    @Property(seed = "1", tries = 300)
    void keysSortAsTheirIdsDo(@ForAll long one, @ForAll long other) {
        SeriesKey first = SeriesKey.of(SensorIds.keyPart(Num.of(one)));
        SeriesKey second = SeriesKey.of(SensorIds.keyPart(Num.of(other)));
        assertThat(Integer.signum(first.compareTo(second))).isEqualTo(Long.compare(one, other));
        assertThat(SensorIds.of(first)).isEqualTo(Num.of(one));
    }

    @Test
    void refusesABatchThatItsBitsWouldBlowUp() {
        Site site = Site.ofTopic();
        for (int id = 0; id < 64; id++) {
            site.table().apply(utf8("" + id), utf8("{\"device_id\":\"*\",\"input_label\":\"in\"}"));
        }
        assertThat(site.decode("d", "in", "1", 100).readings()).hasSize(6400);
        Parsed batch = site.decode("d", "in", "1", 5000);
        assertThat(batch.readings()).isEmpty();
        assertThat(batch.rejections().get(0).reason().label()).isEqualTo("too_large");
    }
}
